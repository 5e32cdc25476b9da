package findings

import (
	"fmt"
	"io"
	"net/url"
	"strings"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/cmd/maestro-ls/internal/manual"
)

type object = map[string]any

var sarifLevels = map[source.Severity]string{source.Error: "error", source.Warning: "warning", source.Hint: "note"}

// In SARIF's texts a brace starts a placeholder, and a bracket a link (sections 3.11.5 and 3.11.6).
var (
	braces = strings.NewReplacer("{", "{{", "}", "}}")
	plain  = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)
)

// sarif writes SARIF 2.1.0.
func sarif(w io.Writer, r Report) error {
	var rules []object
	index := map[source.Code]int{}
	for i, rule := range lint.Rules() {
		index[rule.Code] = i
		sentence, _, _ := strings.Cut(rule.Doc, ". ")
		rules = append(rules, object{
			"id":                   rule.Code,
			"shortDescription":     object{"text": braces.Replace(strings.TrimSuffix(sentence, ".") + ".")},
			"fullDescription":      object{"text": braces.Replace(rule.Doc)},
			"help":                 object{"text": braces.Replace(rule.Doc), "markdown": braces.Replace(manual.Entry(rule.Code))},
			"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		})
	}
	results := []object{}
	for _, d := range r.Diagnostics {
		related, message := []object{}, plain.Replace(d.Message)
		for i, note := range d.Notes {
			related = append(related, object{"id": i + 1, "physicalLocation": location(note.Span), "message": object{"text": plain.Replace(note.Message)}})
			// GitHub shows a related place only if the message links it.
			message += fmt.Sprintf("\n[%s](%d)", plain.Replace(strings.ReplaceAll(note.Message, `\`, `\\`)), i+1)
		}
		results = append(results, object{
			"ruleId": d.Code, "ruleIndex": index[d.Code], "level": sarifLevels[d.Severity], "message": object{"text": message},
			"locations": []object{{"physicalLocation": location(d.Span)}}, "relatedLocations": related,
		})
	}
	return encode(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "maestro-ls", "version": r.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func location(span source.Span) object {
	line, column := span.LineColumn()
	endLine, endColumn := span.Tail().LineColumn()
	return object{
		"artifactLocation": object{"uri": (&url.URL{Path: source.DisplayPath(span.File.Path)}).String()},
		"region":           object{"startLine": line, "startColumn": column, "endLine": endLine, "endColumn": endColumn},
	}
}
