package script

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"maestro-tools/analysis/js"
	"maestro-tools/analysis/lazy"
)

// Without the flag `u`, a pattern sees an emoji as two surrogates, and libraries find those with
// /[\uD800-\uDBFF][\uDC00-\uDFFF]/. The interpreter's matcher, regexp2, keeps parts of a pattern in
// Go strings, where every surrogate becomes U+FFFD. So it takes the two classes for one, misses
// the emoji, and a library gives wrong Base64.
//
// Each surrogate, and each class that names one, is therefore moved into a negative lookahead,
// which the matcher's optimiser leaves alone. A class also gets some of Unicode's 32
// noncharacters, which no text holds, to tell it from the other classes.

const firstNoncharacter = '\uFDD0'

// Both match any character. Which one follows the lookahead says what it was made from.
const anyForClass, anyForEscape = `[^]`, `[\s\S]`

var (
	namesSurrogate = lazy.Regexp(`(?i)\\ud[89a-f]|[^\x00-\x{FFFF}]`)
	patternPiece   = lazy.Regexp(`(?s)\[(?:[^\]\\]|\\.)*\]|\\u[[:xdigit:]]{4}|\\.`)
	mendedPiece    = lazy.Regexp(`(?s)\(\?:\(\?!\[(\^?)[\x{FDD1}-\x{FDEF}]*\x{FDD0}-\x{FDD0}((?:[^\]\\]|\\.)*)\]\)(\[\^\]|\[\\s\\S\])\)`)
)

// mendPattern takes the source of a regular expression, in UTF-16.
func mendPattern(units []uint16) string {
	var escaped strings.Builder
	afterBackslash := false
	for _, unit := range units {
		switch {
		case !utf16.IsSurrogate(rune(unit)):
			escaped.WriteRune(rune(unit))
		case afterBackslash:
			fmt.Fprintf(&escaped, "u%04X", unit)
		default:
			fmt.Fprintf(&escaped, `\u%04X`, unit)
		}
		afterBackslash = unit == '\\' && !afterBackslash
	}
	return patternPiece().ReplaceAllStringFunc(escaped.String(), func(piece string) string {
		if !namesSurrogate().MatchString(piece) || strings.ContainsRune(piece, firstNoncharacter) {
			return piece
		}
		members, opposite, anything := piece, "^", anyForEscape
		if piece[0] == '[' {
			members, anything = piece[1:len(piece)-1], anyForClass
		}
		if members[0] == '^' {
			members, opposite = members[1:], ""
		}
		return "(?:(?![" + opposite + mark(members) + members + "])" + anything + ")"
	})
}

// unmendPattern is for `source`, which a script may use again with the flag `u`.
func unmendPattern(source string) string {
	return mendedPiece().ReplaceAllStringFunc(source, func(piece string) string {
		parts := mendedPiece().FindStringSubmatch(piece)
		opposite, members, anything := parts[1], parts[2], parts[3]
		if anything == anyForEscape {
			return members
		} else if opposite == "" {
			return "[^" + members + "]"
		}
		return "[" + members + "]"
	})
}

// mark spells a checksum in noncharacters. It ends in a range, so that a `-` after it starts none.
func mark(members string) string {
	var text string
	for bit, sum := rune(1), crc32.ChecksumIEEE([]byte(members)); bit < 32; bit++ {
		if sum>>bit&1 == 1 {
			text += string(firstNoncharacter + bit)
		}
	}
	return fmt.Sprintf("%s%c-%[2]c", text, firstNoncharacter)
}

// mendSource is for `new RegExp`.
func (m *machine) mendSource(call goja.FunctionCall) goja.Value {
	source := call.Argument(0).(goja.String)
	units := make([]uint16, source.Length())
	for i := range units {
		units[i] = source.CharAt(i)
	}
	return m.vm.ToValue(mendPattern(units))
}

// mendLiterals changes the patterns in a tree, and returns those that it changed.
func mendLiterals(tree *ast.Program) []*ast.RegExpLiteral {
	literals := slices.DeleteFunc(js.RegExps(tree), func(literal *ast.RegExpLiteral) bool {
		return strings.Contains(literal.Flags, "u") || !namesSurrogate().MatchString(literal.Pattern)
	})
	for _, literal := range literals {
		literal.Pattern = mendPattern(utf16.Encode([]rune(literal.Pattern)))
	}
	return literals
}

// mendExpression does the same for code that runs from its text.
func mendExpression(code string) string {
	if !strings.Contains(code, "/") || !namesSurrogate().MatchString(code) {
		return code
	}
	tree, err := parser.ParseFile(nil, "", code, 0, noSourceMaps)
	if err != nil {
		return code // running it reports that
	}
	literals := mendLiterals(tree)
	slices.SortFunc(literals, func(a, b *ast.RegExpLiteral) int { return cmp.Compare(b.Idx, a.Idx) })
	for _, literal := range literals {
		code = code[:literal.Idx0()-1] + "/" + literal.Pattern + "/" + literal.Flags + code[literal.Idx1()-1:]
	}
	return code
}
