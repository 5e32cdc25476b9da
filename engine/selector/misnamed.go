package selector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"maestro-tools/analysis/pattern"
	"maestro-tools/analysis/spelling"
)

// misnamed explains the visible elements whose text or id is close to q's.
func (r *resolver) misnamed(q *Query) (misses []miss) {
	for _, e := range r.elements {
		if e.absent || r.named(q, e.Node) {
			continue
		}
		textFits := q.Text == nil || r.hasText(e.Node, *q.Text)
		idFits := q.ID == nil || r.hasID(e.Node, *q.ID)
		m := miss{rank: noise}
		if idFits {
			m = r.closest(*q.Text, "text", shownTexts(e.Node), "id", ownIDs(r.screen, e.Node), q.ID != nil)
		} else if textFits {
			m = r.closest(*q.ID, "id", ownIDs(r.screen, e.Node), "text", shownTexts(e.Node), q.Text != nil)
		}
		m.node = e.Node
		if m.rank != noise {
			misses = append(misses, m)
		}
	}
	// Of two elements that hold the sought words, the one with less else is the likelier.
	slices.SortStableFunc(misses, func(a, b miss) int {
		return cmp.Compare(len(cmp.Or(shownTexts(a.node)...)), len(cmp.Or(shownTexts(b.node)...)))
	})
	return misses
}

// closest compares what was sought in one field with an element's values there and in the other field.
func (r *resolver) closest(sought, field string, values []string, other string, otherValues []string, otherFits bool) miss {
	best := miss{rank: noise}
	for _, value := range values {
		if field == "id" && !strings.Contains(sought, "/") {
			value = shortID(value)
		}
		m := r.compare(sought, field, oneLine(value))
		if m.rank == noise && otherFits {
			m = suggestion(halfNamed, "has the right "+other+" but another "+field, field, pattern.Readable(oneLine(value)))
		}
		if m.rank < best.rank {
			best = m
		}
	}
	if best.rank > otherField && !otherFits && slices.ContainsFunc(otherValues, func(value string) bool {
		return r.match(sought, value) || other == "id" && r.match(sought, shortID(value))
	}) {
		return miss{rank: otherField, reason: fmt.Sprintf("has that as its %s; try `%[1]s: %s`", other, scalar(sought)), field: other, value: sought}
	}
	return best
}

func (r *resolver) compare(sought, field, value string) miss {
	fix := func(kind rank, reason string) miss { return suggestion(kind, reason, field, pattern.Readable(value)) }
	literal, plain := r.pattern(sought).Literal()
	if !plain {
		literal = sought
	}
	wanted, actual := strings.ToLower(literal), strings.ToLower(value)
	around := ".*" + sought + ".*"
	if strings.Contains(sought, "|") {
		around = ".*(" + sought + ").*"
	}
	switch {
	case wanted == "":
	case wanted == actual:
		same := fix(sameButForm, "has that "+field+", but the selector is read as a pattern")
		same.reworded = false
		return same
	case letters(wanted) != "" && letters(wanted) == letters(actual) && (plain || !strings.Contains(sought, ".*")):
		return fix(sameButForm, "differs in spaces or punctuation")
	case strings.Contains(actual, wanted):
		return suggestion(partial, "matches only part of the "+field, field, ".*"+pattern.Quote(literal)+".*")
	case !plain && r.match(around, value):
		return suggestion(partial, "matches only part of the "+field, field, strings.ReplaceAll(around, ".*.*", ".*"))
	case isSlip(wanted, actual):
		return fix(typo, "has a similar "+field)
	case plain && 2*len(actual) >= len(wanted) && strings.Contains(wanted, actual):
		return fix(typo, "has only part of that "+field)
	case resembles(sought, value):
		return fix(alike, "has most of those words")
	}
	return miss{rank: noise}
}

const advice = "; try `"

func suggestion(kind rank, reason, field, value string) miss {
	return miss{rank: kind, reason: reason + advice + value + "`", field: field, value: value, reworded: true}
}

func isSlip(wanted, actual string) bool {
	_, near := spelling.Closest(wanted, []string{actual})
	return near
}

func letters(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.In(c, unicode.L, unicode.N, unicode.M) {
			return c
		}
		return -1
	}, text)
}
