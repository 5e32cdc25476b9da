package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"maestro-tools/engine/event"
)

// harmless spells out the characters that would steer a terminal, reorder the
// text around them or be illegal in XML. It keeps line breaks and tabs.
func harmless(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, reordering, unicode.Noncharacter_Code_Point) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// reordering holds the bidirectional embeddings, overrides and isolates.
var reordering = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x202a, Hi: 0x202e, Stride: 1}, {Lo: 0x2066, Hi: 0x2069, Stride: 1}}}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", " ")

// oneLine is harmless text that cannot start a line of its own.
func oneLine(text string) string { return lineBreaks.Replace(harmless(text)) }

// indent puts a margin before every line of a text, and ends the last.
func indent(margin, text string) string {
	return margin + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin) + "\n"
}

// place is `path:line:column`, or as much of it as is known.
func place(p event.Position) string {
	if p.Line == 0 {
		return oneLine(p.File)
	}
	return fmt.Sprintf("%s:%d:%d", oneLine(p.File), p.Line, max(p.Column, 1))
}

// located puts a message after its position, unless it starts with that already.
func located(p event.Position, message string) string {
	at, message := place(p), harmless(message)
	if at == "" || strings.HasPrefix(message, at+":") {
		return message
	}
	return at + ": " + message
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%d h %d min", d/time.Hour, d%time.Hour/time.Minute)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func deviceName(d *event.Device) string {
	if d == nil {
		return ""
	}
	return oneLine(cmp.Or(d.Name, d.ID, d.Platform))
}

// element names a near miss as a person would look for it.
func element(miss event.NearMiss) string {
	return miss.Element(func(text string) string {
		const maxColumns = 120
		return `"` + clip(oneLine(text), maxColumns) + `"`
	})
}

// sourceLine is a line of a flow file, with its number.
type sourceLine struct {
	Number int
	Text   string
}

func (s *Step) sourceLines() (lines []sourceLine) {
	for line := range strings.Lines(harmless(s.Source)) {
		lines = append(lines, sourceLine{s.Line + len(lines), strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// palette is true if text may be coloured.
type palette bool

// These are the terminal's graphic renditions.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (p palette) paint(rendition, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + rendition + "m" + text + "\x1b[0m"
}

var looks = [...]struct{ rendition, sign, word string }{
	failed: {red, "✗", "FAIL"}, flaky: {yellow, "↻", "flaky"}, warned: {yellow, "!", "warn"},
	skipped: {faint, "-", "skip"}, passed: {green, "✓", "ok"},
}

// mark is a coloured sign or, with no colour to carry the meaning, a word.
func (p palette) mark(v verdict) string {
	if p {
		return p.paint(looks[v].rendition, looks[v].sign)
	}
	return fmt.Sprintf("%-5s", looks[v].word)
}

func verdictOf(status event.Status) verdict {
	switch status {
	case event.Passed:
		return passed
	case event.Warned:
		return warned
	case event.Skipped:
		return skipped
	}
	return failed
}

func (p palette) log(l Log) string {
	switch l.Level {
	case event.Warning:
		return p.paint(yellow, "warning: ") + located(l.Position, l.Message)
	case event.Error:
		return p.paint(red, "error: ") + located(l.Position, l.Message)
	}
	return p.paint(faint, "log: ") + harmless(l.Message)
}
