package selector

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/pattern"
)

// resolver answers queries on one tree. It remembers what it has worked out,
// so that each part of a query costs one pass.
type resolver struct {
	*tree
	patterns map[string]*pattern.Pattern
	deepests map[string][]int
	holders  map[*Query][]bool
	spent    time.Duration
	err      error
}

func newResolver(t *tree) *resolver {
	return &resolver{tree: t, patterns: map[string]*pattern.Pattern{}, deepests: map[string][]int{}, holders: map[*Query][]bool{}}
}

// scope is the subtree that a query sees. Inside `containsDescendants` Maestro
// offers only its root as a candidate, though own fields still search below it.
type scope struct {
	root     int
	rootOnly bool
}

// find returns the matches, the one to act on first.
func (r *resolver) find(q *Query) []int {
	if len(r.elements) == 0 {
		return nil
	}
	var within scope
	if q.ChildOf != nil {
		parents := r.find(q.ChildOf)
		if len(parents) == 0 {
			return nil
		}
		within.root = parents[0]
	}
	found := r.matches(q, within)
	if q.Index != nil {
		return found
	}
	found = slices.Clone(r.distinct(r.unwrap(q, found, within)))
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(r.elements[b].Clickable, r.elements[a].Clickable) })
	return found
}

// matches is in tree order. It ignores `childOf`, as Maestro does inside a relation.
func (r *resolver) matches(q *Query, s scope) []int {
	found := r.candidates(q, s)
	for _, link := range q.relations() {
		if link.key == "childOf" || len(found) == 0 {
			continue
		}
		if s.rootOnly {
			if found[0] != s.root {
				return nil
			}
			found = found[:1]
		}
		found = keep(found, r.related(link, s))
	}
	if q.Index == nil {
		return found
	}
	found = r.byPosition(r.distinct(r.unwrap(q, found, s)))
	at := *q.Index
	if at < 0 {
		at += len(found)
	}
	if at < 0 || at >= len(found) {
		return nil
	}
	return found[at : at+1]
}

func (r *resolver) candidates(q *Query, s scope) []int {
	end := r.elements[s.root].end
	if all, asked := r.deepest(q); asked {
		from, _ := slices.BinarySearch(all, s.root)
		to, _ := slices.BinarySearch(all, end)
		return all[from:to]
	}
	if s.rootOnly {
		end = s.root + 1
	}
	var all []int
	for i := s.root; i < end; i++ {
		if !r.elements[i].absent {
			all = append(all, i)
		}
	}
	return all
}

// deepest lists the elements that pass q's own fields while no descendant does.
// A page's sentences count only where no element's own text matches, so that
// they change nothing for a selector that works in Maestro.
func (r *resolver) deepest(q *Query) (found []int, asked bool) {
	own := q.own()
	if q.Width == nil && q.Height == nil {
		own.Tolerance = 0
	}
	key := strings.Join(own.fields(), "\n")
	found, known := r.deepests[key]
	if known || key == "" {
		return found, known
	}
	found = r.innermost(func(i int) bool { return r.passes(q, i) })
	if found == nil && q.Text != nil {
		found = r.innermost(func(i int) bool { return r.passesAsSentence(q, i) })
	}
	r.deepests[key] = found
	return found, true
}

func (r *resolver) innermost(passes func(int) bool) (found []int) {
	last := len(r.elements)
	for i := last - 1; i >= 0; i-- {
		if last >= r.elements[i].end && passes(i) {
			found, last = append(found, i), i
		}
	}
	slices.Reverse(found)
	return found
}

// related returns the test that an element must pass for one relation.
func (r *resolver) related(link relation, s scope) func(int) bool {
	if link.key == "containsDescendants" {
		holds := r.holding(link.other)
		return func(i int) bool { return holds[i] }
	}
	others := r.matches(link.other, s)
	if link.key == "containsChild" {
		wanted := map[uint64]bool{}
		for _, i := range others {
			wanted[r.identity(i)] = true
		}
		return func(i int) bool {
			for child := i + 1; child < r.elements[i].end; child = r.elements[child].end {
				if wanted[r.identity(child)] {
					return true
				}
			}
			return false
		}
	}
	// To be past any anchor is to be past the least advanced one.
	advance := func(i int) int { return sides[link.key](r.elements[i].Bounds.Min) }
	others = keep(others, r.placed)
	if others == nil {
		return func(int) bool { return false }
	}
	least := advance(slices.MinFunc(others, func(a, b int) int { return cmp.Compare(advance(a), advance(b)) }))
	return func(i int) bool { return r.placed(i) && advance(i) > least }
}

// sides say how far a corner lies in each direction.
var sides = map[string]func(image.Point) int{
	"below":   func(p image.Point) int { return p.Y },
	"above":   func(p image.Point) int { return -p.Y },
	"rightOf": func(p image.Point) int { return p.X },
	"leftOf":  func(p image.Point) int { return -p.X },
}

// holding marks the elements with a strict descendant at which q matches.
func (r *resolver) holding(q *Query) []bool {
	holds := r.holders[q]
	if holds == nil {
		holds = make([]bool, len(r.elements))
		for i := len(holds) - 1; i > 0; i-- {
			if parent := r.elements[i].parent; !holds[parent] {
				holds[parent] = holds[i] || len(r.matches(q, scope{i, true})) > 0
			}
		}
		r.holders[q] = holds
	}
	return holds
}

// byPosition is the order that `index` counts in.
func (r *resolver) byPosition(list []int) []int {
	return slices.SortedStableFunc(slices.Values(list), func(a, b int) int {
		if !r.placed(a) || !r.placed(b) {
			return cmp.Compare(b, a) // the bare root goes last
		}
		p, q := r.elements[a].Bounds.Min, r.elements[b].Bounds.Min
		return cmp.Or(cmp.Compare(p.Y, q.Y), cmp.Compare(p.X, q.X))
	})
}
