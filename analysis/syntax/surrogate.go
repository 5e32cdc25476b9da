package syntax

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"maestro-tools/analysis/lazy"
)

// Maestro reads "\ud83d\ude00" as one emoji, as JSON does, and yaml.v3 refuses
// it. So yaml.v3 is given a private-use character for each half, in text of the
// same length, and the values are put right afterwards.

var surrogateEscape = lazy.Regexp(`\\u[dD]([89a-fA-F][[:xdigit:]]{2})`)

const privateUseShift = 0xE000 - 0xD000

func hideSurrogates(text string) string {
	if !strings.Contains(text, `\u`) {
		return text
	}
	return surrogateEscape().ReplaceAllString(text, `\uE$1`)
}

// restoreSurrogates returns the value of a scalar that was read with its surrogates hidden.
func restoreSurrogates(text string, n *Node) string {
	if written := n.Span.Text(); !strings.Contains(written, `\u`) || !surrogateEscape().MatchString(written) {
		return n.Value
	}
	var units []uint16
	done := 0
	for c := range characters(text, n) {
		units = append(units, utf16.Encode([]rune(n.Value[done:c.valueStart]))...)
		r, _ := utf8.DecodeRuneInString(n.Value[c.valueStart:])
		switch written := text[c.start:c.end]; {
		case surrogateEscape().MatchString(written):
			units = append(units, uint16(r-privateUseShift))
		case r == 'E':
			// This was no escape after all, as in single quotes.
			if len(written) == 1 {
				r = rune(written[0])
			}
			fallthrough
		default:
			units = utf16.AppendRune(units, r)
		}
		done = c.valueEnd
	}
	return string(utf16.Decode(units)) + n.Value[done:]
}
