package flow

import (
	"strings"

	"maestro-tools/analysis/syntax"
)

// listOf reads a list.
func listOf[T any](item codec[T]) codec[[]T] {
	shape := &Shape{Kind: List, Elem: item.shape}
	return codec[[]T]{shape, func(d *decoder, n *syntax.Node) (items []T) {
		if n.Kind != syntax.List {
			if report := d.wrongType(n, "a list"); n.IsScalar() && n.Style != syntax.Block {
				items := []string{n.Replace(n.Value)}
				if item.shape.Role == Tag {
					items = nil
					for tag := range strings.SplitSeq(n.Value, ",") {
						items = append(items, syntax.Scalar(strings.TrimSpace(tag)))
					}
				}
				report.Offer("Make it a list", n.Span.Replace("["+strings.Join(items, ", ")+"]"))
			}
		}
		items = make([]T, 0, len(n.Items)) // an empty list is not an absent one
		for _, node := range n.Items {
			items = append(items, decode(d, item, nil, node))
		}
		return items
	}}
}

// oneOrMore reads a list, or a lone item in its place.
func oneOrMore[T any](item codec[T]) codec[[]T] {
	list := listOf(item)
	list.shape.Single = true
	return codec[[]T]{list.shape, func(d *decoder, n *syntax.Node) []T {
		if n.IsScalar() {
			stringsOnly.check(d, d.slot.Key, n)
			return []T{decode(d, item, d.slot.Key, n)}
		}
		return list.read(d, n)
	}}
}

// Entry is one key of a map whose keys the author chooses.
type Entry[T any] struct {
	Name  Literal[string]
	Value T
}

// mapOf reads entries in order; of a repeated key only the last stays.
func mapOf[T any](value codec[T], usualKeys ...string) codec[[]Entry[T]] {
	shape := &Shape{Kind: Map, Elem: value.shape, Keys: usualKeys}
	return codec[[]Entry[T]]{shape, func(d *decoder, n *syntax.Node) []Entry[T] {
		if n.Kind != syntax.Map {
			report := d.wrongType(n, "a map of `name: value` lines")
			if n.Kind == syntax.List {
				report.Message += "; remove the `- ` before each"
			} else if n.Kind == syntax.Null {
				report.Message += "; indent them under it, or remove it"
			}
		}
		entries, index := []Entry[T]{}, map[string]int{}
		for _, pair := range d.pairs(n, func(key string) string { return key }) {
			entry := Entry[T]{Literal[string]{pair.Key.Span, pair.Key.Value}, decode(d, value, pair.Key, pair.Value)}
			if i, repeated := index[entry.Name.Value]; repeated {
				entries[i] = entry
			} else {
				index[entry.Name.Value], entries = len(entries), append(entries, entry)
			}
		}
		return entries
	}}
}
