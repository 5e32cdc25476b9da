package selector

import (
	"cmp"
	"image"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"maestro-tools/analysis/pattern"
	"maestro-tools/runtime/device"
)

const (
	// longestName is the most characters of a text that go into a selector.
	longestName = 60
	// anchorTries bounds the neighbours that are tried for each kind of relation.
	anchorTries = 8
)

// Picker writes selectors for the elements of one screen, sharing the work
// between them. It is not safe for concurrent use.
type Picker struct {
	r       *resolver
	places  map[*device.Node]int
	anchors map[int]*Query
}

// NewPicker prepares a screen.
func NewPicker(screen *device.Screen) *Picker {
	p := &Picker{newResolver(visibleTree(screen)), map[*device.Node]int{}, map[int]*Query{}}
	for i, e := range p.r.elements {
		if !e.absent && p.r.placed(i) {
			p.places[e.Node] = i
		}
	}
	return p
}

// For returns the shortest selector whose only match is n, preferring an id to
// a text and a relation to an index. It is nil if n is out of sight or nothing
// names it or its content.
func (p *Picker) For(n *device.Node) *Query {
	i, visible := p.places[n]
	if !visible {
		return nil
	}
	p.r.spent = 0
	clear(p.r.holders)
	for q := range p.attempts(i) {
		if p.picks(q, i) {
			return q
		}
	}
	return nil
}

// At returns the element that a click at a point means, and its selector: the
// innermost one there that is not covered, or the nearest around it that has a
// selector. Both are nil if none has. covered may be nil.
func (p *Picker) At(point image.Point, covered func(*device.Node) bool) (*device.Node, *Query) {
	for i := p.r.at(point, covered); i >= 0; i = p.r.elements[i].parent {
		if q := p.For(p.r.elements[i].Node); q != nil {
			return p.r.elements[i].Node, q
		}
	}
	return nil, nil
}

func (p *Picker) picks(q *Query, i int) bool {
	found := p.r.find(q)
	return len(found) == 1 && found[0] == i && p.r.err == nil
}

// attempts yields the selectors worth trying, best first.
func (p *Picker) attempts(i int) iter.Seq[*Query] {
	return func(yield func(*Query) bool) {
		var shared []*Query
		for _, q := range p.names(i) {
			if !yield(q) {
				return
			}
			if slices.Contains(p.r.find(q), i) {
				shared = append(shared, q)
			}
		}
		if shared == nil {
			p.byContent(i, Query{}, yield)
			return
		}
		// The name with the fewest namesakes is the easiest to narrow.
		base := *slices.MinFunc(shared, func(a, b *Query) int { return len(p.r.find(a)) - len(p.r.find(b)) })
		if p.byAncestor(i, base, yield) && p.byContent(i, base, yield) && p.byNeighbour(i, base, yield) {
			base.Index = new(slices.Index(p.r.byPosition(p.r.find(&base)), i))
			yield(&base)
		}
	}
}

// names lists the selectors made of an element's own ids and texts.
func (p *Picker) names(i int) (list []*Query) {
	n := p.r.elements[i].Node
	var ids, words []*string
	for _, id := range ownIDs(p.r.screen, n) {
		// Only Android's package prefix is safe to leave out.
		if strings.Contains(id, ":id/") {
			ids = append(ids, spellings(shortID(id))...)
		}
		ids = append(ids, spellings(id)...)
	}
	for _, text := range shownTexts(n) {
		text = oneLine(text)
		if utf8.RuneCountInString(text) > longestName {
			words = append(words, new(pattern.Quote(string([]rune(text)[:longestName/2]))+".*"))
		} else {
			words = append(words, spellings(text)...)
		}
	}
	for _, id := range ids {
		list = append(list, &Query{ID: id})
	}
	for _, text := range words {
		list = append(list, &Query{Text: text})
	}
	if ids != nil && words != nil {
		list = append(list, &Query{ID: ids[0], Text: words[0]})
	}
	return list
}

func spellings(text string) []*string {
	readable, exact := pattern.Readable(text), pattern.Quote(text)
	switch {
	case text == "":
		return nil
	case readable == exact:
		return []*string{&exact}
	}
	return []*string{&readable, &exact}
}

// anchor is a name that picks an element without help, or nil.
func (p *Picker) anchor(i int) *Query {
	q, known := p.anchors[i]
	if !known {
		names := p.names(i)
		if k := slices.IndexFunc(names, func(q *Query) bool { return p.picks(q, i) }); k >= 0 {
			q = names[k]
		}
		p.anchors[i] = q
	}
	return q
}

func (p *Picker) byAncestor(i int, base Query, yield func(*Query) bool) bool {
	for up := p.r.elements[i].parent; up >= 0; up = p.r.elements[up].parent {
		base.ChildOf = p.anchor(up)
		if base.ChildOf != nil {
			return yield(&base) // an outer one would narrow less
		}
	}
	return true
}

func (p *Picker) byContent(i int, base Query, yield func(*Query) bool) bool {
	named := base.ID != nil || base.Text != nil
	for j, tries := i+1, 0; j < p.r.elements[i].end && tries < anchorTries; j++ {
		q, direct := base, p.r.elements[j].parent == i
		// Without a name, every ancestor would contain the descendant too.
		if !direct && !named {
			continue
		}
		tries++
		if p.anchor(j) == nil {
			continue
		}
		if direct {
			q.ContainsChild = p.anchor(j)
		} else {
			q.ContainsDescendants = []*Query{p.anchor(j)}
		}
		if !yield(&q) {
			return false
		}
	}
	return true
}

// byNeighbour tries the nearest elements in the tree as anchors: on one side, then on two.
func (p *Picker) byNeighbour(i int, base Query, yield func(*Query) bool) bool {
	var near []int
	for j := max(0, i-anchorTries); j < min(len(p.r.elements), i+1+anchorTries); j++ {
		if j != i && (j > i || p.r.elements[j].end <= i) && p.anchor(j) != nil {
			near = append(near, j)
		}
	}
	corner := p.r.elements[i].Bounds.Min
	distance := func(j int) int {
		d := p.r.elements[j].Bounds.Min.Sub(corner)
		return d.X*d.X + d.Y*d.Y
	}
	slices.SortStableFunc(near, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	past := func(side string) *Query {
		for _, j := range near {
			if sides[side](corner) > sides[side](p.r.elements[j].Bounds.Min) {
				return p.anchor(j)
			}
		}
		return nil
	}
	below, above, rightOf, leftOf := past("below"), past("above"), past("rightOf"), past("leftOf")
	for _, q := range []Query{
		{Below: below}, {RightOf: rightOf}, {Above: above}, {LeftOf: leftOf},
		{Below: below, Above: above}, {RightOf: rightOf, LeftOf: leftOf},
	} {
		q.ID, q.Text = base.ID, base.Text
		if !yield(&q) {
			return false
		}
	}
	return true
}
