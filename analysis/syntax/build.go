package syntax

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"maestro-tools/analysis/source"
)

// maxDepth leaves room for MaxNesting blocks, each of which takes three YAML
// levels, around as many selectors.
const maxDepth = 5*MaxNesting + 8

// builder turns yaml.v3's tree, which has starts as lines and columns and no
// ends, into ours.
type builder struct {
	lines source.Span
	found source.Diagnostics

	// Nodes come in source order, so one cursor finds them all in one pass.
	line, column, offset int
}

func (b *builder) text() string { return b.lines.File.Text[:b.lines.End] }

// seek counts as yaml.v3 does: in characters, with three more line breaks than an editor knows.
func (b *builder) seek(line, column int) int {
	text := b.text()
	for b.offset < len(text) && (b.line < line || b.line == line && b.column < column) {
		r, size := utf8.DecodeRuneInString(text[b.offset:])
		b.offset += size
		b.column++
		if isBreak(r) && !(r == '\r' && strings.HasPrefix(text[b.offset:], "\n")) {
			b.line, b.column = b.line+1, 1
		}
	}
	return b.offset
}

func (b *builder) node(y *yaml.Node, depth int) *Node {
	start := b.seek(y.Line, y.Column)
	n := &Node{Span: b.lines.File.Span(start, start)}
	switch {
	case depth > maxDepth:
		n.Kind = Broken
		tooDeep(&b.found, n.Span)
	case y.Kind == yaml.AliasNode:
		n.Kind, n.Span.End = Broken, start+len("*")+len(y.Value)
		aliasUsed(&b.found, n.Span)
	case y.Kind == yaml.ScalarNode:
		b.scalar(n, y)
	default:
		b.collection(n, y, depth)
	}
	return n
}

func (b *builder) scalar(n *Node, y *yaml.Node) {
	n.Value = y.Value
	switch {
	case y.Style&yaml.SingleQuotedStyle != 0:
		n.Style = SingleQuoted
	case y.Style&yaml.DoubleQuotedStyle != 0:
		n.Style = DoubleQuoted
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = Block
	}
	n.Kind = String
	if y.Style == 0 || y.Style&yaml.TaggedStyle != 0 && typingTags[y.Tag] {
		n.Kind = plainKind(y.Value)
	}
	if content := b.skipProperties(n.Span.Start); content > n.Span.Start && (y.Anchor != "" || y.Style&yaml.TaggedStyle != 0) {
		marks := b.text()[n.Span.Start:content]
		n.Marks = b.lines.File.Span(n.Span.Start, n.Span.Start+strings.IndexFunc(marks+" ", isBlank))
	}
	if n.Style == Plain && n.Value == "" {
		if n.Marks.File != nil {
			n.Span = n.Marks.Tail()
			return
		}
		n.Span = b.missingValue(n.Span)
		return
	}
	n.Span.Start = b.skipProperties(n.Span.Start)
	n.Span.End = scalarEnd(b.text(), n)
	n.Value = restoreSurrogates(b.text(), n)
	if n.Style == SingleQuoted || n.Style == DoubleQuoted {
		b.refuseTab(n.Span.End)
	}
}

// missingValue pulls an empty scalar back to the text before it, from the start
// of the next token where yaml.v3 may leave it.
func (b *builder) missingValue(at source.Span) source.Span {
	end := b.lines.Start + len(strings.TrimRight(b.text()[b.lines.Start:at.Start], " \t\r\n"))
	return at.File.Span(end, end)
}

func (b *builder) collection(n *Node, y *yaml.Node, depth int) {
	text := b.text()
	content := b.skipProperties(n.Span.Start)
	if y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 {
		n.Span.Start = content
	}
	n.Span.End = n.Span.Start
	n.Kind = List
	if y.Kind == yaml.MappingNode {
		n.Kind = Map
	}
	var key *Node
	for _, child := range y.Content {
		node := b.node(child, depth+1)
		n.Span.End = max(n.Span.End, node.Span.End)
		switch {
		case n.Kind == List:
			n.Items = append(n.Items, node)
		case key == nil:
			key = node
			if colon := skipSpaces(text, key.Span.End); strings.HasPrefix(text[colon:], ":") {
				b.refuseTab(colon + 1)
			}
		default:
			n.Pairs, key = append(n.Pairs, Pair{key, node}), nil
		}
	}
	// A lone pair in a list, [a: b], has flow style but no braces of its own.
	opens := strings.HasPrefix(text[content:], "{") || n.Kind == List
	if y.Style&yaml.FlowStyle != 0 && opens {
		n.Style = Brackets
		n.Span.End = closingBracket(text, max(n.Span.End, content+1))
	}
}

// skipProperties moves past any anchor and tag, where yaml.v3 starts a node.
func (b *builder) skipProperties(i int) int {
	text := b.text()
	for i < len(text) && (text[i] == '&' || text[i] == '!') {
		for i < len(text) && !isBlank(rune(text[i])) {
			i++
		}
		i = skipBlanksAndComments(text, i)
	}
	return i
}

// refuseTab reports a tab between tokens, which yaml.v3 allows and Maestro does not.
func (b *builder) refuseTab(from int) {
	text := b.text()
	if i := skipSpaces(text, from); strings.HasPrefix(text[i:], "\t") {
		tabs := b.lines.File.Span(i, len(text)-len(strings.TrimLeft(text[i:], " \t")))
		b.found.Add(source.Error, SyntaxError, tabs, "Maestro cannot read a tab here; use a space").
			Fix("Use a space", tabs.Replace(" "))
	}
}

func closingBracket(text string, i int) int {
	for ; i < len(text); i++ {
		i = skipBlanksAndComments(text, i)
		if i < len(text) && (text[i] == ']' || text[i] == '}') {
			return i + 1
		}
	}
	return len(text)
}

func skipSpaces(text string, i int) int { return len(text) - len(strings.TrimLeft(text[i:], " ")) }

func skipBlanksAndComments(text string, i int) int {
	for {
		i = len(text) - len(strings.TrimLeftFunc(text[i:], isBlank))
		if !strings.HasPrefix(text[i:], "#") {
			return i
		}
		i = lineEnd(text, i)
	}
}

func lineEnd(text string, i int) int {
	if n := strings.IndexFunc(text[i:], isBreak); n >= 0 {
		return i + n
	}
	return len(text)
}

func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }
