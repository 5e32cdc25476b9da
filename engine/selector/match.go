package selector

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
)

// Match is an element that a query picks.
type Match struct {
	Node *device.Node
	// Target is the area that a tap aims at: the interactive bounds on iOS,
	// and elsewhere the part of the element that is shown.
	Target image.Rectangle
	// Fraction is how much of the element is in sight, from 0 to 1.
	Fraction float64
	// Disabled says that the element is, or the control that would take a tap on it.
	Disabled bool
	// Atomic says that a plain tap may be bound to the live element: on iOS, a
	// lone literal id or text has this one match, whose centre is Target's.
	Atomic bool

	// container says that the element stands for all the text inside it.
	container bool
}

// Point is where a tap lands.
func (m Match) Point() image.Point { return device.Centre(m.Target) }

// Text is what `copyTextFrom` copies. On a page that is all that the element
// shows, unless the query picked it by its own text.
func (m Match) Text() string {
	if m.container {
		return strings.Join(shownText(m.Node, nil), " ")
	}
	return cmp.Or(m.Node.Text, m.Node.Hint, m.Node.Label)
}

func shownText(n *device.Node, parts []string) []string {
	if own := cmp.Or(n.Sentence, n.Text); own != "" && !n.Hidden {
		parts = append(parts, own)
	}
	return childrenText(n, parts)
}

func childrenText(n *device.Node, parts []string) []string {
	if n.Editable == device.True && n.Text != "" {
		return parts // a select's options, which its text sums up
	}
	for _, child := range n.Children {
		if child.Inline {
			parts = childrenText(child, parts)
		} else {
			parts = shownText(child, parts)
		}
	}
	return parts
}

// Find returns the visible elements that q matches, the one to act on first.
// It fails only if a pattern is past a limit.
func Find(screen *device.Screen, q *Query) ([]Match, error) {
	r := newResolver(visibleTree(screen))
	found := r.find(q)
	if r.err != nil || len(found) == 0 || !r.placed(found[0]) {
		return nil, r.err
	}
	var matches []Match
	for _, i := range keep(found, r.placed) {
		matches = append(matches, r.describe(i))
	}
	matches[0].Atomic = len(found) == 1 && r.atomic(q, found[0])
	matches[0].container = screen.Platform == device.Web && (q.Text == nil || !r.hasText(matches[0].Node, *q.Text))
	return matches, nil
}

func (t *tree) describe(i int) Match {
	return Match{Node: t.elements[i].Node, Target: t.target(i), Fraction: t.fraction(i), Disabled: t.disabled(i)}
}

func (t *tree) disabled(i int) bool {
	for up := i; up >= 0; up = t.elements[up].parent {
		if e := t.elements[up]; e.Role == device.Control || e.Clickable == device.True {
			return e.Enabled == device.False || t.elements[i].Enabled == device.False
		}
	}
	return t.elements[i].Enabled == device.False
}

// ByHandle finds an element of an earlier capture again. Its Node is nil unless that is visible.
func ByHandle(screen *device.Screen, handle any) Match {
	t := visibleTree(screen)
	i := slices.IndexFunc(t.elements, func(e element) bool { return e.Handle == handle && !e.absent })
	if i < 0 || handle == nil {
		return Match{}
	}
	return t.describe(i)
}

// OutOfSight returns the match of q that scrolling could reveal, or nil. If a
// container that scrolls it is out of sight too, that must come into view first,
// and is returned instead.
func OutOfSight(screen *device.Screen, q *Query) *device.Node {
	t := unhiddenTree(screen)
	for _, i := range newResolver(t).find(q) {
		target := t.elements[i].Node
		if target.Bounds.Empty() {
			continue
		}
		for up := t.elements[i].parent; up >= 0; up = t.elements[up].parent {
			if n := t.elements[up].Node; n.Scrollable && n.Shown.Empty() {
				target = n
			}
		}
		return target
	}
	return nil
}

// largestHoverArea is the share of the screen that a row or a card may take.
// Whatever is hidden inside something larger is waiting for more than the pointer.
const largestHoverArea = 0.25

// Revealable returns a hidden match of q that may show under the pointer, as a
// row's button does, and the point to hover over. The node is nil if there is none.
func Revealable(screen *device.Screen, q *Query) (*device.Node, image.Point) {
	t := wholeTree(screen)
	for _, i := range newResolver(t).find(q) {
		up := i
		for up >= 0 && !inSight(screen, t.elements[up].Node) {
			up = t.elements[up].parent
		}
		if up >= 0 && t.elements[i].Hidden && area(t.elements[up].Shown) <= largestHoverArea*area(screen.Viewport) {
			return t.elements[i].Node, device.Centre(t.elements[up].Shown)
		}
	}
	return nil, image.Point{}
}

// HasHiddenRivals reports whether q chooses by index or relation among
// like elements, of which some are showing and some may show under the pointer.
func HasHiddenRivals(screen *device.Screen, q *Query) bool {
	if q.Index == nil && q.relations() == nil {
		return false
	}
	hidden, _ := Revealable(screen, q.own())
	if hidden == nil {
		return false
	}
	showing, _ := Find(screen, q.own())
	return slices.ContainsFunc(showing, func(m Match) bool { return m.Node.Type == hidden.Type })
}
