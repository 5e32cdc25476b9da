package selector

import (
	"cmp"
	"image"
	"slices"

	"maestro-tools/runtime/device"
)

// window is the part of the screen that an element's scrolling ancestors leave to it.
func (t *tree) window(i int) image.Rectangle {
	window := t.screen.Viewport
	for up := t.elements[i].parent; up >= 0; up = t.elements[up].parent {
		if e := t.elements[up]; e.Scrollable && !e.Bounds.Empty() {
			window = window.Intersect(e.Bounds)
		}
	}
	return window
}

func (t *tree) target(i int) image.Rectangle {
	if t.screen.Platform == device.IOS {
		if box := t.interactive(i); !box.Empty() {
			return box
		}
	}
	if shown := t.elements[i].Shown; !shown.Empty() {
		return shown
	}
	return t.elements[i].Bounds
}

func (t *tree) fraction(i int) float64 {
	n := t.elements[i].Node
	if t.screen.Platform != device.Web || n.Shown.Empty() {
		return share(n.Shown, n.Bounds, t.screen.Viewport)
	}
	// What a fixed box cuts off is not missing, and an element too large for its
	// container is whole once it fills it. Shown widens the window for an element
	// that is positioned out of its ancestors.
	window := t.window(i).Union(n.Shown)
	inSight := n.Bounds.Intersect(window)
	if inSight.Dx() == min(n.Bounds.Dx(), window.Dx()) && inSight.Dy() == min(n.Bounds.Dy(), window.Dy()) {
		return 1
	}
	return area(inSight) / area(n.Bounds)
}

// ScrollArea returns the shown part of the container to swipe in, in search of
// q: the target's own nearest, even while the target is out of sight. Without a
// target it follows searchOrder, less the first skip. It returns false if the
// whole screen should scroll. towards is a unit step in the search's direction.
func ScrollArea(screen *device.Screen, q *Query, towards image.Point, skip int) (image.Rectangle, bool) {
	onWeb, vertical := screen.Platform == device.Web, towards.Y != 0
	for _, t := range []*tree{visibleTree(screen), unhiddenTree(screen)} {
		found := newResolver(t).find(q)
		if len(found) == 0 {
			continue
		}
		target := t.elements[found[0]]
		for up := target.parent; up >= 0; up = t.elements[up].parent {
			n := t.elements[up].Node
			if canScroll(n) && (onWeb && sticksOut(target.Bounds, n.Bounds, vertical) || !onWeb && runs(n, vertical)) {
				return n.Shown, true
			}
		}
		if onWeb {
			return image.Rectangle{}, false // no box hides it, so the page must move
		}
		break
	}
	turns := searchOrder(screen, towards)
	if pane := turns[skip%len(turns)]; pane != nil {
		return pane.Shown, true
	}
	return image.Rectangle{}, false
}

// searchOrder lists the containers that may hold a target which is not built yet,
// the largest first. Nil stands for the whole screen. A page's panes that are at
// their end come after it, as the wheel would carry the others out of sight.
func searchOrder(screen *device.Screen, towards image.Point) []*device.Node {
	onWeb, vertical := screen.Platform == device.Web, towards.Y != 0
	var panes, ended []*device.Node
	for _, e := range wholeTree(screen).elements {
		switch n := e.Node; {
		case !canScroll(n):
		case onWeb && goesOn(n, towards), !onWeb && runs(n, vertical):
			panes = append(panes, n)
		case onWeb && overflows(n, vertical):
			ended = append(ended, n)
		}
	}
	slices.SortStableFunc(panes, func(a, b *device.Node) int { return cmp.Compare(area(b.Shown), area(a.Shown)) })
	if onWeb {
		// A smaller pane over the middle would take the wheel, in steps too long for it.
		for i := 1; i < len(panes); i++ {
			if device.Centre(panes[0].Shown).In(panes[i].Shown) {
				panes[0], panes[i] = panes[i], panes[0]
			}
		}
	}
	return slices.Concat(panes, []*device.Node{nil}, ended)
}

// unhiddenTree holds what scrolling could reveal.
func unhiddenTree(screen *device.Screen) *tree {
	t := wholeTree(screen)
	for i, e := range t.elements {
		t.elements[i].absent = e.Hidden
	}
	return t
}

func canScroll(n *device.Node) bool { return n.Scrollable && !n.Hidden && !n.Shown.Empty() }

// runs guesses a phone container's axis from its shape. A page tells more: where its content lies.
func runs(n *device.Node, vertical bool) bool { return (n.Shown.Dy() > n.Shown.Dx()) == vertical }

func overflows(container *device.Node, vertical bool) bool {
	for n := range container.All() {
		if !n.Bounds.Empty() && sticksOut(n.Bounds, container.Shown, vertical) {
			return true
		}
	}
	return false
}

// goesOn reports whether a container has content beyond its edge in a direction, by more than rounding.
func goesOn(container *device.Node, towards image.Point) bool {
	edge := container.Bounds.Inset(-1)
	for n := range container.All() {
		b := n.Bounds
		beyond := towards.Y > 0 && b.Max.Y > edge.Max.Y || towards.Y < 0 && b.Min.Y < edge.Min.Y ||
			towards.X > 0 && b.Max.X > edge.Max.X || towards.X < 0 && b.Min.X < edge.Min.X
		if beyond && !b.Empty() {
			return true
		}
	}
	return false
}

func sticksOut(inner, outer image.Rectangle, vertical bool) bool {
	if vertical {
		return inner.Min.Y < outer.Min.Y || inner.Max.Y > outer.Max.Y
	}
	return inner.Min.X < outer.Min.X || inner.Max.X > outer.Max.X
}

// at returns the visible element at a point, or -1. Captures do not say what
// lies on top, and empty full-screen layers are common, so it takes the
// smallest that is not known to be covered, and of equals the last.
func (t *tree) at(p image.Point, covered func(*device.Node) bool) int {
	var there []int
	for i, e := range slices.Backward(t.elements) {
		if !e.absent && p.In(e.Shown) {
			there = append(there, i)
		}
	}
	slices.SortStableFunc(there, func(a, b int) int { return cmp.Compare(area(t.elements[a].Shown), area(t.elements[b].Shown)) })
	for _, i := range there {
		if covered == nil || !covered(t.elements[i].Node) {
			return i
		}
	}
	return -1
}
