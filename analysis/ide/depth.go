package ide

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// An editor leaves a new line at the depth of the one above, whatever comes next.
// The grammar knows better: `commands` can only be a key of the `runFlow` that is
// still open, and `- tapOn` only an item of a list of steps.

// depth is a map or a list that the lines above leave open, so that a new line may join it.
type depth struct {
	expectation
	column int
	// given holds a map's keys so far.
	given []string
	// isNew is true for the value of a key that ends the line above. That key is at keyColumn.
	isNew     bool
	keyColumn int
}

// indentStep is how far a block stands in from its key.
const indentStep = 2

// depths returns those that a line may join, innermost first. There are none inside text or brackets.
func depths(kind workspace.Kind, line source.Span) (all []depth) {
	file, indent := line.File, margin(line).End-line.Start
	above, found := contentAbove(line)
	if !found || isSeparator(above) {
		_, inBody := enclosing(file, line.Start, false)
		return []depth{{expectation: root(kind, inBody, nil)}}
	}
	start := margin(above).End
	levels, inBody := enclosing(file, start, file.Text[start] == '-')
	lead := readLead(above)
	if !slices.ContainsFunc(levels, level.startsText) {
		if len(lead.brackets) > 0 {
			return nil
		}
		levels = append(levels, lead.levels...)
	}
	place := root(kind, inBody, levels)
	for i, l := range levels {
		at := column(file, l.span.Start)
		if strings.Trim(file.Text[l.span.Start-at:l.span.Start], " -") != "" || l.span.Text() == "[" {
			break // the rest is in brackets
		}
		if l.isText && indent > at {
			return nil
		}
		if place.shape != nil {
			all = append(all, depth{expectation: place, column: at, given: keysBeside(l, line)})
		}
		if !place.enter(l) || l.isText {
			break
		}
		if i == len(levels)-1 && opensBlock(above) && place.shape != nil {
			inner := depth{expectation: place, column: at + indentStep, isNew: true, keyColumn: at}
			if below := indentBelow(line); below > at {
				inner.column = below
			}
			all = append(all, inner)
		}
	}
	slices.Reverse(all)
	return all
}

// root is what a document holds. A file with no header starts with its steps.
func root(kind workspace.Kind, inBody bool, levels []level) expectation {
	switch {
	case kind == workspace.ConfigFile:
		return expectation{shape: flow.ConfigShape()}
	case inBody || len(levels) > 0 && levels[0].isItem:
		return expectation{shape: &flow.Shape{Kind: flow.Commands}}
	}
	return expectation{shape: flow.HeaderShape()}
}

// keysBeside returns those of a key's map, except the one on the line being typed.
func keysBeside(l level, typed source.Span) (keys []string) {
	if l.isItem {
		return nil
	}
	for _, other := range append(neighbours(l.span.File, l.span.Start), l) {
		if !typed.Contains(other.span.Start) {
			keys = append(keys, other.key())
		}
	}
	return keys
}

// margin is the blanks that a line starts with.
func margin(line source.Span) source.Span {
	return line.File.Span(line.Start, line.End-len(strings.TrimLeft(line.Text(), " \t")))
}

func contentAbove(line source.Span) (source.Span, bool) {
	for n := line.File.LineAt(line.Start) - 1; n >= 0; n-- {
		if above := line.File.Line(n); indentOf(above) >= 0 {
			return above, true
		}
	}
	return line, false
}

// indentBelow is that of the next line with content, or 0.
func indentBelow(line source.Span) int {
	for n := line.File.LineAt(line.Start) + 1; n < line.File.LineCount(); n++ {
		if indent := indentOf(line.File.Line(n)); indent >= 0 {
			return indent
		}
	}
	return 0
}

func (d depth) takesSteps() bool { return d.shape.Kind == flow.Commands }

// takesItem is true if the depth is a list whose items can start with a word, which may be empty.
func (d depth) takesItem(word string) bool {
	shape := d.shape
	if shape.Shorthand != nil {
		shape = shape.Shorthand.Shape
	}
	return d.takesSteps() || shape.Kind == flow.List && (word == "" || flow.Lookup(word) == nil || reads(shape.Elem, word))
}

func (d depth) takesKey(key string) bool {
	return reads(d.shape, key) && !slices.Contains(d.given, key)
}

func reads(shape *flow.Shape, key string) bool {
	field := shape.Field(key)
	return field != nil && field.Ignored == ""
}

// yields is true if a key in a map of free names, such as `env`, is surely meant for an outer one.
func (d depth) yields(key string, outer depth) bool {
	if d.isNew || !outer.takesKey(key) {
		return false
	}
	isOnlyFile := key == "file" && !slices.Contains(outer.given, "commands")
	hasKnownNames := len(d.shape.Elem.Values) > 0
	return isBlock(outer.shape.Field(key).Shape) || isOnlyFile || hasKnownNames
}

// nearest picks among the depths that can take a line: a block just opened, or
// else the deepest that is not right of the line, or else any.
func nearest(all []depth, indent int, takes func(depth) bool) (depth, bool) {
	all = slices.DeleteFunc(slices.Clone(all), func(d depth) bool { return !takes(d) })
	if len(all) == 0 {
		return depth{}, false
	}
	if first := all[0]; first.isNew {
		// Any depth under the key will do.
		if indent > first.keyColumn {
			first.column = indent
		}
		return first, true
	}
	if i := slices.IndexFunc(all, func(d depth) bool { return d.column <= indent }); i >= 0 {
		return all[i], true
	}
	return all[len(all)-1], true
}

// forKey returns the depth that a key belongs at.
func forKey(all []depth, indent int, key string) (depth, bool) {
	return nearest(all, indent, func(d depth) bool {
		if d.shape.Kind == flow.Map {
			// Such a map takes any key, so it never draws one in from another depth.
			return (d.isNew || d.column == indent) && !slices.ContainsFunc(all, func(outer depth) bool { return outer.column < d.column && d.yields(key, outer) })
		}
		return d.takesKey(key)
	})
}

// moveTo is the edit that puts a line at a column. It is false if the line is there.
func moveTo(line source.Span, column int) (source.Edit, bool) {
	blanks := strings.Repeat(" ", column)
	return margin(line).Replace(blanks), margin(line).Text() != blanks
}
