package syntax

import (
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

// line is a line with content.
type line struct {
	source.Span
	indent int // columns before the content; a tab counts as four
	body   source.Span
}

func (l line) isItem() bool { return startsWith(l.body.Text(), "-") }

// bullet matches the start of a list item, even a mistyped one.
var bullet = lazy.Regexp(`^[-–—*•]\pZ*\pL`)

func (l line) hasBullet() bool { return l.isItem() || bullet().MatchString(l.body.Text()) }

// isRule is true for a line of dashes that was meant as `---`.
func (l line) isRule() bool {
	text := strings.TrimSpace(l.Text())
	return len(text) > 1 && strings.Trim(text, "-–—_ ") == ""
}

func contentLines(doc *Document) []line {
	var lines []line
	file := doc.Span.File
	for n := file.LineAt(doc.Span.Start); n < file.LineCount() && file.Line(n).Start < doc.Span.End; n++ {
		span := file.Line(n)
		text := span.Text()
		if !hasContent(text) || startsWith(text, "---") || startsWith(text, "...") {
			continue
		}
		margin := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
		lines = append(lines, line{span, len(margin) + 3*strings.Count(margin, "\t"), file.Span(span.Start+len(margin), span.End)})
	}
	return lines
}

// unmarkedList finds where a list starts right under a map, or returns 0.
func unmarkedList(lines []line) int {
	if len(lines) == 0 || lines[0].isItem() || !strings.Contains(lines[0].Text(), ":") || lines[0].Start > 0 && followsDocument(lines[0]) {
		return 0
	}
	at := 0
	for _, entry := range entries(lines) {
		if entry[0].isItem() {
			return at
		}
		at += len(entry)
	}
	return 0
}

// followsDocument is true if an earlier document has content.
func followsDocument(l line) bool {
	for text := range strings.Lines(l.File.Text[l.File.Start():l.Start]) {
		text = strings.TrimSpace(text)
		if hasContent(text) && !startsWith(text, "---") {
			return true
		}
	}
	return false
}

// entries cuts lines at each one that is indented no more than the first. The
// list under a key may be level with it.
func entries(lines []line) [][]line {
	var all [][]line
	for start := 0; start < len(lines); {
		head, end := lines[start], start+1
		indent := min(head.indent, lines[0].indent)
		ownsList := !head.isItem() && end < len(lines) && lines[end].indent == indent && endsWithColon(head)
		for end < len(lines) && (lines[end].indent > indent || ownsList && lines[end].indent == indent && lines[end].isItem()) {
			end++
		}
		all, start = append(all, lines[start:end]), end
	}
	return all
}

func endsWithColon(l line) bool {
	text, _, _ := strings.Cut(l.Text(), " #")
	return strings.HasSuffix(strings.TrimRight(text, " \t"), ":")
}

func spanOf(lines []line) source.Span { return lines[0].To(lines[len(lines)-1].Span) }
