package flow

import (
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

var (
	continuedItem = lazy.Regexp(`[\r\n][ \t]*(- +(\w+))`)
	curlyQuoted   = lazy.Regexp(`^[“‘„](.*)[”’“]$`)
)

// checkPlain warns of unquoted text that is valid YAML, but not what it looks like.
func (d *decoder) checkPlain(n *syntax.Node) {
	if marks := n.Marks; marks.File != nil && !strings.HasPrefix(marks.Text(), "!!") && n.Style == syntax.Plain {
		whole := marks.To(n.Span)
		d.warnf(MisreadScalar, marks, "YAML takes `%s` for a tag or an anchor, and leaves it out of the text; quote the value", source.Short(marks.Text())).
			Offer("Quote the value", whole.Replace(syntax.Quote(whole.Text())))
	}
	if n.Style != syntax.Plain || n.Kind != syntax.String {
		return
	}
	if item, ok := swallowedItem(n); ok {
		d.warnf(MisreadScalar, item, "this command is indented so far that it is part of the text above, and never runs; line it up with the others")
	} else if curlyQuoted().MatchString(n.Value) {
		d.warnf(MisreadScalar, n.Span, "curly quotes are not YAML's, so they are part of the text; use straight ones").
			Offer("Use straight quotes", n.Span.Replace(syntax.Quote(curlyQuoted().FindStringSubmatch(n.Value)[1]))).
			Offer("Keep them in the text", n.Span.Replace(syntax.Quote(n.Value)))
	}
}

// swallowedItem finds a command on a later line of an unquoted scalar.
func swallowedItem(n *syntax.Node) (source.Span, bool) {
	text := n.Span.Text()
	if text != n.Value {
		if m := continuedItem().FindStringSubmatchIndex(text); m != nil && Lookup(text[m[4]:m[5]]) != nil {
			return n.Span.File.Span(n.Span.Start+m[2], n.Span.Start+m[3]), true
		}
	}
	return source.Span{}, false
}

// checkShorthand warns of a key that lacks the space after its colon, and so is the shorthand's text.
func (d *decoder) checkShorthand(shape *Shape, n *syntax.Node) {
	key, _, ok := strings.Cut(n.Value, ":")
	if ok && n.Style == syntax.Plain && shape.Field(key) != nil && d.slot.Key != nil && d.File.LineAt(n.Span.Start) > d.File.LineAt(d.slot.Key.Span.Start) {
		after := n.Span.Start + len(key) + len(":")
		d.warnf(MisreadScalar, n.Span, "without a space after `%s:` this is the `%s`, not a key", key, shape.Shorthand.Name).
			Offer("Add a space", d.File.Span(after, after).Replace(" "))
	}
}
