package pattern

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// assertion reads an escape that cannot stand in a class. The backslash has been read.
func (t *translator) assertion(start int) (piece, bool) {
	c := t.raw(0)
	if c == end || !strings.ContainsRune("AGzZbBRXk123456789", c) {
		return piece{}, false
	}
	t.at++
	switch c {
	case 'A', 'G':
		return t.syntax(`\A`), true
	case 'z':
		return t.syntax(`\z`), true
	case 'Z':
		return t.syntax(t.lineEnd(false)), true
	case 'b', 'B':
		if c == 'b' && t.peek() == '{' && t.raw(1) == 'g' && t.raw(2) == '}' {
			t.refuse(start, "`\\b{g}` is not supported")
		}
		return t.syntax(boundary(c == 'b')), true
	case 'R':
		if strings.ContainsRune("?*+{", t.peek()) {
			// Java never splits a repeated line end to make the rest match.
			return t.syntax(`(?>\r\n|` + verticalSpace.String() + `)`), true
		}
		return t.syntax(`(?:\r\n|` + verticalSpace.String() + `)`), true
	case 'X':
		return t.syntax(grapheme), true
	}
	group := int(c - '0')
	if c == 'k' {
		if !t.accept('<') {
			t.fail(start, "`\\k` needs a group's name, as in `\\k<name>`")
		}
		name := t.groupName(start)
		group = t.names[name]
		if group == 0 {
			t.fail(start, "no earlier group is named `%s`", name)
		}
	}
	for c != 'k' && isDigit(t.peek()) && group*10+int(t.peek()-'0') <= t.groups {
		group = group*10 + int(t.next()-'0')
	}
	t.live, t.referenced = true, max(t.referenced, group)
	if t.has(ignoreCase) {
		return piece{regex: fmt.Sprintf(`(?i:\k<%d>)`, group), unbounded: true}, true
	}
	return piece{regex: fmt.Sprintf(`\k<%d>`, group), unbounded: true}, true
}

// grapheme covers line ends, flags, marks, skin tones and joined emoji.
const grapheme = `(?>\r\n|\p{Cc}|(?:[\x{1F1E6}-\x{1F1FF}]{2}|(?s:.))(?:[\p{M}\x{1F3FB}-\x{1F3FF}]|\u200D\p{So}?)*)`

// boundary is Java 17's `\b`, which knows the letters of every script although `\w` does not.
func boundary(wanted bool) string {
	const (
		before = `(?<=_|[\p{L}\p{Nd}]\p{Mn}*)`
		after  = `(?:(?=[\p{L}\p{Nd}_])|(?<=[\p{L}\p{Nd}]\p{Mn}*)(?=\p{Mn}))`
		edge   = before + `(?!` + after + `)|(?!` + before + `)` + after
	)
	if wanted {
		return `(?=` + edge + `)`
	}
	return `(?!` + edge + `)`
}

// notInCRLF keeps an anchor from splitting a Windows line end.
func (t *translator) notInCRLF() string {
	if t.has(unixLines) {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) lineStart() string {
	if !t.has(multiline) {
		return `\A`
	}
	return `(?<!` + t.lineEnds().not().String() + `)(?!\z)` + t.notInCRLF()
}

func (t *translator) lineEnd(anyLine bool) string {
	ends := t.lineEnds().String()
	switch {
	case anyLine:
		return `(?=` + ends + `|\z)` + t.notInCRLF()
	case t.has(unixLines):
		return `(?=\n?\z)`
	}
	return `(?=(?:\r\n|` + ends + `)?\z)` + t.notInCRLF()
}

// escape reads what follows a backslash: a character, or else end and a class.
func (t *translator) escape(start int) (rune, set) {
	c := t.nextRaw()
	if i := strings.IndexRune("aefnrt", c); i >= 0 {
		return rune("\a\x1b\f\n\r\t"[i]), nil
	}
	switch c {
	case end:
		t.fail(start, "the pattern ends in a lone `\\`")
	case 'd', 's', 'w', 'h', 'v', 'p':
		return end, t.shorthand(start, c)
	case 'D', 'S', 'W', 'H', 'V', 'P':
		return end, t.shorthand(start, unicode.ToLower(c)).not()
	case 'c':
		if t.raw(0) == end {
			t.fail(start, "`\\c` needs a letter")
		}
		return max(t.next(), 0) ^ 64, nil
	case '0':
		value := t.digit(start, 8)
		for n := 1; n < 3 && value < 040 && '0' <= t.peek() && t.peek() <= '7'; n++ {
			value = value*8 + t.digit(start, 8)
		}
		return value, nil
	case 'x':
		return t.codePoint(start), nil
	case 'u':
		return t.utf16(start), nil
	case 'N':
		if t.peek() == '{' {
			t.refuse(start, "`\\N{...}` is not supported; write the character itself")
		}
	}
	if isLetter(c) || isDigit(c) {
		t.fail(start, "`\\%c` is not an escape that Java allows here", c)
	}
	return c, nil
}

func (t *translator) codePoint(start int) rune {
	if !t.accept('{') {
		return t.hex(start, 2)
	}
	value := t.digit(start, 16)
	for !t.accept('}') {
		value = value*16 + t.digit(start, 16)
		if value > unicode.MaxRune {
			t.fail(start, "the character code is too large")
		}
	}
	return value
}

func (t *translator) utf16(start int) rune {
	first := t.hex(start, 4)
	mark := t.at
	if 0xD800 <= first && first < 0xDC00 && t.accept('\\') && t.accept('u') {
		if pair := utf16.DecodeRune(first, t.hex(start, 4)); pair != unicode.ReplacementChar {
			return pair
		}
	}
	t.at, t.live = mark, t.live || utf16.IsSurrogate(first)
	return first
}

func (t *translator) hex(start, digits int) (value rune) {
	for range digits {
		value = value*16 + t.digit(start, 16)
	}
	return value
}

func (t *translator) digit(start, base int) rune {
	value := strings.IndexRune("0123456789abcdef"[:base], unicode.ToLower(t.next()))
	if value < 0 {
		t.fail(start, "the character code lacks a digit")
	}
	return rune(value)
}
