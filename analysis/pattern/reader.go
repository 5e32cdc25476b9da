package pattern

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const end = -1

// flags are Java's inline flags, one bit for each of flagLetters.
type flags uint8

const flagLetters = "imsudxUc"

const (
	ignoreCase flags = 1 << iota
	multiline
	dotAll
	unicodeCase
	unixLines
	comments
	unicodeClasses
)

// reader steps through a pattern's characters.
type reader struct {
	chars   []rune
	offsets []int // of each character in the source, and of the end
	at      int
	flags   flags
}

// newReader turns `\Q...\E` into escapes first, as Java does, so that quoting works anywhere.
func newReader(source string) reader {
	r := reader{flags: ignoreCase | unicodeCase | multiline | dotAll}
	quoted, escaped := false, false
	for i := 0; i < len(source); {
		c, size := utf8.DecodeRuneInString(source[i:])
		spelt := string(c)
		switch {
		case quoted && strings.HasPrefix(source[i:], `\E`), !quoted && !escaped && strings.HasPrefix(source[i:], `\Q`):
			quoted, spelt, size = !quoted, "", 2
		case !quoted:
			escaped = !escaped && c == '\\'
		case isDigit(c):
			if strings.HasSuffix(source[:i], `\Q`) {
				spelt = `\x3` + spelt
			}
		case c < utf8.RuneSelf && !isLetter(c):
			spelt = `\` + spelt
		}
		for _, c := range spelt {
			r.chars, r.offsets = append(r.chars, c), append(r.offsets, i)
		}
		i += size
	}
	r.offsets = append(r.offsets, len(source))
	return r
}

func (r *reader) has(f flags) bool { return r.flags&f != 0 }

// raw looks ahead without skipping anything.
func (r *reader) raw(ahead int) rune {
	if r.at+ahead >= len(r.chars) {
		return end
	}
	return r.chars[r.at+ahead]
}

// peek skips the blanks and comments that `(?x)` allows.
func (r *reader) peek() rune {
	for r.has(comments) {
		if c := r.raw(0); c == '#' {
			for ends := r.lineEnds(); r.raw(0) != end && !ends.has(r.raw(0)); {
				r.at++
			}
		} else if asciiSpace.has(c) {
			r.at++
		} else {
			break
		}
	}
	return r.raw(0)
}

func (r *reader) lineEnds() set {
	if r.has(unixLines) {
		return spans("\n\n")
	}
	return spans("\n\n\r\r\u0085\u0085\u2028\u2029")
}

func (r *reader) next() rune {
	r.peek()
	return r.nextRaw()
}

func (r *reader) nextRaw() rune {
	c := r.raw(0)
	if c != end {
		r.at++
	}
	return c
}

func (r *reader) accept(c rune) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

// fail and refuse unwind to translate.
func (r *reader) fail(at int, format string, args ...any) {
	panic(&SyntaxError{Offset: r.offsets[at], Message: fmt.Sprintf(format, args...)})
}

func (r *reader) refuse(at int, format string, args ...any) {
	panic(&SyntaxError{Offset: r.offsets[at], Message: fmt.Sprintf(format, args...), Unsupported: true})
}

func isDigit(c rune) bool  { return '0' <= c && c <= '9' }
func isLetter(c rune) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
