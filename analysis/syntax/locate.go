package syntax

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"maestro-tools/analysis/source"
)

// Folding and indentation change only a scalar's blanks. So the other
// characters of its value pair off, in order, with those of its source.

// Locator returns a function that finds the bytes Value[start:end] of a scalar
// in the source, whatever its quoting, escapes and folding.
func (n *Node) Locator() func(start, end int) source.Span {
	file, first := n.Span.File, contentStart(n.Span.File.Text, n)
	if strings.HasPrefix(file.Text[first:max(first, n.Span.End)], n.Value) && !strings.ContainsAny(n.Value, `\'`) {
		return func(start, end int) source.Span { return file.Span(first+start, first+end) }
	}
	starts, ends := make([]int, len(n.Value)+1), make([]int, len(n.Value)+1)
	done, last := 0, min(first, n.Span.End)
	ends[0] = last
	fill := func(to, start, end int) {
		for ; done < to; done++ {
			starts[done], ends[done+1] = start, end
		}
	}
	for c := range characters(file.Text, n) {
		fill(c.valueStart, last, c.start)
		fill(c.valueEnd, c.start, c.end)
		last = c.end
	}
	fill(len(n.Value), last, last)
	starts[len(n.Value)] = last
	return func(start, end int) source.Span { return file.Span(starts[start], max(starts[start], ends[end])) }
}

// Content is a scalar's span without its quotes.
func (n *Node) Content() source.Span {
	if n.Style == SingleQuoted || n.Style == DoubleQuoted {
		return n.Span.File.Span(n.Span.Start+1, n.Span.End-1)
	}
	return n.Span
}

func scalarEnd(text string, n *Node) int {
	start := n.Span.Start
	if n.Style == Plain && strings.HasPrefix(text[start:], n.Value) {
		return start + len(n.Value)
	}
	end := start + 1
	for c := range characters(text, n) {
		end = c.end
	}
	if n.Style == SingleQuoted || n.Style == DoubleQuoted {
		return end + strings.IndexByte(text[end:], text[start]) + 1
	}
	return end
}

func contentStart(text string, n *Node) int {
	switch n.Style {
	case SingleQuoted, DoubleQuoted:
		return n.Span.Start + 1
	case Block:
		return lineEnd(text, n.Span.Start)
	}
	return n.Span.Start
}

// character is where one non-blank character lies in the value and in the source.
type character struct{ valueStart, valueEnd, start, end int }

func characters(text string, n *Node) iter.Seq[character] {
	return func(yield func(character) bool) {
		at := contentStart(text, n)
		for i, r := range n.Value {
			for blank := !isBlank(r); blank && at < len(text); {
				var size int
				size, blank = written(text[at:], n.Style)
				if r > 0xFFFF && strings.HasPrefix(text[at:], `\u`) {
					size *= 2 // a surrogate pair
				}
				if !blank && !yield(character{i, i + utf8.RuneLen(r), at, at + size}) {
					return
				}
				at += size
			}
		}
	}
}

var escapeDigits = map[rune]int{'x': 2, 'u': 4, 'U': 8}

// written measures the character or escape that text starts with.
func written(text string, style Style) (size int, blank bool) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case style == SingleQuoted && r == '\'':
		return 2, false
	case style != DoubleQuoted || r != '\\':
		return size, isBlank(r)
	}
	r, size = utf8.DecodeRuneInString(text[1:])
	if digits := escapeDigits[r]; digits > 0 {
		code, _ := strconv.ParseInt(text[2:2+digits], 16, 32)
		return 2 + digits, isBlank(rune(code))
	}
	return 1 + size, isBlank(r) || strings.ContainsRune("tnrNLP", r)
}
