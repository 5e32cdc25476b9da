package source

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// contextBytes is how much of a long line is shown on each side of a span's start.
const contextBytes = 120

// Mask is shown in place of a secret.
const Mask = "***"

var colours = map[Severity]string{Error: "1;31", Warning: "1;33", Hint: "1;36"}

// Print writes d for a terminal: the position and message, the source line
// with carets under the span, and the notes.
func (d *Diagnostic) Print(w io.Writer, colour bool) {
	paint := func(style, text string) string {
		if !colour {
			return text
		}
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	style := colours[d.Severity]
	fmt.Fprintf(w, "%s: %s: %s %s\n", paint("1", printable(d.Span.String())), paint(style, string(d.Severity)),
		printable(d.Message), paint("2", "["+string(d.Code)+"]"))

	if before, marked, after := excerpt(d.Span, d.Hidden); before+marked+after != "" {
		line, _ := d.Span.LineColumn()
		number := strconv.Itoa(line)
		fmt.Fprintf(w, "  %s %s\n", paint("2", number+" |"), before+marked+after)
		fmt.Fprintf(w, "  %s %s%s\n", paint("2", strings.Repeat(" ", len(number))+" |"),
			strings.Repeat(" ", uniseg.StringWidth(before)),
			paint(style, strings.Repeat("^", max(uniseg.StringWidth(marked), 1))))
	}
	for _, note := range d.Notes {
		fmt.Fprintf(w, "  %s: note: %s\n", printable(note.Span.String()), printable(note.Message))
	}
}

// excerpt splits the first line of s around it.
func excerpt(s Span, hidden []Span) (before, marked, after string) {
	text := s.File.Text
	line := s.File.Line(s.File.LineAt(s.Start))
	start := min(max(s.Start, line.Start), line.End)
	from, to := max(line.Start, start-contextBytes), min(line.End, start+contextBytes)
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > start && to < line.End && !utf8.RuneStart(text[to]) {
		to--
	}
	end := min(max(s.End, start), to)
	// A secret is masked whole, so the carets go under all of one that they touch.
	for _, secret := range hidden {
		if secret.Start < start && start < secret.End {
			start = max(secret.Start, from)
		}
		if secret.Start < end && end < secret.End {
			end = min(secret.End, to)
		}
	}
	before, marked, after = shown(s.File.Span(from, start), hidden), shown(s.File.Span(start, end), hidden), shown(s.File.Span(end, to), hidden)
	if from > line.Start {
		before = "…" + before
	}
	if to < line.End {
		after += "…"
	}
	return before, marked, after
}

// shown is the text of s with a mask in place of each hidden part.
func shown(s Span, hidden []Span) string {
	var text strings.Builder
	for _, secret := range hidden {
		if max(secret.Start, s.Start) < min(secret.End, s.End) {
			text.WriteString(s.File.Text[s.Start:max(secret.Start, s.Start)] + Mask)
			s.Start = min(secret.End, s.End)
		}
	}
	return printable(text.String() + s.Text())
}

// printable keeps a file's control characters from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}
