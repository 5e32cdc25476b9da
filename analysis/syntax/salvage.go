package syntax

import (
	"slices"

	"maestro-tools/analysis/source"
)

// No YAML library returns part of a broken document. So we cut it into entries
// by indentation and parse each alone, descending into those that fail.

// maxDescent bounds how often one line is parsed again.
const maxDescent = 12

type salvager struct{ found source.Diagnostics }

// salvage reads what it can of a document that yaml.v3 refused with err.
func salvage(doc *Document, err error) []*Document {
	lines := contentLines(doc)
	documents := []*Document{doc}
	parts := [][]line{lines}
	if at := unmarkedList(lines); at > 0 {
		parts = [][]line{lines[:at], lines[at:]}
		rest := &Document{Span: lines[at].Span.To(doc.Span)}
		if at > 1 && lines[at-1].isRule() {
			parts[0], rest.Marker = lines[:at-1], lines[at-1].Span
			rest.Span.Start = rest.Marker.Start
			rest.Diagnostics.Add(source.Error, SyntaxError, rest.Marker, "the separator is exactly `---`, at the start of its line").
				Fix("Write `---`", rest.Marker.Replace("---"))
		}
		doc.Span.End = rest.Span.Start
		documents = append(documents, rest)
	}
	for i, part := range parts {
		var s salvager
		documents[i].Root = s.block(part, 0)
		documents[i].Diagnostics = append(documents[i].Diagnostics, s.found...)
	}
	if doc.Root == nil {
		doc.Root = &Node{Kind: Broken, Span: doc.Span.Head()}
	}
	if len(documents) == 1 && len(doc.Diagnostics) == 0 {
		explain(&doc.Diagnostics, doc.Span, err)
	}
	return documents
}

// block joins the entries of one map or list. It is nil if there are none.
func (s *salvager) block(lines []line, depth int) *Node {
	if len(lines) == 0 {
		return nil
	}
	all := entries(lines)
	block := &Node{Kind: Map, Span: lines[0].body.To(lines[len(lines)-1].Span)}
	if lines[0].hasBullet() || depth == 0 && slices.ContainsFunc(all[:min(len(all), 5)], func(entry []line) bool { return entry[0].isItem() }) {
		block.Kind = List
	}
	for _, entry := range all {
		head, before := entry[0], len(s.found)
		if len(s.found) > source.MaxDiagnostics || foreign(&s.found, head, block.Kind) {
			block.Damaged = true
			continue
		}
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
			item := &Node{Kind: Broken, Span: head.body.To(entry[len(entry)-1].Span)}
			if sound && n.Kind == Map && n.Style == Plain {
				item.Stray = n
			}
			block.Items = append(block.Items, item)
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

// descend reads an entry whose head is a sound `key:`, `- key: value` or
// `- name`. It is nil if that does not find the fault.
func (s *salvager) descend(lines []line, depth int) *Node {
	head, found, err := parse(lines[0].Span)
	if err != nil {
		return nil
	}
	owner := head
	if head.Kind == List {
		owner = head.Items[0]
	}
	if head.Kind == List && owner.IsScalar() && owner.Style != Block && lines[1].isItem() {
		// Nothing can stand under a bare name, so these are its neighbours.
		s.found = append(s.found, found...)
		misaligned(&s.found, lines[1:], lines[0].indent)
		head.Items = append(head.Items, s.block(lines[1:], depth+1).Items...)
		head.Span.End = lines[len(lines)-1].End
		return head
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
	if siblings != nil && siblings.Kind == List && head.Kind == List {
		misaligned(&inner.found, rest[under:], lines[0].indent)
		head.Items = append(head.Items, siblings.Items...)
	} else if siblings != nil {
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
