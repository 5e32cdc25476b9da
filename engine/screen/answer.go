package screen

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"
	"unicode"

	"maestro-tools/runtime/device"
)

// A phone does not tell whether its app has begun to answer an input, so the
// first change of the hierarchy is taken for that. But clocks tick and icons
// come and go whatever the input did. To mistake one for the answer gives a
// wrong verdict, while to miss an answer only costs the rest of AppDelay. So a
// change that might be unrelated is no answer.

// restlessFor is how long an element that has changed by itself is expected to do so again.
const restlessFor = 10 * time.Second

// place stands for an element's path from the root.
type place uint64

func (p place) child(index int) place {
	return place(maphash.Comparable(placeSeed, [2]uint64{uint64(p), uint64(index)}))
}

var placeSeed = maphash.MakeSeed()

// restless holds when each element was last seen to change with no input.
type restless map[place]time.Time

func (r restless) note(from, to *Capture) {
	for _, c := range changesBetween(from, to) {
		r[c.place] = to.ended
	}
}

// answered reports whether the app has changed in a way that only an input explains.
func (r restless) answered(from, to *Capture) bool {
	var ticked, moved bool
	for _, c := range changesBetween(from, to) {
		switch {
		case c.kind == tick, to.ended.Sub(r[c.place]) < restlessFor:
			ticked = true
		case c.kind == move:
			moved = true
		default:
			return true
		}
	}
	// A text that changes its length moves its neighbours.
	return moved && !ticked
}

// change is how one of the app's elements differs between two captures.
type change struct {
	place place
	kind  changeKind
}

type changeKind int

const (
	move changeKind = iota
	// tick is a text that changes as a timer's does.
	tick
	other
)

func changesBetween(from, to *Capture) (changes []change) {
	focus := from.want.Focus && to.want.Focus
	var compare func(a, b *device.Node, at place)
	compare = func(a, b *device.Node, at place) {
		as, bs := appChildren(a), appChildren(b)
		switch {
		case len(as) != len(bs):
			changes = append(changes, change{at, other})
			return
		case !sameState(a, b, focus):
			changes = append(changes, change{at, other})
		case !sameTexts(a, b, equal) && sameTexts(a, b, equalButForTicks):
			changes = append(changes, change{at, tick})
		case !sameTexts(a, b, equal):
			changes = append(changes, change{at, other})
		case a.Bounds != b.Bounds:
			changes = append(changes, change{at, move})
		}
		for i := range as {
			compare(as[i], bs[i], at.child(i))
		}
	}
	if from.Root != nil && to.Root != nil {
		compare(from.Root, to.Root, 0)
	}
	return changes
}

func appChildren(n *device.Node) []*device.Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *device.Node) bool { return child.System })
}

// equalButForTicks is true of "0:41" and "0:42", "1 second" and "2 seconds", "Syncing." and "Syncing..".
func equalButForTicks(a, b string) bool {
	if a == b || strings.ContainsFunc(a, unicode.IsDigit) && strings.ContainsFunc(b, unicode.IsDigit) {
		return true
	}
	return strings.TrimRight(a, ".… ") == strings.TrimRight(b, ".… ")
}
