// Package selector finds elements in a captured screen, explains a miss, and
// writes the selector for an element. It is the one matcher for all platforms.
package selector

import (
	"slices"

	"maestro-tools/runtime/device"
)

// Query is a selector with its values evaluated. A nil or Unknown field asks for nothing.
type Query struct {
	Text, ID, CSS                       *string
	Index, Width, Height                *int
	Tolerance                           int
	Enabled, Selected, Checked, Focused device.Flag
	// Traits holds "text", "square" and "long-text".
	Traits                                                []string
	Below, Above, LeftOf, RightOf, ContainsChild, ChildOf *Query
	ContainsDescendants                                   []*Query
}

// CSSQueries lists what Capture must be given for q to be resolved on its result.
func (q *Query) CSSQueries() []string {
	var list []string
	if q.CSS != nil {
		list = append(list, *q.CSS)
	}
	for _, r := range q.relations() {
		list = append(list, r.other.CSSQueries()...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// AsksFocus reports whether any part of q depends on which element has the focus.
func (q *Query) AsksFocus() bool {
	return q.Focused != device.Unknown || slices.ContainsFunc(q.relations(), func(r relation) bool { return r.other.AsksFocus() })
}

// relation is one of a query's links to another, under its key in a flow.
type relation struct {
	key   string
	other *Query
}

func (q *Query) relations() (list []relation) {
	for _, r := range [...]relation{
		{"childOf", q.ChildOf}, {"below", q.Below}, {"above", q.Above}, {"leftOf", q.LeftOf},
		{"rightOf", q.RightOf}, {"containsChild", q.ContainsChild},
	} {
		if r.other != nil {
			list = append(list, r)
		}
	}
	for _, other := range q.ContainsDescendants {
		list = append(list, relation{"containsDescendants", other})
	}
	return list
}

// own is the part of q that an element passes or fails by itself.
func (q *Query) own() *Query {
	return &Query{
		Text: q.Text, ID: q.ID, CSS: q.CSS, Width: q.Width, Height: q.Height, Tolerance: q.Tolerance,
		Enabled: q.Enabled, Selected: q.Selected, Checked: q.Checked, Focused: q.Focused, Traits: q.Traits,
	}
}

// lone returns the pattern of a query that is only a text or only an id.
func (q *Query) lone() (string, bool) {
	switch {
	case len(q.fields()) != 1 || q.relations() != nil:
	case q.Text != nil:
		return *q.Text, true
	case q.ID != nil:
		return *q.ID, true
	}
	return "", false
}
