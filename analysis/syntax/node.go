// Package syntax reads YAML into a tree that knows where every node starts and
// ends, and that survives syntax errors. It alone imports YAML libraries.
package syntax

import (
	"iter"

	"maestro-tools/analysis/source"
)

// The codes of this package's diagnostics.
const (
	SyntaxError source.Code = "yaml-syntax"
	AliasUsed   source.Code = "yaml-alias"
)

// MaxNesting limits how deep commands, selectors and includes nest.
const MaxNesting = 64

// Document is the part of a file between two `---` lines.
type Document struct {
	Span source.Span
	// Marker is the `---` that opens the document; zero if there is none.
	Marker      source.Span
	Root        *Node
	Diagnostics source.Diagnostics
}

// Kind is a node's type, by the YAML 1.1 rules that Maestro follows.
type Kind uint8

const (
	Null Kind = iota
	String
	Bool
	Int
	Float
	Map
	List
	// Broken stands for text that could not be read. It has been reported.
	Broken
)

// Style is how a node is written.
type Style uint8

const (
	Plain Style = iota // also an indented map or list
	SingleQuoted
	DoubleQuoted
	Block    // a scalar after | or >
	Brackets // a map in { } or a list in [ ]
)

// Node is a scalar, a map or a list.
type Node struct {
	Kind  Kind
	Style Style
	// Damaged marks a map or list that lost entries to a syntax error.
	Damaged bool
	// Span leaves out any anchor or tag. A missing value is an empty span.
	Span  source.Span
	Value string // a scalar's text, with its spelling kept
	// Marks is the anchor or tag before a scalar; zero if it has none.
	Marks source.Span
	Pairs []Pair
	Items []*Node
	// Stray is what a Broken item of a list reads as alone, if that is a map without a `- `.
	Stray *Node
}

// Pair is one entry of a map. Duplicate keys are kept.
type Pair struct{ Key, Value *Node }

// Span runs from the key to the end of the value.
func (p Pair) Span() source.Span { return p.Key.Span.To(p.Value.Span) }

// IsScalar is false for null.
func (n *Node) IsScalar() bool { return String <= n.Kind && n.Kind <= Float }

// Pair returns the last entry with the key, which is the one Maestro reads.
func (n *Node) Pair(key string) (Pair, bool) {
	for i := len(n.Pairs) - 1; i >= 0; i-- {
		if n.Pairs[i].Key.Value == key {
			return n.Pairs[i], true
		}
	}
	return Pair{}, false
}

// All yields n and every node in it, keys too, in source order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, p := range n.Pairs {
		if !p.Key.walk(yield) || !p.Value.walk(yield) {
			return false
		}
	}
	for _, item := range n.Items {
		if !item.walk(yield) {
			return false
		}
	}
	return true
}
