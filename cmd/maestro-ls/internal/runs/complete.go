package runs

import (
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/event/live"
)

// Blank is a place where a selector's text or id is being written.
type Blank struct {
	// Span is the value so far, quotes included.
	Span source.Span
	role flow.Role
	// whole is true if the value is all of its selector, so that an id can stand there too.
	whole bool
}

// Suggestion is a value from the screen.
type Suggestion struct {
	Label, Detail string
	// Insert replaces the blank's span, and Filter is what typing there is matched against.
	Insert, Filter string
}

// BlankAt is false unless the cursor is in such a value.
func BlankAt(file *source.File, offset int) (Blank, bool) {
	// A value that is empty, or whose quote is still open, is found by finishing it.
	for _, filler := range []string{"", "x", `x"`, "x'"} {
		f := flow.Parse(source.NewFile(file.Path, file.Text[:offset]+filler+file.Text[offset:]))
		for _, slot := range f.Slots {
			role, span := slot.Shape.Role, slot.Node.Span
			if role != flow.TextPattern && role != flow.IDPattern || !slot.Node.IsScalar() || span.Start > offset || span.End < offset+len(filler) {
				continue
			}
			// A word on the line below its key is the start of another key.
			besideKey := slot.Key == nil || f.File.LineAt(slot.Key.Span.Start) == f.File.LineAt(span.End)
			if besideKey && span == span.FirstLine() && !strings.Contains(file.Text[span.Start:offset], "${") {
				whole := slot.Key == nil || slot.Key.Value != slot.Field.Name
				return Blank{file.Span(span.Start, span.End-len(filler)), role, whole}, true
			}
		}
	}
	return Blank{}, false
}

// Suggest lists the texts and ids that fit, each once, in the screen's order.
func (b Blank) Suggest(elements []live.Element) (list []Suggestion) {
	quote := ""
	if written := b.Span.Text(); strings.HasPrefix(written, `"`) || strings.HasPrefix(written, "'") {
		quote = written[:1]
	}
	seen := map[string]bool{}
	add := func(label, detail, insert string) {
		if label = strings.Join(strings.Fields(label), " "); label != "" && !seen[insert] {
			seen[insert] = true
			list = append(list, Suggestion{source.Short(label), detail, insert, quote + label + quote})
		}
	}
	for _, e := range elements {
		if b.role == flow.TextPattern {
			add(e.Text, "text on the screen", e.TextValue)
		} else {
			add(e.ID, idDetail(e), e.IDValue)
		}
	}
	for _, e := range elements {
		if b.whole {
			add(e.ID, idDetail(e), "{ id: "+e.IDValue+" }")
		}
	}
	return list
}

func idDetail(e live.Element) string {
	if e.Text == "" {
		return "id on the screen"
	}
	return "id of “" + source.Short(e.Text) + "”"
}
