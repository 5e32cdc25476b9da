package selector

import (
	"hash/maphash"
	"image"

	"maestro-tools/runtime/device"
)

// tree is a screen flattened in pre-order, so that an element is a number and a subtree a range.
type tree struct {
	screen     *device.Screen
	elements   []element
	identities []uint64
}

type element struct {
	*device.Node
	parent int  // -1 for the root
	end    int  // just past its last descendant
	absent bool // it only holds the tree together
}

// leastVisible is the share of an element that must be on the screen.
const leastVisible = 0.1

// visibleTree keeps the elements that are in sight or have a descendant that is.
func visibleTree(screen *device.Screen) *tree {
	t := &tree{screen: screen}
	t.add(screen.Root, -1, true)
	if len(t.elements) == 0 && screen.Platform != device.Web {
		return wholeTree(screen) // as Maestro does
	}
	return t
}

func wholeTree(screen *device.Screen) *tree {
	t := &tree{screen: screen}
	t.add(screen.Root, -1, false)
	return t
}

func (t *tree) add(n *device.Node, parent int, filter bool) {
	if n == nil {
		return
	}
	i := len(t.elements)
	t.elements = append(t.elements, element{Node: n, parent: parent, absent: filter && n.Hidden})
	for _, child := range n.Children {
		t.add(child, i, filter)
	}
	t.elements[i].end = len(t.elements)
	if filter && len(t.elements) == i+1 && !inSight(t.screen, n) {
		t.elements = t.elements[:i]
	}
}

func inSight(screen *device.Screen, n *device.Node) bool {
	if screen.Platform == device.Web {
		return !n.Hidden && !n.Shown.Empty() && share(n.Bounds.Intersect(screen.Viewport), n.Bounds, screen.Viewport) >= leastVisible
	}
	// Maestro keeps a line without thickness, wherever it lies.
	isLine := (n.Bounds.Dx() == 0) != (n.Bounds.Dy() == 0)
	return !n.Hidden && (isLine || share(n.Shown, n.Bounds, screen.Viewport) >= leastVisible)
}

// share is how much of whole is shown. What fills the window counts as wholly shown.
func share(shown, whole, window image.Rectangle) float64 {
	switch {
	case whole.Empty():
		return 0
	case !window.Empty() && window.In(whole):
		return 1
	}
	return area(shown) / area(whole)
}

func area(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }

// placed is false for a root that only gathers the windows and has no bounds.
func (t *tree) placed(i int) bool { return i > 0 || t.elements[0].Bounds != image.Rectangle{} }

var identitySeed = maphash.MakeSeed()

// identity is the same for elements that nothing tells apart, children
// included. Maestro counts those as one.
func (t *tree) identity(i int) uint64 {
	if t.identities == nil {
		t.identities = make([]uint64, len(t.elements))
		var h maphash.Hash
		h.SetSeed(identitySeed)
		for j := len(t.elements) - 1; j >= 0; j-- {
			e := t.elements[j]
			h.Reset()
			maphash.WriteComparable(&h, [...]string{e.Text, e.Hint, e.Label, e.Error})
			maphash.WriteComparable(&h, e.Bounds)
			maphash.WriteComparable(&h, [...]device.Flag{e.Clickable, e.Enabled, e.Focused, e.Checked, e.Selected})
			if t.screen.Platform == device.Android {
				maphash.WriteComparable(&h, e.Type)
			}
			for _, id := range e.IDs {
				maphash.WriteComparable(&h, id)
			}
			for child := j + 1; child < e.end; child = t.elements[child].end {
				maphash.WriteComparable(&h, t.identities[child])
			}
			t.identities[j] = h.Sum64()
		}
	}
	return t.identities[i]
}

func (t *tree) distinct(list []int) []int {
	if len(list) < 2 {
		return list
	}
	seen := make(map[uint64]bool, len(list))
	return keep(list, func(i int) bool {
		id := t.identity(i)
		first := !seen[id]
		seen[id] = true
		return first
	})
}

// keep filters into a new slice, as lists are shared.
func keep(list []int, wanted func(int) bool) (kept []int) {
	for _, i := range list {
		if wanted(i) {
			kept = append(kept, i)
		}
	}
	return kept
}
