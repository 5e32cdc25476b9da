package ide

import (
	"regexp"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// firstWord matches a line that has got no further than its first word.
var firstWord = regexp.MustCompile(`^[ \t]*(- +|-$)?(\w*)$`)

// addOtherDepths adds what a line could start with if it were indented otherwise.
func addOtherDepths(items []Completion, kind workspace.Kind, file *source.File, offset int) []Completion {
	line := file.Line(file.LineAt(offset))
	m := firstWord.FindStringSubmatch(line.Text())
	if m == nil || offset != line.End {
		return items
	}
	all, indent := depths(kind, line), margin(line).End-line.Start
	word, hasDash := file.Span(offset-len(m[2]), offset), m[1] != ""
	// An empty line shows only what belongs where it is, unless nothing does.
	if m[2] == "" && len(items) > 0 {
		return items
	}
	seen := map[string]bool{}
	for _, item := range items {
		seen[item.Label] = true
	}
	add := func(column int, offers ...Completion) {
		for _, item := range offers {
			if edit, moves := moveTo(line, column); moves && !seen[item.Label] {
				item.Move = &edit
				seen[item.Label], items = true, append(items, item)
			}
		}
	}
	site := func(place expectation) *Site {
		return &Site{Span: word, typed: word, expectation: place, afterDash: hasDash}
	}
	steps, takesSteps := nearest(all, indent, depth.takesSteps)
	if hasDash {
		if takesSteps {
			add(steps.column, commands(site(expectation{}), "")...)
		}
		return items
	}
	for _, d := range all {
		if d.shape.Kind != flow.Object {
			continue
		}
		for _, item := range keys(site(d.expectation), d.shape, d.given) {
			if at, ok := forKey(all, indent, item.Label); ok && at.column == d.column && (m[2] != "" || d.isNew) {
				add(d.column, item)
			}
		}
	}
	if takesSteps && m[2] != "" && all[0].shape.Kind != flow.Map {
		add(steps.column, commands(site(steps.expectation), "- ")...)
	}
	return items
}
