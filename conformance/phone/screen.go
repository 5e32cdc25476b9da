package phone

import (
	"image"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

var viewport = image.Rect(0, 0, 1080, 2400)

// Elements lie in rows, in three columns. The first row is in the middle of the
// screen, where a search that centres its element ends.
const (
	rowWidth, rowHeight = 320, 80
	rowsInColumn        = 24
)

// screen is one state of the app.
type screen struct {
	rows  []*device.Node
	looks []look
	// exit is the input that leads to the next screen. Without one the app moves on after linger, if at all.
	exit   *input
	linger time.Duration
}

// look is a lookup that the flow makes on a screen, and whether it is to find something.
type look struct {
	query *selector.Query
	found *device.Node
}

func (s *screen) find(q *selector.Query) *device.Node {
	root := &device.Node{Bounds: viewport, Shown: viewport, Children: s.rows}
	found, _ := selector.Find(&device.Screen{Platform: device.Android, Viewport: viewport, Root: root}, q)
	if len(found) == 0 || found[0].Node == root {
		return nil
	}
	return found[0].Node
}

// offer adds elements until q finds one. It leaves the screen as it was if that
// fails, or would change what an earlier look finds.
func (s *screen) offer(q *selector.Query) bool {
	before := s.rows
	const mostRows = 25 // for an index
	for s.find(q) == nil && len(s.rows) < len(before)+mostRows {
		s.rows = append(slices.Clip(s.rows), s.row(q))
	}
	if s.find(q) == nil || slices.ContainsFunc(s.looks, func(l look) bool { return s.find(l.query) != l.found }) {
		s.rows = before
		return false
	}
	return true
}

func (s *screen) row(q *selector.Query) *device.Node {
	n := len(s.rows)
	corner := image.Pt(30+n/rowsInColumn%3*(rowWidth+30), 200+(n+rowsInColumn/2)%rowsInColumn*rowHeight)
	area := image.Rectangle{corner, corner.Add(image.Pt(rowWidth, rowHeight))}
	return newNode(area, build(q, area.Inset(2))...)
}

func newNode(area image.Rectangle, children ...*device.Node) *device.Node {
	return &device.Node{
		Bounds: area, Shown: area, Children: children,
		Enabled: device.True, Clickable: device.False, Focused: device.False, Checked: device.False, Selected: device.False,
	}
}

// build returns an element for q within an area, and those to which it relates.
func build(q *selector.Query, area image.Rectangle) (nodes []*device.Node) {
	beside := func(other *selector.Query, theirs, ours image.Rectangle) {
		if other != nil {
			nodes, area = append(nodes, build(other, theirs)...), ours
		}
	}
	top, bottom := halves(area, image.Pt(0, 1))
	beside(q.Below, top, bottom)
	top, bottom = halves(area, image.Pt(0, 1))
	beside(q.Above, bottom, top)
	left, right := halves(area, image.Pt(1, 0))
	beside(q.RightOf, left, right)
	left, right = halves(area, image.Pt(1, 0))
	beside(q.LeftOf, right, left)

	n := newNode(area)
	describe(n, q)
	for _, inner := range append([]*selector.Query{q.ContainsChild}, q.ContainsDescendants...) {
		if inner != nil {
			n.Children = append(n.Children, build(inner, area.Inset(2))...)
		}
	}
	if q.ChildOf == nil {
		return append(nodes, n)
	}
	outer := build(q.ChildOf, area)
	parent := outer[len(outer)-1]
	parent.Children = append(append(parent.Children, nodes...), n)
	return outer
}

func halves(area image.Rectangle, axis image.Point) (first, second image.Rectangle) {
	half := image.Pt(area.Dx()/2*axis.X, area.Dy()/2*axis.Y)
	return image.Rectangle{area.Min, area.Max.Sub(half)}, image.Rectangle{area.Min.Add(half), area.Max}
}

func describe(n *device.Node, q *selector.Query) {
	for flag, wanted := range map[*device.Flag]device.Flag{&n.Enabled: q.Enabled, &n.Focused: q.Focused, &n.Checked: q.Checked, &n.Selected: q.Selected} {
		if wanted != device.Unknown {
			*flag = wanted
		}
	}
	if q.Text != nil {
		n.Text = example(*q.Text)
	}
	if q.ID != nil {
		n.IDs = []string{example(*q.ID)}
	}
}

// example is a short text that a pattern matches, or else the pattern, which matches the text that equals it.
func example(pattern string) string {
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
		text := spell(parsed)
		if matches, _ := regexp.MatchString(pattern, text); matches {
			return text
		}
	}
	return pattern
}

func spell(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpCharClass:
		for span := range slices.Chunk(re.Rune, 2) {
			if first := max(span[0], ' '); first <= span[1] && unicode.IsPrint(first) {
				return string(first)
			}
		}
	case syntax.OpRepeat:
		return strings.Repeat(spell(re.Sub[0]), re.Min)
	case syntax.OpCapture, syntax.OpAlternate, syntax.OpStar, syntax.OpPlus, syntax.OpQuest:
		return spell(re.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range re.Sub {
			text.WriteString(spell(part))
		}
		return text.String()
	}
	return ""
}
