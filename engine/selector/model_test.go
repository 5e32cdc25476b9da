package selector

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"maestro-tools/runtime/device"
)

// model is the rules of docs/selectors.md with no thought for cost. It gives the matches among a list of nodes.
func model(q *Query, among []*node) (found []*node) {
	fits := func(n *node) bool {
		return (q.Text == nil || *q.Text == n.Text) && (q.ID == nil || slices.Contains(n.IDs, *q.ID)) && (q.Enabled == device.Unknown || q.Enabled == n.Enabled)
	}
	inside := func(n *node) []*node { return slices.Collect(n.All())[1:] }
	if q.Text == nil && q.ID == nil && q.Enabled == device.Unknown {
		found = slices.Clone(among)
	} else {
		for _, top := range among {
			for n := range top.All() {
				if fits(n) && !slices.ContainsFunc(inside(n), fits) {
					found = append(found, n)
				}
			}
		}
	}
	for _, link := range q.relations() {
		others := model(link.other, among)
		holds := func(n *node) bool {
			switch link.key {
			case "containsChild":
				return slices.ContainsFunc(n.Children, func(child *node) bool { return hasEqual(others, child) })
			case "containsDescendants":
				return slices.ContainsFunc(inside(n), func(d *node) bool { return len(model(link.other, []*node{d})) > 0 })
			}
			return slices.ContainsFunc(others, func(other *node) bool {
				d := n.Bounds.Min.Sub(other.Bounds.Min)
				return map[string]bool{"below": d.Y > 0, "above": d.Y < 0, "rightOf": d.X > 0, "leftOf": d.X < 0}[link.key]
			})
		}
		if link.key != "childOf" {
			found = slices.DeleteFunc(found, func(n *node) bool { return !hasEqual(among, n) || !holds(n) })
		}
	}
	var distinct []*node
	for _, n := range found {
		if !hasEqual(distinct, n) {
			distinct = append(distinct, n)
		}
	}
	if q.Index == nil {
		slices.SortStableFunc(distinct, func(a, b *node) int { return cmp.Compare(b.Clickable, a.Clickable) })
		return distinct
	}
	slices.SortStableFunc(distinct, func(a, b *node) int { return cmp.Or(a.Bounds.Min.Y-b.Bounds.Min.Y, a.Bounds.Min.X-b.Bounds.Min.X) })
	for i := range distinct {
		if *q.Index == i || *q.Index == i-len(distinct) {
			return distinct[i : i+1]
		}
	}
	return nil
}

func hasEqual(list []*node, n *node) bool {
	return slices.ContainsFunc(list, func(other *node) bool { return other.Bounds == n.Bounds && reflect.DeepEqual(other, n) })
}

func modelFind(q *Query, root *node) []*node {
	if q.ChildOf != nil {
		parents := modelFind(q.ChildOf, root)
		if len(parents) == 0 {
			return nil
		}
		root = parents[0]
	}
	return model(q, slices.Collect(root.All()))
}

type dice struct{ *rand.Rand }

func (d dice) name() string { return string("abc"[d.IntN(3)]) }

func (d dice) nodes(depth int) (nodes []*node) {
	for range d.IntN(depth + 1) {
		nodes = append(nodes, &node{
			Text: d.name(), IDs: []string{d.name()}, Enabled: device.Flag(d.IntN(3)), Clickable: device.Flag(d.IntN(3)),
			Role: device.Role(d.IntN(3)), Bounds: box(100*d.IntN(3), 100*d.IntN(4), 50, 50), Children: d.nodes(depth - 1),
		})
	}
	return nodes
}

func (d dice) query(depth int) *Query {
	q := &Query{}
	for range 1 + d.IntN(3) {
		links := []**Query{&q.Below, &q.Above, &q.LeftOf, &q.RightOf, &q.ContainsChild, &q.ChildOf}
		switch choice := d.IntN(4 + 4*min(depth, 1)); choice {
		case 0:
			q.Text = new(d.name())
		case 1:
			q.ID = new(d.name())
		case 2:
			q.Enabled = device.Flag(d.IntN(3))
		case 3:
			q.Index = new(d.IntN(4) - 1)
		case 4:
			q.ContainsDescendants = append(q.ContainsDescendants, d.query(depth-1))
		default:
			*links[d.IntN(len(links))] = d.query(depth - 1)
		}
	}
	return q
}

func TestFindAgreesWithThePlainRules(t *testing.T) {
	d, hits := dice{rand.New(rand.NewPCG(2, 8))}, 0
	for round := range 3000 {
		screen, q := screenOf(device.Android, d.nodes(4)...), d.query(2)
		for n := range screen.Root.All() {
			n.Role = device.Plain
		}
		matches, want := find(t, screen, q), modelFind(q, screen.Root)
		if !slices.EqualFunc(matches, want, func(m Match, n *node) bool { return m.Node == n }) {
			t.Fatalf("round %d: %v finds %d elements, and the rules give %d or others", round, q, len(matches), len(want))
		}
		if len(want) > 0 {
			hits++
		}
	}
	if hits < 750 {
		t.Errorf("only %d queries found anything", hits)
	}
}

func TestEverySuggestedFixFindsSomething(t *testing.T) {
	d, fixes := dice{rand.New(rand.NewPCG(3, 8))}, 0
	for round := range 3000 {
		screen, q := screenOf([]device.Platform{device.Android, device.IOS, device.Web}[round%3], d.nodes(3)...), d.query(1)
		for _, miss := range NearMisses(screen, q) {
			if miss.Field == "" {
				continue
			}
			if fixes++; len(find(t, screen, q.with(miss.Field, miss.Value))) == 0 {
				t.Fatalf("round %d: %v with %+v", round, q, miss)
			}
		}
	}
	if fixes == 0 {
		t.Error("no fix was suggested")
	}
}

func TestEveryPickedSelectorFindsItsElementAlone(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(4, 8))}
	for round := range 300 {
		screen := screenOf([]device.Platform{device.Android, device.IOS, device.Web}[round%3], d.nodes(4)...)
		picker := NewPicker(screen)
		for n := range screen.Root.All() {
			q := picker.For(n)
			if q == nil {
				continue
			}
			if matches := find(t, screen, q); len(matches) != 1 || matches[0].Node != n {
				t.Fatalf("round %d: %v finds %d elements", round, q, len(matches))
			}
		}
	}
}
