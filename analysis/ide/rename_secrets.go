package ide

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// keepMasked returns the edits to `secrets` that a rename needs. It refuses one
// that would unmask a value in a way that no such edit fixes.
func (ide *IDE) keepMasked(symbol *variables.Symbol, parents, old, name string) (edits []source.Edit, err error) {
	for _, settings := range ide.settingsOf(symbol) {
		listed := slices.Clone(settings.Secrets)
		for _, entry := range settings.Listed("secrets") {
			spans := renamedParts(entry, parents, old)
			if len(spans) == 0 {
				continue
			}
			var parts []source.Edit
			for _, span := range spans {
				parts = append(parts, span.Replace(name))
			}
			text := entry.Span.File.Apply(parts)
			text = text[entry.Span.Start : len(text)-(len(entry.Span.File.Text)-entry.Span.End)]
			listed = append(listed, text)
			if ide.isNamedElsewhere(symbol, old) {
				quote := entry.Span.File.Text[entry.Span.Start-1 : entry.Span.Start]
				parts = []source.Edit{entry.Span.Tail().Replace(quote + ", " + quote + text)}
			}
			edits = append(edits, parts...)
		}
		before, after := secret.NewSet(), secret.NewSet()
		before.Declare(settings.Secrets...)
		after.Declare(listed...)
		if before.IsSecretName(parents+old) && !after.IsSecretName(parents+name) {
			return nil, fmt.Errorf("`%s` is masked for its name, and `%s` would not be; first add \"%s\" to `secrets` in %s", old, name, name, workspace.SettingsName)
		}
	}
	return edits, nil
}

// settingsOf returns the settings of each run that a symbol is part of.
func (ide *IDE) settingsOf(symbol *variables.Symbol) (all []*workspace.Settings) {
	paths := slices.Clone(symbol.Files)
	for _, caller := range ide.ws.Above(paths...) {
		paths = append(paths, caller.File.Path)
	}
	for _, path := range paths {
		settings := ide.ws.SettingsIn(filepath.Dir(path))
		isCalled := len(ide.ws.Callers(path)) > 0
		if (settings.File != nil || !isCalled) && !slices.Contains(all, settings) {
			all = append(all, settings)
		}
	}
	return all
}

// renamedParts finds the old name in an entry of `secrets`, which is any stretch of a path: `pin`, `user.pin` or `output.user`.
func renamedParts(entry workspace.Place, parents, old string) (spans []source.Span) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(`.[]"'\`, r) }
	for _, span := range occurrences(entry.Span.File, old) {
		if span.Start < entry.Span.Start || span.End > entry.Span.End {
			continue
		}
		lead := strings.FieldsFunc(entry.Span.Head().To(span).Text(), isSeparator)
		isWhole := len(strings.FieldsFunc(entry.Name, isSeparator)) == 1
		if strings.HasSuffix("."+parents+old, "."+strings.Join(lead, ".")) && (parents != "" || isWhole) {
			spans = append(spans, span)
		}
	}
	return spans
}

// isNamedElsewhere is true if another variable or key has the symbol's name, and so needs its entry in `secrets`.
func (ide *IDE) isNamedElsewhere(symbol *variables.Symbol, name string) bool {
	own := map[source.Span]bool{}
	for _, m := range symbol.Mentions {
		own[m.Span] = true
	}
	for _, path := range ide.ws.Files(ide.ws.Flows()...) {
		if slices.ContainsFunc(ide.variables.In(path), func(m *variables.Mention) bool { return m.Span.Text() == name && !own[m.Span] }) {
			return true
		}
		// A script can build an object with such a key far from `output`.
		if script, err := ide.ws.File(path); err == nil && !workspace.IsYAML(path) &&
			slices.ContainsFunc(occurrences(script, name), func(span source.Span) bool { return !own[span] }) {
			return true
		}
	}
	return false
}
