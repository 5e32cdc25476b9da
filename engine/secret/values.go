package secret

import (
	"maps"
	"slices"

	"maestro-tools/engine/event"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Each of these masks a copy.

// MaskEvent masks every field that can hold a value. Positions stay usable.
func (s *Set) MaskEvent(e event.Event) event.Event {
	s.maskAll(&e.Name, &e.Title, &e.Source, &e.Message)
	e.NearMisses, e.Properties = slices.Clone(e.NearMisses), maps.Clone(e.Properties)
	for i := range e.NearMisses {
		miss := &e.NearMisses[i]
		s.maskAll(&miss.Text, &miss.ID, &miss.Reason, &miss.Value)
	}
	for name, value := range e.Properties {
		s.AddNamed(name, value)
		e.Properties[name] = s.Mask(value)
	}
	return e
}

// MaskScreen also hides whatever a password field holds.
func (s *Set) MaskScreen(screen *device.Screen) *device.Screen {
	masked := *screen
	masked.Root = s.maskNode(screen.Root)
	return &masked
}

func (s *Set) maskNode(original *device.Node) *device.Node {
	if original == nil {
		return nil
	}
	n := *original
	if n.Password && n.Text != "" && n.Text != n.Hint && n.Text != n.Label {
		n.Text = Hidden
	}
	s.maskAll(&n.Text, &n.Hint, &n.Label)
	n.IDs, n.Children = slices.Clone(n.IDs), slices.Clone(n.Children)
	for i := range n.IDs {
		s.maskAll(&n.IDs[i])
	}
	for i, child := range n.Children {
		n.Children[i] = s.maskNode(child)
	}
	return &n
}

// MaskQuery makes a query comparable with a masked screen.
func (s *Set) MaskQuery(original *selector.Query) *selector.Query {
	if original == nil {
		return nil
	}
	q := *original
	for _, text := range []**string{&q.Text, &q.ID} {
		if *text != nil {
			*text = new(s.Mask(**text))
		}
	}
	q.ContainsDescendants = slices.Clone(q.ContainsDescendants)
	related := []**selector.Query{&q.Below, &q.Above, &q.LeftOf, &q.RightOf, &q.ContainsChild, &q.ChildOf}
	for i := range q.ContainsDescendants {
		related = append(related, &q.ContainsDescendants[i])
	}
	for _, other := range related {
		*other = s.MaskQuery(*other)
	}
	return &q
}

func (s *Set) maskAll(texts ...*string) {
	for _, text := range texts {
		*text = s.Mask(*text)
	}
}
