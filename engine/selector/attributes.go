package selector

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"maestro-tools/analysis/pattern"
	"maestro-tools/runtime/device"
)

// states are the flags that a query can ask for.
var states = []struct {
	key, off string
	wanted   func(*Query) device.Flag
	actual   func(*device.Node) device.Flag
}{
	{"enabled", "disabled", func(q *Query) device.Flag { return q.Enabled }, func(n *device.Node) device.Flag { return n.Enabled }},
	{"selected", "not selected", func(q *Query) device.Flag { return q.Selected }, func(n *device.Node) device.Flag { return n.Selected }},
	{"checked", "not checked", func(q *Query) device.Flag { return q.Checked }, func(n *device.Node) device.Flag { return n.Checked }},
	{"focused", "not focused", func(q *Query) device.Flag { return q.Focused }, func(n *device.Node) device.Flag { return n.Focused }},
}

// passes tests what an element has by itself.
func (r *resolver) passes(q *Query, i int) bool {
	return !r.elements[i].absent && r.placed(i) && r.named(q, r.elements[i].Node) && objection(q, r.elements[i].Node) == ""
}

func (r *resolver) passesAsSentence(q *Query, i int) bool {
	if r.elements[i].Sentence == "" || r.elements[i].absent {
		return false
	}
	whole := *r.elements[i].Node
	whole.Text = whole.Sentence
	return r.named(q, &whole) && objection(q, &whole) == ""
}

func (r *resolver) named(q *Query, n *device.Node) bool {
	return (q.ID == nil || r.hasID(n, *q.ID)) && (q.Text == nil || r.hasText(n, *q.Text))
}

func (r *resolver) hasText(n *device.Node, source string) bool {
	// A page's text comes with plain spaces, whichever kind it has.
	if r.screen.Platform == device.Web && n.Editable != device.True {
		source = plainSpaces(source)
	}
	for k, value := range texts(n) {
		// A phone reports the first three, empty or not; a page always has only the first.
		if value == "" && (k > 2 || k > 0 && r.screen.Platform == device.Web) {
			continue
		}
		if r.match(source, value) || strings.Contains(value, "\n") && r.match(source, oneLine(value)) {
			return true
		}
	}
	return false
}

func (r *resolver) hasID(n *device.Node, source string) bool {
	if len(n.IDs) == 0 {
		return r.screen.Platform != device.Web && r.match(source, "")
	}
	return slices.ContainsFunc(n.IDs, func(id string) bool {
		return r.match(source, id) || shortID(id) != id && r.match(source, shortID(id))
	})
}

// ownIDs are those worth suggesting. On iOS an element without an identifier
// reports its label as one, which Maestro would not find.
func ownIDs(screen *device.Screen, n *device.Node) []string {
	if screen.Platform == device.IOS && len(n.IDs) > 0 && n.IDs[0] == n.Label {
		return n.IDs[1:]
	}
	return n.IDs
}

func plainSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text)
}

func texts(n *device.Node) [4]string { return [4]string{n.Text, n.Hint, n.Label, n.Error} }
func oneLine(text string) string     { return strings.ReplaceAll(text, "\n", " ") }
func shortID(id string) string       { return id[strings.LastIndexByte(id, '/')+1:] }

// patternBudget limits the time that one lookup spends in patterns, each of which may be just fast enough.
const patternBudget = 5 * pattern.Deadline

// match is false from the first error on, which it leaves in r.err.
func (r *resolver) match(source, value string) bool {
	if r.err != nil {
		return false
	}
	p := r.pattern(source)
	if _, plain := p.Literal(); !plain {
		defer func(start time.Time) {
			r.spent += time.Since(start)
			if r.spent > patternBudget && r.err == nil {
				r.err = fmt.Errorf("the pattern %.80q takes longer than the limit of %v on this screen", source, patternBudget)
			}
		}(time.Now())
	}
	var matched bool
	matched, r.err = p.Match(value)
	return matched
}

func (r *resolver) pattern(source string) *pattern.Pattern {
	p := r.patterns[source]
	if p == nil {
		p = pattern.Compile(source)
		r.patterns[source] = p
	}
	return p
}

// objection says which of q's states, sizes, traits and CSS n fails, if any.
func objection(q *Query, n *device.Node) string {
	for _, s := range states {
		switch wanted, actual := s.wanted(q), s.actual(n); {
		case wanted == device.Unknown || wanted == actual:
		case actual == device.Unknown:
			return "does not report whether it is " + s.key
		case actual == device.True:
			return "is " + s.key
		default:
			return "is " + s.off
		}
	}
	width, height := n.Bounds.Dx(), n.Bounds.Dy()
	off := func(wanted *int, actual int) bool {
		return wanted != nil && max(actual-*wanted, *wanted-actual) > q.Tolerance
	}
	switch {
	case q.CSS != nil && !slices.Contains(n.CSS, *q.CSS):
		return "does not match the `css`"
	case off(q.Width, width) || off(q.Height, height):
		return fmt.Sprintf("is %d wide and %d high", width, height)
	case slices.Contains(q.Traits, "square") && !isSquare(width, height):
		return "is not square"
	case slices.Contains(q.Traits, "long-text") && len(utf16.Encode([]rune(n.Text))) <= longText:
		return "has no long text"
	}
	// The trait `text` asks only for the attribute, which every element has.
	return ""
}

const longText = 200

// isSquare rounds as Maestro's 32-bit arithmetic does.
func isSquare(width, height int) bool {
	return float32(math.Abs(float64(1-float32(width)/float32(height)))) < 0.03
}
