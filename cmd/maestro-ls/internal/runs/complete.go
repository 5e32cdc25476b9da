package runs

import (
	"fmt"
	"regexp"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/session"
)

// WantsScreen is true where a selector's text or id is being typed.
func WantsScreen(site *ide.Site) bool {
	if site == nil || site.Value() == nil || strings.Contains(site.Span.Text(), "${") {
		return false
	}
	return site.Value().Role == flow.TextPattern || site.Value().Role == flow.IDPattern
}

var afterTextKey = regexp.MustCompile(`\btext["']?\s*:\s*$`)

// Suggest lists the texts and ids that fit the site, each once, in the screen's order.
func Suggest(site *ide.Site, elements []session.Element) (list []ide.Completion) {
	file := site.Span.File
	before := file.Text[file.Line(file.LineAt(site.Span.Start)).Start:site.Span.Start]
	gap, quote := "", ""
	if strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-") {
		gap = " "
	}
	// Editors match what has been typed, quote and all, against the filter.
	if written := site.Span.Text(); strings.HasPrefix(written, `"`) || strings.HasPrefix(written, "'") {
		quote = written[:1]
	}
	seen := map[string]bool{}
	// A text that holds a secret has no value.
	add := func(label, detail, form, value string) {
		label = strings.Join(strings.Fields(label), " ")
		if label != "" && value != "" && !seen[form+value] {
			seen[form+value] = true
			list = append(list, ide.Completion{
				Label: source.Short(label), Detail: detail, Kind: ide.ValueKind,
				Edit: site.Span.Replace(gap + fmt.Sprintf(form, value)), Filter: quote + label + quote,
			})
		}
	}

	if site.Value().Role == flow.IDPattern {
		for _, e := range elements {
			add(e.ID, idDetail(e), "%s", e.IDValue)
		}
		return list
	}
	for _, e := range elements {
		add(e.Text, "text on the screen", "%s", e.TextValue)
	}
	// Where the value is the whole selector, an id can stand too.
	if !afterTextKey.MatchString(before) {
		for _, e := range elements {
			add(e.ID, idDetail(e), "{ id: %s }", e.IDValue)
		}
	}
	return list
}

func idDetail(e session.Element) string {
	if e.Text == "" {
		return "id on the screen"
	}
	return "id on the screen, of “" + source.Short(e.Text) + "”"
}
