package selector

import (
	"cmp"
	"image"
	"slices"

	"maestro-tools/runtime/device"
)

// unwrap normalises iOS wrapper chains, given the deepest matches: a control
// stands for the equivalent matches inside it that are not controls themselves.
func (r *resolver) unwrap(q *Query, found []int, s scope) []int {
	if r.screen.Platform != device.IOS || q.Text == nil && q.ID == nil {
		return found
	}
	var kept []int
	for _, i := range found {
		n, wrapped := r.elements[i].Node, false
		for up := r.elements[i].parent; up >= s.root; up = r.elements[up].parent {
			if outer := r.elements[up].Node; outer.Role == device.Control && equivalent(q, outer, n) && r.passes(q, up) {
				kept, wrapped = append(kept, up), true
			}
		}
		if !wrapped || n.Role == device.Control {
			kept = append(kept, i)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

func equivalent(q *Query, a, b *device.Node) bool {
	names := func(n *device.Node) []string { return append([]string{n.Text, n.Label}, n.IDs...) }
	return (q.ID == nil || overlap(a.IDs, b.IDs)) && (q.Text == nil || overlap(names(a), names(b)))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return name != "" && slices.Contains(b, name) })
}

// interactive is the bounds of the nearest control or cell that is the element
// or wraps it under the same label, clipped. It is empty if nothing can be hit.
func (t *tree) interactive(i int) image.Rectangle {
	label := func(i int) string { return cmp.Or(t.elements[i].Label, t.elements[i].Text) }
	for up := i; up >= 0; up = t.elements[up].parent {
		if t.elements[up].Role != device.Plain && (up == i || label(i) != "" && label(up) == label(i)) {
			i = up
			break
		}
	}
	return t.elements[i].Bounds.Intersect(t.window(i))
}

func (r *resolver) atomic(q *Query, i int) bool {
	source, lone := q.lone()
	if !lone || r.screen.Platform != device.IOS {
		return false
	}
	_, literal := r.pattern(source).Literal()
	box := r.interactive(i)
	return literal && !box.Empty() && device.Centre(box) == device.Centre(r.elements[i].Bounds)
}
