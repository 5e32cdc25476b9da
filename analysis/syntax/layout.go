package syntax

import (
	"strings"
	"unicode"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

// The faults in this file are those of entries that parse alone but do not fit
// their neighbours.

func misaligned(list *source.Diagnostics, lines []line, indent int) {
	list.Add(source.Error, SyntaxError, lines[0].body, "this line is indented by %d, but the lines it belongs with by %d", lines[0].indent, indent).
		Offer("Line it up", Indent(spanOf(lines), indent-lines[0].indent)...)
}

func overIndented(list *source.Diagnostics, lines []line, owner, key *Node, column int) {
	list.Add(source.Error, SyntaxError, key.Span, "`%s` is indented under `%s`, which already has a value", source.Short(key.Value), source.Short(owner.Value)).
		Offer("Line it up", Indent(spanOf(lines), column-lines[0].indent)...)
}

var (
	conflictMarker = lazy.Regexp(`^(<{7}|={7}|>{7})( |$)`)
	oddSpaces      = lazy.Regexp(`^-? *[\x{A0}\x{2000}-\x{200A}\x{202F}\x{3000}]\pZ*`)
)

// foreign reports a line that starts in a way of another language or a word processor.
func foreign(list *source.Diagnostics, l line, block Kind) bool {
	text := l.body.Text()
	first := func(bytes int) source.Span { return l.File.Span(l.body.Start, l.body.Start+bytes) }
	switch spaces := oddSpaces().FindString(text); {
	case conflictMarker().MatchString(l.Text()):
		list.Add(source.Error, SyntaxError, l.body, "this is a merge conflict's marker; resolve the conflict")
	case strings.HasPrefix(text, "```"):
		list.Add(source.Error, SyntaxError, l.body, "this line is Markdown's, not part of a flow; remove it").Fix("Remove it", l.Replace(""))
	case strings.HasPrefix(text, "//"):
		list.Add(source.Error, SyntaxError, l.body, "a comment starts with `#` in YAML").Fix("Write `#`", first(len("//")).Replace("#"))
	case spaces != "":
		plain := strings.Map(func(r rune) rune {
			if r == '-' {
				return r
			}
			return ' '
		}, spaces)
		list.Add(source.Error, SyntaxError, first(len(spaces)), "this only looks like a space, as in text copied from a web page; use plain spaces").
			Fix("Use plain spaces", first(len(spaces)).Replace(plain))
	case block == List && !l.isItem() && l.hasBullet():
		mark := first(strings.IndexFunc(text, unicode.IsLetter))
		list.Add(source.Error, SyntaxError, mark, "a list item starts with a hyphen and a space").Fix("Write `- `", mark.Replace("- "))
	default:
		return false
	}
	return true
}

// stray reports an entry n that is not of the kind of the block it stands in.
func stray(list *source.Diagnostics, lines []line, n *Node, block Kind) {
	body := lines[0].body
	text := body.Text()
	report := func(format string, args ...any) *source.Diagnostic {
		return list.Add(source.Error, SyntaxError, body, format, args...)
	}
	key, _, hasColon := strings.Cut(text, ":")
	switch {
	case lines[0].isRule() && block == List:
		// As `---` it would end the flow, and the steps below would never run.
		report("a line of dashes is no step; as a divider it needs a `#` before it").Fix("Make it a comment", body.Head().Replace("# "))
	case lines[0].isRule():
		report("the separator is exactly `---`").Offer("Write `---`", lines[0].Replace("---"))
	case block == List:
		report("`%s` stands in a list, so it needs a `- ` before it, or more indentation", source.Short(key)).
			Offer("Add `- `", append(Indent(spanOf(lines[:1]).Tail().To(spanOf(lines)), 2), body.Head().Replace("- "))...)
	case n.Kind == List:
		report("this list item stands among keys; indent it under the key it belongs to")
	case hasColon:
		after := body.Start + len(key) + len(":")
		report("put a space after `%s:`", source.Short(key)).Fix("Add a space", body.File.Span(after, after).Replace(" "))
	default:
		report("`%s` stands among keys, so it needs a `:` and a value", source.Short(text))
	}
}

// Indent moves each line that starts inside span, or has only blanks before it,
// right by some columns or, if negative, left.
func Indent(span source.Span, columns int) []source.Edit {
	var edits []source.Edit
	file := span.File
	for n := file.LineAt(span.Start); n <= file.LineAt(span.End); n++ {
		line := file.Line(n)
		content := skipSpaces(file.Text[:line.End], line.Start)
		switch {
		case content == line.End || content < span.Start:
		case columns >= 0:
			edits = append(edits, line.Head().Replace(strings.Repeat(" ", columns)))
		default:
			edits = append(edits, file.Span(line.Start, min(line.Start-columns, content)).Replace(""))
		}
	}
	return edits
}
