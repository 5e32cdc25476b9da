package runner

import (
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
)

// learnSecrets takes in those that are known of a file before it runs.
func (t *test) learnSecrets(path string) {
	secrets, settings := t.runner.secrets, t.settingsOf(path)
	secrets.Declare(settings.Secrets...)
	for _, env := range []map[string]string{settings.Env, shellVariables(), settings.Profiles[t.profile].Env, t.given} {
		for name, value := range env {
			secrets.AddNamed(name, value)
		}
	}
	if f, err := t.Workspace.Flow(path); err == nil {
		secrets.AddAuthored(f)
	}
}

var (
	// naming is what comes before a value in YAML, TOML and JavaScript.
	naming = regexp.MustCompile(`([\w.]+)["']?\s*[:=]\s*`)
	// written is a value in quotes, which may be left open, or else a bare one.
	written = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)|'((?:[^']|'')*)|(.*?)(?:,\s|\s*}[\s,}]|\s*}?\s*$))`)
)

// maskFault masks what is said of an error. Its line may not parse, so that is searched as plain text.
func (t *test) maskFault(fault *source.Diagnostic, text string) string {
	file, onLine := fault.Span.File, secret.NewSet()
	t.learnSecrets(file.Path)
	line := file.Line(file.LineAt(fault.Span.Start))
	const near = 1000 // more than an error shows
	rest := file.Text[max(line.Start, min(fault.Span.Start, line.End)-near):min(line.End, fault.Span.Start+near)]
	for _, at := range naming.FindAllStringSubmatchIndex(rest, -1) {
		if !t.runner.secrets.IsSecretName(rest[at[2]:at[3]]) {
			continue
		}
		value := written.FindStringSubmatch(rest[at[1]:])
		onLine.Add(value[1] + value[2])
		// Unquoted, it is code in a script, and `${...}` in a flow gives nothing away.
		if bare := value[3]; filepath.Ext(file.Path) != ".js" && !strings.HasPrefix(bare, "${") {
			onLine.Add(bare)
			onLine.Add(strings.TrimLeftFunc(bare, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }))
		}
	}
	return onLine.Mask(text)
}
