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
// target it is the largest, less the first skip of them. It returns false if the
// whole screen should scroll, as it should after the smallest.
func ScrollArea(screen *device.Screen, q *Query, vertical bool, skip int) (image.Rectangle, bool) {
	onWeb := screen.Platform == device.Web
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
	var panes []*device.Node
	for _, e := range wholeTree(screen).elements {
		if canScroll(e.Node) && (onWeb && overflows(e.Node, vertical) || !onWeb && runs(e.Node, vertical)) {
			panes = append(panes, e.Node)
		}
	}
	slices.SortStableFunc(panes, func(a, b *device.Node) int { return cmp.Compare(area(b.Shown), area(a.Shown)) })
	if turn := skip % (len(panes) + 1); turn < len(panes) {
		return panes[turn].Shown, true
	}
	return image.Rectangle{}, false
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
