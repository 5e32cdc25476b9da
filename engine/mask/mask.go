// Package mask takes secrets out of events, screens and queries. The rules are in analysis/secret.
// Each function masks a copy.
package mask

import (
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Event masks every field that can hold a value. A flow's name, positions and paths stay as they are.
func Event(s *secret.Set, e event.Event) event.Event {
	maskAll(s, &e.Title, &e.Source, &e.Message)
	e.NearMisses, e.Properties = slices.Clone(e.NearMisses), maps.Clone(e.Properties)
	for i := range e.NearMisses {
		miss := &e.NearMisses[i]
		maskAll(s, &miss.Text, &miss.ID, &miss.Reason, &miss.Value)
		// What is masked would select nothing, so it is no fix.
		if strings.Contains(strings.ReplaceAll(miss.Value, `\`, ""), secret.Hidden) {
			miss.Field, miss.Value = "", ""
		}
	}
	if e.Target != nil {
		e.Target = new(*e.Target)
		maskAll(s, &e.Target.ID, &e.Target.Text)
	}
	for name, value := range e.Properties {
		if !event.IsName(name) {
			s.AddNamed(name, value)
			e.Properties[name] = s.Mask(value)
		}
	}
	return e
}

// Screen also hides whatever a password field holds.
func Screen(s *secret.Set, screen *device.Screen) *device.Screen {
	masked := *screen
	masked.Root = maskNode(s, screen.Root)
	return &masked
}

func maskNode(s *secret.Set, original *device.Node) *device.Node {
	if original == nil {
		return nil
	}
	n := *original
	if n.Password && n.Text != "" && n.Text != n.Hint && n.Text != n.Label {
		n.Text = secret.Hidden
	}
	maskAll(s, &n.Text, &n.Sentence, &n.Hint, &n.Label, &n.Error)
	n.IDs, n.Children = slices.Clone(n.IDs), slices.Clone(n.Children)
	for i := range n.IDs {
		maskAll(s, &n.IDs[i])
	}
	for i, child := range n.Children {
		n.Children[i] = maskNode(s, child)
	}
	return &n
}

// Query makes a query comparable with a masked screen.
func Query(s *secret.Set, original *selector.Query) *selector.Query {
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
		*other = Query(s, *other)
	}
	return &q
}

func maskAll(s *secret.Set, texts ...*string) {
	for _, text := range texts {
		*text = s.Mask(*text)
	}
}
