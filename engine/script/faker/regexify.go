package faker

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// openRepeats is how often `*`, `+` and `{n,}` may repeat beyond their least.
const openRepeats = 10

// regexify gives a text that the pattern matches. It checks the result, since
// an anchor or a word boundary in the middle of a pattern may rule it out.
func regexify(pattern string) string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	require(err == nil, "the pattern %q is not supported here: %v", pattern, err)
	whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
	var text strings.Builder
	spell(&text, tree)
	require(err == nil && whole.MatchString(text.String()), "the pattern %q is not supported here", pattern)
	return text.String()
}

func spell(text *strings.Builder, part *syntax.Regexp) {
	count(text.Len())
	least, most := 1, 1
	switch part.Op {
	case syntax.OpLiteral:
		text.WriteString(string(part.Rune))
	case syntax.OpCharClass:
		text.WriteRune(member(part.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteString(fill("?", '?', lowercase+uppercase+decimal))
	case syntax.OpAlternate:
		spell(text, oneOf(part.Sub...))
		return
	case syntax.OpQuest:
		least = 0
	case syntax.OpStar:
		least, most = 0, -1
	case syntax.OpPlus:
		most = -1
	case syntax.OpRepeat:
		least, most = part.Min, part.Max
	}
	if most < 0 {
		most = least + openRepeats
	}
	for range between(least, most+1) {
		for _, inner := range part.Sub {
			spell(text, inner)
		}
	}
}

// member picks from a class, given as the ends of its ranges. It prefers
// printable ASCII, so that `[^a]` gives something that can be typed.
func member(ends []rune) rune {
	require(len(ends) > 0, "a class in the pattern holds no character")
	var printable []rune
	for i := 0; i < len(ends); i += 2 {
		for c := max(ends[i], ' '); c <= min(ends[i+1], '~'); c++ {
			printable = append(printable, c)
		}
	}
	if len(printable) > 0 {
		return oneOf(printable...)
	}
	i := 2 * between(0, len(ends)/2)
	return rune(between(int(ends[i]), int(ends[i+1])+1))
}
