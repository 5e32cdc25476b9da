package pattern

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// fold is Java's rule for case, which unlike Go's joins the Turkish i's with i.
func fold(c rune) rune { return unicode.ToLower(unicode.ToUpper(c)) }

func equalFold(a, b string) bool {
	for _, c := range a {
		other, size := utf8.DecodeRuneInString(b)
		if size == 0 || c != other && fold(c) != fold(other) {
			return false
		}
		b = b[size:]
	}
	return b == ""
}

// variants lists, under each folded character, the others that fold to it.
var variants = sync.OnceValue(func() map[rune][]rune {
	all := map[rune][]rune{}
	for _, r := range unicode.CaseRanges {
		for c := rune(r.Lo); c <= rune(r.Hi); c++ {
			all[fold(c)] = append(all[fold(c)], c)
		}
	}
	return all
})

// char is what one character matches under the present flags.
func (t *translator) char(c rune) set {
	if !t.has(ignoreCase) || !t.has(unicodeCase) {
		return t.between(c, c)
	}
	s := set{{c, c}, {fold(c), fold(c)}}
	for _, other := range variants()[fold(c)] {
		s = append(s, span{other, other})
	}
	return s.or(nil)
}

// between is what a range matches under the present flags.
func (t *translator) between(low, high rune) set {
	s := set{{low, high}}
	if !t.has(ignoreCase) {
		return s
	}
	for _, r := range unicode.CaseRanges {
		if r.Lo > unicode.MaxASCII && !t.has(unicodeCase) {
			break
		}
		for c := rune(r.Lo); c <= rune(r.Hi); c++ {
			t.size++
			if upper, lower := unicode.ToUpper(c), fold(c); low <= upper && upper <= high || low <= lower && lower <= high {
				s = append(s, span{c, c})
			}
		}
	}
	return s.or(nil)
}
