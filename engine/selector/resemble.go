package selector

import (
	"slices"
	"strings"
	"unicode"

	"maestro-tools/analysis/lazy"
)

// patternSyntax is an escape that stands for no one character, a class, a count or a group's flags.
var patternSyntax = lazy.Regexp(`\\[pP]\{[^}]*\}|\\[a-zA-Z]|\\.|\[[^\]]*\]|\{\d*,?\d*\}|\(\?[a-zA-Z-]*[:)]?`)

// longestResemblance bounds the words of one comparison.
const longestResemblance = 60

// resembles is true if a text has most of the words that a pattern spells out,
// in their order. Each alternative of the pattern is tried by itself.
func resembles(pattern, text string) bool {
	found := words(text)
	if len(found) > longestResemblance {
		return false
	}
	return slices.ContainsFunc(strings.Split(patternSyntax().ReplaceAllString(pattern, " "), "|"), func(alternative string) bool {
		sought, rest, shared, all := words(alternative), found, 0, 0
		for _, word := range sought {
			all += len(word)
			if at := slices.IndexFunc(rest, func(other string) bool { return other == word || isSlip(word, other) }); at >= 0 {
				shared, rest = shared+len(word), rest[at+1:]
			}
		}
		return shared >= 3 && 5*shared >= 3*all
	})
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.In(c, unicode.L, unicode.N, unicode.M) })
}
