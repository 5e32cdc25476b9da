package ide

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
)

var (
	// openPlaceholder ends in the parents of a name, and as much of the name as is typed.
	openPlaceholder = regexp.MustCompile(`(?:^|[^\\])\$\{[^}]*?((?:[\pL\d_$]+\.)*)([\pL\d_$]*)$`)
	restOfName      = regexp.MustCompile(`^[\pL\d_]*`)
)

// completeVariable is false unless the cursor is inside a `${` that a run evaluates.
func (ide *IDE) completeVariable(site *Site) ([]Completion, bool) {
	shape := site.shape
	if shape != nil && shape.Shorthand != nil {
		shape = shape.Shorthand.Shape
	}
	file, offset := site.typed.File, site.typed.End
	line := file.Line(file.LineAt(offset))
	m := openPlaceholder.FindStringSubmatch(site.typed.Text())
	if m == nil || shape == nil || !shape.Evaluated {
		return nil, m != nil
	}
	parents, rest := m[1], file.Text[offset:line.End]
	span := file.Span(offset-len(m[2]), offset+len(restOfName.FindString(rest)))
	closing := "}"
	if beforeNext, _, _ := strings.Cut(rest, "${"); strings.Contains(beforeNext, "}") {
		closing = ""
	}

	var items []Completion
	seen := map[string]bool{}
	offer := func(name, detail string) {
		name, ok := strings.CutPrefix(name, parents)
		name, _, isParent := strings.Cut(name, ".")
		if !ok || seen[name] {
			return
		}
		seen[name] = true
		item := Completion{Label: name, Detail: detail, Kind: VariableKind, Edit: span.Replace(name + closing)}
		if isParent {
			item.Detail, item.Edit.Text = "", name
		}
		items = append(items, item)
	}
	// The deepest come first, so that `output.user` is known to have keys.
	outputs := slices.Clone(ide.variables.Outputs(file.Path))
	slices.SortStableFunc(outputs, func(a, b *variables.Mention) int { return strings.Count(b.Name, ".") - strings.Count(a.Name, ".") })
	for _, definition := range slices.Concat(ide.variables.Visible(file.Path, ide.stepAt(site)), outputs) {
		offer(definition.Name, ide.origin(definition, file))
	}
	for _, use := range ide.variables.In(file.Path) {
		if use.Kind == variables.Use && !use.Span.Contains(offset) && variables.Builtins[use.Name] == "" {
			offer(use.Name, "read elsewhere in this file")
		}
	}
	offer("output.", "")
	for _, name := range slices.Sorted(maps.Keys(variables.Builtins)) {
		offer(name, variables.Builtins[name])
	}
	return slices.DeleteFunc(items, func(item Completion) bool { return item.Label == "" }), true
}

// stepAt returns the innermost step that starts at or before the site's command, broken or not.
func (ide *IDE) stepAt(site *Site) (found *flow.Step) {
	if f := ide.flow(site.Span.File.Path); f != nil && site.command != nil {
		for step := range f.AllSteps() {
			if step.Span.Contains(site.name.Start) {
				found = step
			}
		}
	}
	return found
}

// wantedVariables returns the names that an `env` might define: the inputs of
// the file that its step runs or, in a header, those of the flow itself.
func (ide *IDE) wantedVariables(site *Site) []string {
	path := site.Span.File.Path
	if step := ide.stepAt(site); step != nil {
		for slot := range ide.flow(path).Refs() {
			if slot.Step == step {
				path = slot.Ref.Path
			}
		}
	}
	var names []string
	for _, use := range ide.variables.Inputs(path) {
		names = append(names, use.Name)
	}
	return names
}

// origin says where a definition is, as seen from a file, and what value it gives.
func (ide *IDE) origin(definition *variables.Mention, from *source.File) string {
	text := place(definition.Span, from)
	if definition.Value != "" {
		text += " = " + ide.variables.Shown(definition, from.Path)
	}
	return text
}
