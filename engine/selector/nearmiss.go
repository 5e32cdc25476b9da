package selector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

const maxNearMisses = 5

// rank orders the kinds of near miss, the likeliest cause first.
type rank int

const (
	misplaced rank = iota // only the index or a relation is wrong
	wrongState
	outOfSight
	sameButForm // spacing, punctuation or pattern syntax
	otherField
	partial
	typo
	alike
	halfNamed // the id is right and the text is not, or the reverse
	noise
)

type miss struct {
	node         *device.Node
	rank         rank
	reason       string
	field, value string
	// reworded says that value asks for another text than the query does, not the same one in another way.
	reworded bool
	in       *resolver
}

// NearMisses lists, for a query that found nothing, the elements that came closest and why each failed.
func NearMisses(screen *device.Screen, q *Query) []event.NearMiss {
	return Search{Screen: screen, Query: q}.NearMisses()
}

// Search is a lookup that found nothing.
type Search struct {
	Screen *device.Screen
	Query  *Query
	// Passed are the screens that it scrolled through before Screen. What was found only there has no bounds.
	Passed []*device.Screen
	// Asserts is true if the query is what the app should show. What differs from
	// it may be the app's fault, so no other text is advised.
	Asserts bool
}

// NearMisses lists the elements that came closest, and why each failed.
func (s Search) NearMisses() (list []event.NearMiss) {
	q, last := s.Query, newResolver(visibleTree(s.Screen))
	if len(last.find(q)) > 0 || last.err != nil {
		return nil
	}
	misses := last.misses(q)
	for _, passed := range slices.Backward(s.Passed) {
		earlier := newResolver(visibleTree(passed)).misses(q)
		misses = append(misses, slices.DeleteFunc(earlier, func(m miss) bool { return m.rank == outOfSight })...)
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(a.rank, b.rank) })
	var shown []miss
	for _, m := range misses {
		box := m.node.Bounds
		near := event.NearMiss{
			Text: cmp.Or(shownTexts(m.node)...), ID: cmp.Or(ownIDs(m.in.screen, m.node)...), Reason: m.reason,
			Bounds: event.Bounds{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy()},
		}
		// A wrapper and its label, a column of like rows, or a row on two screens are one finding.
		if slices.ContainsFunc(shown, func(o miss) bool {
			return cmp.Or(shownTexts(o.node)...) == near.Text && o.reason == m.reason && (m.rank != misplaced || o.in != m.in || o.node.Bounds == box)
		}) {
			continue
		}
		if m.in != last {
			near.Reason, near.Bounds = "was scrolled past, and "+near.Reason, event.Bounds{}
		}
		if s.Asserts && m.reworded {
			near.Reason = "was found instead: it " + near.Reason[:strings.Index(near.Reason, advice)]
		} else if m.field != "" && len(m.in.find(q.with(m.field, m.value))) > 0 {
			near.Field, near.Value = m.field, m.value
		}
		shown, list = append(shown, m), append(list, near)
		if len(list) == maxNearMisses {
			break
		}
	}
	return list
}

func (r *resolver) misses(q *Query) []miss {
	misses := slices.Concat(r.misplaced(q), r.unfit(q))
	if len(misses) == 0 || q.Text != nil && q.ID != nil || misses[0].rank == outOfSight {
		misses = append(misses, r.misnamed(q)...)
	}
	for i := range misses {
		misses[i].in = r
	}
	return misses
}

// with sets a field, in place of the other if that is the only name q has.
func (q Query) with(field, value string) *Query {
	if q.Text == nil || q.ID == nil {
		q.Text, q.ID = nil, nil
	}
	if field == "id" {
		q.ID = &value
	} else {
		q.Text = &value
	}
	return &q
}

// shownTexts leaves out what was typed into a password field.
func shownTexts(n *device.Node) []string {
	list := []string{n.Text, n.Label, n.Hint, n.Error}
	if n.Password {
		list = list[1:]
	}
	return slices.DeleteFunc(list, func(text string) bool { return strings.TrimSpace(text) == "" })
}

// misplaced explains the visible elements that pass q's own fields.
func (r *resolver) misplaced(q *Query) (misses []miss) {
	unindexed := *q
	unindexed.Index = nil
	if found := r.byPosition(r.find(&unindexed)); len(found) > 0 && q.Index != nil {
		for k, i := range found[:min(len(found), maxNearMisses)] {
			reason := fmt.Sprintf("is index %d of %d; index %d is out of range", k, len(found), *q.Index)
			misses = append(misses, miss{node: r.elements[i].Node, reason: reason})
		}
		return misses
	}
	found, _ := r.deepest(q)
	for _, link := range q.relations() {
		if len(found) == 0 {
			break
		}
		anchors := r.find(link.other)
		holds := func(i int) bool { return len(anchors) > 0 && anchors[0] <= i && i < r.elements[anchors[0]].end }
		if link.key != "childOf" {
			holds = r.related(link, scope{})
		}
		reason := fmt.Sprintf("%s `%s`", denials[link.key], link.other)
		if len(anchors) == 0 {
			reason = fmt.Sprintf("matches, but nothing matches `%s: %s`", link.key, link.other)
		} else if link.key == "childOf" && len(anchors) > 1 {
			reason += fmt.Sprintf(", of whose %d matches only the first is searched", len(anchors))
		}
		for _, i := range keep(found, func(i int) bool { return !holds(i) }) {
			misses = append(misses, miss{node: r.elements[i].Node, reason: reason})
		}
		found = keep(found, holds)
	}
	return misses
}

var denials = map[string]string{
	"below": "is not below", "above": "is not above", "leftOf": "is not left of", "rightOf": "is not right of",
	"childOf": "is not inside", "containsChild": "has no direct child", "containsDescendants": "does not contain",
}

// unfit explains the elements that have the right name but the wrong state, or are out of sight.
func (r *resolver) unfit(q *Query) (misses []miss) {
	name := &Query{Text: q.Text, ID: q.ID}
	if q.Text == nil && q.ID == nil {
		name.CSS = q.CSS
	}
	visible, _ := r.deepest(name)
	for _, i := range visible {
		if reason := objection(q, r.elements[i].Node); reason != "" {
			misses = append(misses, miss{node: r.elements[i].Node, rank: wrongState, reason: reason})
		}
	}
	whole := newResolver(wholeTree(r.screen))
	all, _ := whole.deepest(name)
	for _, i := range all {
		if n := whole.elements[i].Node; !inSight(r.screen, n) {
			misses = append(misses, miss{node: n, rank: outOfSight, reason: whole.whyUnseen(i)})
		}
	}
	return misses
}

func (t *tree) whyUnseen(i int) string {
	switch n := t.elements[i].Node; {
	case n.Transparent:
		return "is transparent"
	case n.Hidden:
		return "is hidden"
	case n.Bounds.Empty():
		return "has no size"
	case n.Bounds.In(t.window(i)):
		return "is cut off by an element around it"
	}
	return "is scrolled out of view"
}
