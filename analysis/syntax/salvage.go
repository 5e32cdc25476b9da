package syntax

import (
	"strings"

	"maestro-tools/analysis/source"
)

// No YAML library returns part of a broken document. So we cut it into entries
// by indentation and parse each alone, descending into those that fail.

// maxDescent bounds how often one line is parsed again.
const maxDescent = 12

// line is a line with content.
type line struct {
	source.Span
	indent int // columns before the content; a tab counts as four
	body   source.Span
}

func (l line) isItem() bool { return startsWith(l.body.Text(), "-") }

type salvager struct{ found source.Diagnostics }

// salvage reads what it can of a document that yaml.v3 refused with err.
func salvage(doc *Document, err error) []*Document {
	lines := contentLines(doc)
	documents := []*Document{doc}
	parts := [][]line{lines}
	if at := unmarkedList(lines); at > 0 {
		parts = [][]line{lines[:at], lines[at:]}
		rest := &Document{Span: lines[at].Span.To(doc.Span)}
		doc.Span.End = rest.Span.Start
		documents = append(documents, rest)
	}
	for i, part := range parts {
		var s salvager
		documents[i].Root = s.block(part, 0)
		documents[i].Diagnostics = s.found
	}
	if doc.Root == nil {
		doc.Root = &Node{Kind: Broken, Span: doc.Span.Head()}
	}
	if len(documents) == 1 && len(doc.Diagnostics) == 0 {
		explain(&doc.Diagnostics, doc.Span, err)
	}
	return documents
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
		if text = strings.TrimSpace(text); hasContent(text) && !startsWith(text, "---") {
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

// block joins the entries of one map or list. It is nil if there are none.
func (s *salvager) block(lines []line, depth int) *Node {
	if len(lines) == 0 {
		return nil
	}
	all := entries(lines)
	block := &Node{Kind: Map, Span: lines[0].body.To(lines[len(lines)-1].Span)}
	if lines[0].isItem() || len(all) > 1 && all[1][0].isItem() && depth == 0 {
		block.Kind = List
	}
	for _, entry := range all {
		head, before := entry[0], len(s.found)
		n := s.entry(entry, depth)
		sound := len(s.found) == before
		switch {
		case n.Kind == block.Kind:
			block.Pairs, block.Items = append(block.Pairs, n.Pairs...), append(block.Items, n.Items...)
			block.Damaged = block.Damaged || n.Damaged
			if sound && head.indent != lines[0].indent {
				misaligned(&s.found, entry, lines[0].indent)
			}
			continue
		case sound && len(all) == 1:
			return n
		case sound:
			stray(&s.found, entry, n, block.Kind)
		}
		block.Damaged = true
		if block.Kind == List {
			block.Items = append(block.Items, &Node{Kind: Broken, Span: head.body.To(entry[len(entry)-1].Span)})
		}
	}
	return block
}

// entry reads a head line and the lines under it.
func (s *salvager) entry(lines []line, depth int) *Node {
	n, found, err := parse(spanOf(lines))
	if err == nil {
		s.found = append(s.found, found...)
		return n
	}
	if len(lines) > 1 && depth < maxDescent {
		if n := s.descend(lines, depth); n != nil {
			return n
		}
	}
	explain(&s.found, spanOf(lines), err)
	return &Node{Kind: Broken, Span: lines[0].body.To(lines[len(lines)-1].Span)}
}

// descend reads an entry whose head is a sound `key:` or `- key: value`. It is
// nil if that does not find the fault.
func (s *salvager) descend(lines []line, depth int) *Node {
	head, found, err := parse(lines[0].Span)
	if err != nil {
		return nil
	}
	owner := head
	if head.Kind == List {
		owner = head.Items[0]
	}
	if owner.Kind != Map || owner.Style == Brackets || owner.Pairs[0].Value.Style == Block {
		return nil
	}
	inner := salvager{found}
	pair, rest := &owner.Pairs[0], lines[1:]
	column := pair.Key.Span.Start - lines[0].Start

	under := 0
	for under < len(rest) && (rest[under].indent > column || rest[under].indent == column && rest[under].isItem()) {
		under++
	}
	child, siblings := inner.block(rest[:under], depth+1), inner.block(rest[under:], depth+1)
	switch {
	case child == nil:
	case pair.Value.Kind == Null:
		pair.Value = child
	case child.Kind == Map && len(child.Pairs) > 0:
		overIndented(&inner.found, rest[:under], pair.Key, child.Pairs[0].Key, column)
		owner.Pairs = append(owner.Pairs, child.Pairs...)
	case child.Kind == List && head.Kind == List:
		misaligned(&inner.found, rest[:under], lines[0].indent)
		head.Items = append(head.Items, child.Items...)
	default:
		return nil
	}
	if siblings != nil {
		if rest[under].indent != column {
			misaligned(&inner.found, rest[under:], column)
		} else if len(inner.found) == 0 && siblings.Kind != Map {
			stray(&inner.found, rest[under:], siblings, Map)
		}
		owner.Pairs = append(owner.Pairs, siblings.Pairs...)
		owner.Damaged = siblings.Damaged || siblings.Kind != Map
	}
	if len(inner.found) == 0 {
		return nil
	}
	head.Span.End = lines[len(lines)-1].End
	owner.Span.End = max(owner.Span.End, owner.Pairs[len(owner.Pairs)-1].Value.Span.End)
	s.found = append(s.found, inner.found...)
	return head
}
