package app

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"maestro-tools/analysis/pattern"
)

// Strength is how well a name accounts for a query.
type Strength uint8

const (
	// Part is the start of an id, which counts only with a template that adds the rest.
	Part Strength = iota
	// Weak may be chance: a key that is spelt like the text, or a template that is mostly hole.
	Weak
	// Likely is a close template, an id before a number or a code, a translation, or a plain word that is not marked as an id.
	Likely
	// Named is an id that is spelt out, but not at a marker.
	Named
	// Sure is an id at its marker, or a text.
	Sure
)

// Hit is a name that a query traces to.
type Hit struct {
	Path string
	Name
	Strength Strength
	// Fill is what the query has beyond the name, or in the place of a template's longest hole.
	Fill string
}

// Best returns the strongest of some hits, and their strength.
func Best(hits []Hit) (best []Hit, strength Strength) {
	// In `${testID}-input`, the caller's `testID` gives the rest.
	for _, template := range hits {
		if template.Strength < Likely || !strings.HasPrefix(template.Value, Hole) {
			continue
		}
		for _, part := range hits {
			if part.Kind == ID && strings.EqualFold(part.Value, template.Fill) {
				best, strength = append(best, part, template), Named
			}
		}
	}
	for _, hit := range hits {
		if hit.Strength > strength {
			best, strength = nil, hit.Strength
		}
		if hit.Strength == strength && strength != Part {
			best = append(best, hit)
		}
	}
	return best, strength
}

// Closest narrows the best hits to the templates that leave least to fill, if they are all templates.
func Closest(best []Hit) []Hit {
	if len(best) == 0 || slices.ContainsFunc(best, func(hit Hit) bool { return hit.Fill == "" }) {
		return best
	}
	least := slices.MinFunc(best, func(a, b Hit) int { return len(a.Fill) - len(b.Fill) })
	return slices.DeleteFunc(slices.Clone(best), func(hit Hit) bool { return len(hit.Fill) > len(least.Fill) })
}

// Matcher finds which of many queries trace to a name, at a cost that hardly
// depends on their number. It is safe for concurrent use.
type Matcher struct {
	queries []Query
	// whole and starts hold the samples by their folded text, and by each start of it that ends before a separator.
	whole, starts map[string][]*sample
	// grams holds the samples by each run of three bytes in them. A template that fits one has such a run.
	grams map[gram][]*sample
	// anchored holds each sample that has holes by the last run of its anchor, which any match must contain.
	anchored  map[gram][]*sample
	hasAnchor [1 << 16]bool
}

type sample struct {
	query        int
	text, folded string
	// anchor is the longest piece between holes.
	anchor  string
	pattern *pattern.Pattern
}

type gram [3]byte

func gramAt(text string, i int) gram { return gram{text[i], text[i+1], text[i+2]} }

func (g gram) hash() uint16 { return uint16(g[0])*961 + uint16(g[1])*31 + uint16(g[2]) }

func longestPiece(template string) (longest string) {
	for piece := range strings.SplitSeq(template, Hole) {
		if len(piece) > len(longest) {
			longest = piece
		}
	}
	return longest
}

// NewMatcher prepares some queries.
func NewMatcher(queries []Query) *Matcher {
	m := &Matcher{queries: queries, whole: map[string][]*sample{}, starts: map[string][]*sample{}, grams: map[gram][]*sample{}, anchored: map[gram][]*sample{}}
	for i, q := range queries {
		if q.Pattern == "" || q.IsSystem() || len(q.Pattern) > maxValue {
			continue
		}
		compiled := pattern.Compile(strings.ReplaceAll(q.own(), Hole, ".*"))
		for _, text := range q.samples() {
			m.add(&sample{query: i, text: text, folded: strings.ToLower(text), pattern: compiled})
		}
	}
	return m
}

func (m *Matcher) add(s *sample) {
	s.anchor = longestPiece(s.folded)
	if s.anchor == s.folded {
		m.whole[s.folded] = append(m.whole[s.folded], s)
	} else if len(s.anchor) >= len(gram{}) {
		g := gramAt(s.anchor, len(s.anchor)-len(gram{}))
		m.anchored[g], m.hasAnchor[g.hash()] = append(m.anchored[g], s), true
	}
	for i := range len(s.folded) - len(gram{}) + 1 {
		g := gramAt(s.folded, i)
		if list := m.grams[g]; len(list) == 0 || list[len(list)-1] != s {
			m.grams[g] = append(list, s)
		}
		if i > 0 && m.queries[s.query].IsID && !isWordByte(s.folded[i]) || s.folded[i] == '_' {
			m.starts[s.folded[:i]] = append(m.starts[s.folded[:i]], s)
		}
	}
}

// Match calls found once for each query that traces to a name, with the query's number.
func (m *Matcher) Match(path string, n Name, found func(query int, hit Hit)) {
	type result struct {
		query    int
		strength Strength
		fill     string
	}
	var results []result
	note := func(s *sample, strength Strength, fill string) {
		if i := slices.IndexFunc(results, func(r result) bool { return r.query == s.query }); i < 0 {
			results = append(results, result{s.query, strength, fill})
		} else if strength > results[i].strength {
			results[i] = result{s.query, strength, fill}
		}
	}
	folded := strings.ToLower(n.Value)
	for _, s := range m.whole[folded] {
		note(s, m.weigh(s, n), "")
	}
	for i := 0; len(m.anchored) > 0 && i+len(gram{}) <= len(folded); i++ {
		if g := gramAt(folded, i); m.hasAnchor[g.hash()] {
			for _, s := range m.anchored[g] {
				if strings.HasSuffix(folded[:i+len(g)], s.anchor) && s.matches(n.Value) {
					note(s, m.weigh(s, n), "")
				}
			}
		}
	}
	if anchor := longestPiece(folded); anchor != folded && len(anchor) >= len(gram{}) {
		for _, s := range m.holding(anchor) {
			if strings.Contains(s.folded, anchor) {
				if strength, fill := m.weighTemplate(s, n, folded); strength != Part {
					note(s, strength, fill)
				}
			}
		}
	} else if n.Kind == ID {
		for _, s := range m.starts[folded] {
			// In `account-card-0` and `token-row-BTC`, what follows the id is data.
			if rest := s.text[min(len(folded), len(s.text)):]; readsAsID(n.Value) && !strings.ContainsFunc(rest, unicode.IsLower) {
				note(s, Likely, rest)
			} else {
				note(s, Part, "")
			}
		}
	}
	for _, r := range results {
		found(r.query, Hit{path, n, r.strength, r.fill})
	}
}

// holding returns a short list with every sample that contains a text.
func (m *Matcher) holding(text string) []*sample {
	fewest := m.grams[gramAt(text, 0)]
	for i := 1; i+len(gram{}) <= len(text) && len(fewest) > 1; i++ {
		if list := m.grams[gramAt(text, i)]; len(list) < len(fewest) {
			fewest = list
		}
	}
	return fewest
}

func (s *sample) matches(value string) bool {
	matched, _ := s.pattern.Match(value)
	return matched
}

// weigh judges a name that the query's pattern matches.
func (m *Matcher) weigh(s *sample, n Name) Strength {
	if !m.queries[s.query].IsID {
		switch {
		case n.Kind == Translation:
			return Likely
		case n.Kind == Text || n.Kind == Literal && readsAsText(n.Value):
			return Sure
		}
		return Weak
	}
	switch {
	case n.Kind == ID:
		return Sure
	case !strings.Contains(n.Value, longestPiece(s.text)) || n.Kind == Translation:
		return Weak
	case readsAsID(n.Value):
		return Named
	}
	// On iOS and the web, a label serves as an id.
	return Likely
}

// weighTemplate returns Part if the template does not fit.
func (m *Matcher) weighTemplate(s *sample, n Name, folded string) (strength Strength, fill string) {
	// `.*5 items.*` has its `%d items`.
	text := s.text
	fills, ok := Fit(folded, s.folded)
	if !ok {
		text = strings.Trim(text, Hole)
		fills, ok = Fit(folded, strings.Trim(s.folded, Hole))
		if !ok {
			return Part, ""
		}
	}
	fill = slices.MaxFunc(fills, func(a, b string) int { return len(a) - len(b) })
	fixed := utf8.RuneCountInString(n.Value) - len(fills)
	share := float64(fixed) / float64(utf8.RuneCountInString(text))
	isClose := false
	if m.queries[s.query].IsID {
		_, sameCase := Fit(n.Value, text)
		isClose = sameCase && (n.Kind == ID && (fixed >= 4 || !strings.ContainsFunc(fill, unicode.IsLetter)) ||
			n.Kind == Literal && fixed >= 4 && share >= 0.33 && readsAsID(n.Value))
	} else {
		isClose = n.Kind != ID && fixed >= 4 && (share >= 0.5 || fixed >= 12) && (n.Kind != Literal || readsAsText(n.Value))
	}
	switch {
	case isClose:
		return Likely, fill
	case fixed >= 4:
		return Weak, fill
	}
	return Part, ""
}

// Fit returns what a text has in the place of each hole of a template.
func Fit(template, text string) (fills []string, ok bool) {
	pieces := strings.Split(template, Hole)
	text, ok = strings.CutPrefix(text, pieces[0])
	if !ok || len(pieces) == 1 {
		return nil, ok && text == ""
	}
	text, ok = strings.CutSuffix(text, pieces[len(pieces)-1])
	if !ok {
		return nil, false
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		var fill string
		fill, text, ok = strings.Cut(text, piece)
		if !ok {
			return nil, false
		}
		fills = append(fills, fill)
	}
	return append(fills, text), true
}
