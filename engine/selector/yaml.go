package selector

import (
	"strconv"
	"strings"

	"maestro-tools/analysis/syntax"
	"maestro-tools/runtime/device"
)

// String is q as a one-line YAML value: `Save`, or `{ id: row, index: 2 }`.
func (q *Query) String() string {
	if q.isBareText() {
		return scalar(*q.Text)
	}
	return "{ " + strings.Join(q.entries(), ", ") + " }"
}

// Step is a list item that gives q to a command, in block form, with no final line end.
func (q *Query) Step(command string) string {
	return "- " + strings.Join(q.block(command, "    "), "\n")
}

// Lines is q as the lines of a block mapping, not indented.
func (q *Query) Lines() []string {
	lines := q.fields()
	for _, r := range q.relations() {
		if r.key != "containsDescendants" {
			lines = append(lines, r.other.block(r.key, "  ")...)
		}
	}
	if len(q.ContainsDescendants) > 0 {
		lines = append(lines, "containsDescendants:")
		for _, other := range q.ContainsDescendants {
			lines = append(lines, "  - "+other.String())
		}
	}
	return lines
}

func (q *Query) block(key, indent string) []string {
	inner := q.Lines()
	if q.isBareText() || inner == nil {
		return []string{key + ": " + q.String()}
	}
	lines := []string{key + ":"}
	for _, line := range inner {
		lines = append(lines, indent+line)
	}
	return lines
}

func (q *Query) entries() []string {
	entries := q.fields()
	var descendants []string
	for _, r := range q.relations() {
		if r.key == "containsDescendants" {
			descendants = append(descendants, r.other.String())
		} else {
			entries = append(entries, r.key+": "+r.other.String())
		}
	}
	if descendants != nil {
		entries = append(entries, "containsDescendants: ["+strings.Join(descendants, ", ")+"]")
	}
	return entries
}

func (q *Query) isBareText() bool {
	_, lone := q.lone()
	return lone && q.Text != nil
}

// fields lists everything but the relations, as `key: value`.
func (q *Query) fields() (list []string) {
	text := func(key string, value *string) {
		if value != nil {
			list = append(list, key+": "+scalar(*value))
		}
	}
	number := func(key string, value *int) {
		if value != nil {
			list = append(list, key+": "+strconv.Itoa(*value))
		}
	}
	text("id", q.ID)
	text("text", q.Text)
	text("css", q.CSS)
	for _, s := range states {
		if wanted := s.wanted(q); wanted != device.Unknown {
			list = append(list, s.key+": "+strconv.FormatBool(wanted == device.True))
		}
	}
	number("width", q.Width)
	number("height", q.Height)
	if q.Tolerance != 0 {
		number("tolerance", &q.Tolerance)
	}
	if len(q.Traits) > 0 {
		text("traits", new(strings.Join(q.Traits, " ")))
	}
	number("index", q.Index)
	return list
}

func scalar(text string) string { return syntax.Scalar(strings.ReplaceAll(text, "${", `\${`)) }
