package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// set is characters, as ordered ranges that do not touch.
type set []span

type span struct{ low, high rune }

// spans reads pairs of characters as ranges: "09az".
func spans(pairs string) (s set) {
	for pair := range slices.Chunk([]rune(pairs), 2) {
		s = append(s, span{pair[0], pair[1]})
	}
	return s.or(nil)
}

func tables(list ...*unicode.RangeTable) (s set) {
	add := func(low, high, stride rune) {
		if stride == 1 {
			s = append(s, span{low, high})
			return
		}
		for c := low; c <= high; c += stride {
			s = append(s, span{c, c})
		}
	}
	for _, table := range list {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return s.or(nil)
}

func (s set) has(c rune) bool {
	return slices.ContainsFunc(s, func(r span) bool { return r.low <= c && c <= r.high })
}

// or also puts its operands in order.
func (s set) or(other set) (union set) {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	for _, r := range all {
		if last := len(union) - 1; last >= 0 && r.low <= union[last].high+1 {
			union[last].high = max(union[last].high, r.high)
		} else {
			union = append(union, r)
		}
	}
	return union
}

func (s set) not() (rest set) {
	from := rune(0)
	for _, r := range s {
		if from < r.low {
			rest = append(rest, span{from, r.low - 1})
		}
		from = r.high + 1
	}
	if from <= unicode.MaxRune {
		rest = append(rest, span{from, unicode.MaxRune})
	}
	return rest
}

func (s set) and(other set) set { return s.not().or(other.not()).not() }

// String is the set as a class in regexp2's syntax.
func (s set) String() string {
	if len(s) == 0 {
		return `(?!)`
	}
	var b strings.Builder
	write := func(c rune) {
		if isLetter(c) || isDigit(c) || c > unicode.MaxASCII && unicode.IsGraphic(c) {
			b.WriteRune(c)
		} else {
			fmt.Fprintf(&b, `\x{%X}`, c)
		}
	}
	for _, r := range s {
		write(r.low)
		if r.high > r.low {
			b.WriteByte('-')
			write(r.high)
		}
	}
	return "[" + b.String() + "]"
}
