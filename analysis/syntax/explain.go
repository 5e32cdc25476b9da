package syntax

import (
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

var (
	unknownAnchor = lazy.Regexp(`unknown anchor '(.*)' referenced`)
	tabIndent     = lazy.Regexp(`(?m)^ *\t[ \t]*`)
	controlChar   = lazy.Regexp(`[\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x84\x86-\x9F\x{FFFE}\x{FFFF}]`)
	// keyAndValue splits a line into what leads up to the value, and the value.
	keyAndValue    = lazy.Regexp(`^\s*(?:- +)?[\w.]+: +(\S.*?)\s*$`)
	textAfterQuote = lazy.Regexp(`^("[^"\\]*"|'[^']*') *[^\s#]`)
	inlineKey      = lazy.Regexp(`^(?:[^$\[{]*[\s,])?(id|text|index|optional|label|timeout|direction|file|visible): `)
	missingColon   = lazy.Regexp(`^\s*- +(\w+)[ \t]*(?:#.*)?\r?\n(?:\s*#.*\n)*\s+(\w+):`)
)

// explain reports why yaml.v3 refused some lines, in a flow author's terms if
// the mistake is a known one.
func explain(list *source.Diagnostics, lines source.Span, err error) {
	text, reason := lines.Text(), err.Error()
	at := func(start, end int) source.Span { return lines.File.Span(lines.Start+start, lines.Start+end) }

	if strings.Contains(reason, "exceeded max depth") {
		tooDeep(list, lines.FirstLine())
	} else if m := unknownAnchor().FindStringSubmatch(reason); m != nil {
		start := max(strings.Index(text, "*"+m[1]), 0)
		aliasUsed(list, at(start, start+len("*")+len(m[1])))
	} else if m := controlChar().FindStringIndex(text); m != nil {
		list.Add(source.Error, SyntaxError, at(m[0], m[1]), "a flow cannot hold the control character %+q", text[m[0]:m[1]]).
			Offer("Remove it", at(m[0], m[1]).Replace(""))
	} else if m := tabIndent().FindStringIndex(text); m != nil {
		spaces := strings.ReplaceAll(text[m[0]:m[1]], "\t", "    ")
		list.Add(source.Error, SyntaxError, at(m[0], m[1]), "indent with spaces, not tabs").
			Fix("Indent with spaces", at(m[0], m[1]).Replace(spaces))
	} else if m := missingColon().FindStringSubmatchIndex(text); m != nil {
		explainBareName(list, at(m[2], m[3]), at(m[4], m[5]))
	} else if m := keyAndValue().FindStringSubmatchIndex(lines.FirstLine().Text()); m == nil || text[m[2]] == '#' || !explainValue(list, at(m[2], m[3]), reason) {
		span, message := locate(lines, reason, len(*list) < maxOpinions)
		list.Add(source.Error, SyntaxError, span, "this is not valid YAML: %s", message)
	}
}

// explainBareName reports a key that follows an item without a colon.
func explainBareName(list *source.Diagnostics, name, key source.Span) {
	file := name.File
	if column := file.Position(key.Start, source.Bytes).Column; column == file.Position(name.Start, source.Bytes).Column {
		list.Add(source.Error, SyntaxError, key, "`%s` needs a `- ` before it if it is a command; as a key it must be indented under `%s:`", key.Text(), name.Text()).
			Offer("Start a new item", file.Span(key.Start-len("- "), key.Start).Replace("- "))
		return
	}
	list.Add(source.Error, SyntaxError, name, "`%s` needs a `:` before the keys under it", name.Text()).Fix("Add `:`", name.Tail().Replace(":"))
}

// explainValue knows the ways in which a value on one line goes wrong.
func explainValue(list *source.Diagnostics, value source.Span, reason string) bool {
	value = WithoutComment(value)
	text := value.Text()
	quoted := text[0] == '"' || text[0] == '\''
	report := func(format string, args ...any) *source.Diagnostic {
		return list.Add(source.Error, SyntaxError, value, format, args...)
	}
	switch {
	case quoted && strings.Contains(reason, "unexpected end of stream"):
		report("the quote `%c` is never closed", text[0]).Offer("Close the quote", value.Tail().Replace(text[:1]))
	case text[0] == '"' && (strings.Contains(reason, "escape character") || strings.Contains(reason, "hexdecimal")):
		d := report("a backslash starts an escape inside double quotes; use single quotes, or double the backslash")
		if len(text) > 1 && strings.HasSuffix(text, `"`) {
			d.Offer("Use single quotes", value.Replace(Quote(text[1:len(text)-1])))
		}
	case quoted && strings.Count(text, text[:1]) > 2 && strings.HasSuffix(text, text[:1]):
		report("the `%c` inside this value ends it early; use the other kind of quotes around it", text[0]).
			Offer("Quote it again", value.Replace(Quote(text[1:len(text)-1])))
	case inlineKey().MatchString(text):
		report("a key such as `%s` goes on a line of its own, under the command; if this is all text, quote it", inlineKey().FindStringSubmatch(text)[1]).
			Offer("Quote the value", value.Replace(Quote(text)))
	case quoted && textAfterQuote().MatchString(text):
		report("text follows the closing quote; put quotes around the whole value").Offer("Quote the value", value.Replace(Quote(text)))
	case quoted || strings.HasPrefix(text, "{") && !strings.Contains(text, "${"):
		return false
	case text[0] == '{' || text[0] == '[' && strings.Contains(text, "${"):
		report("`${...}` must be quoted inside `{ }` and `[ ]`")
	case strings.ContainsAny(text[:1], "*&!|>%@`[],") || startsWith(text, "-") || startsWith(text, "?"):
		report("a value that starts with `%c` must be quoted", text[0]).Offer("Quote the value", value.Replace(Quote(text)))
	case strings.Contains(text, ": ") || strings.HasSuffix(text, ":"):
		report("a value that holds `: ` or ends in `:` must be quoted").Offer("Quote the value", value.Replace(Quote(text)))
	default:
		return false
	}
	return true
}

// trailingComment needs a space after the `#`: one that is joined to a word, as in `Order #12`, is meant as text.
var trailingComment = lazy.Regexp(`[ \t]+#+(?:[ \t]|$)`)

// WithoutComment cuts a comment off the rest of a line. A `#` between quotes or in a `${...}` starts none.
func WithoutComment(value source.Span) source.Span {
	text := value.Text()
	for _, at := range trailingComment().FindAllStringIndex(text, -1) {
		before := text[:at[0]]
		inQuotes := strings.ContainsAny(text[:1], `"'`) && strings.Count(before, text[:1])%2 == 1 && strings.Contains(text[at[0]:], text[:1])
		if !inQuotes && strings.LastIndex(before, "${") <= strings.LastIndex(before, "}") {
			return value.File.Span(value.Start, value.Start+at[0])
		}
	}
	return value
}

func tooDeep(list *source.Diagnostics, span source.Span) {
	if n := len(*list); n == 0 || (*list)[n-1].Code != source.LimitExceeded {
		list.Add(source.Error, source.LimitExceeded, span, "this is nested deeper than the limit of %d levels", MaxNesting)
	}
}

func aliasUsed(list *source.Diagnostics, span source.Span) {
	list.Add(source.Error, AliasUsed, span,
		"Maestro does not resolve aliases and would read `%s` as the text `%s`; share a value through `env`, or quote the text",
		source.Short(span.Text()), source.Short(span.Text()[1:]))
}
