package lint

import (
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/pattern"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

var commentCutsText = &Rule{
	Code: "comment-cuts-text", Severity: source.Warning,
	Doc: "In YAML a space and a `#` start a comment, so the rest of an unquoted value is lost. " +
		"The rule reports a `#` that is joined to a number or to a lone word; `# like this` is taken for a comment.",
	Example: steps("- assertVisible: Order #1042"),
	run: func(p *pass) {
		for _, slot := range p.slots() {
			if slot.Shape.Kind != flow.Text || !slot.Shape.Evaluated || slot.Node.Kind == syntax.Map || slot.Node.Kind == syntax.List {
				continue
			}
			rest := cutOff(slot.Node)
			if rest.File == nil || slot.Node.Span.FirstLine() != slot.Node.Span {
				continue
			}
			whole, d := slot.Node.Span.To(rest), (*source.Diagnostic)(nil)
			if slot.Node.Value == "" {
				whole, d = rest, p.report(rest, "`#` starts a comment, so this value is empty; quote it")
			} else {
				d = p.report(rest, "`#` starts a comment, so the value is only `%s`; quote it, or put a space after the `#` of a comment", source.Short(slot.Node.Value))
			}
			d.Offer("Quote the whole value", whole.Replace(syntax.Quote(whole.Text())))
			if slot.Node.Value != "" {
				d.Offer("Keep it as a comment", p.file.Span(rest.Start+1, rest.Start+1).Replace(" "))
			}
		}
	},
}

// Without a value before it, any joined `#` is likely a CSS id or a tag.
var (
	cutAfterText    = lazy.Regexp(`^ (#(?:[\d$][^\r\n]*?|[^\s#]+))[ \t]*(?:[\r\n]|$)`)
	cutAfterNothing = lazy.Regexp(`^ (#[^\s#][^\r\n]*?)[ \t]*(?:[\r\n]|$)`)
)

// cutOff returns a comment after an unquoted value that looks meant as part of it, or the zero Span.
func cutOff(n *syntax.Node) source.Span {
	cut, rest := cutAfterText, n.Span.File.Text[n.Span.End:]
	if n.Value == "" {
		cut = cutAfterNothing
	}
	if n.Style == syntax.Plain && strings.HasPrefix(rest, " #") {
		if m := cut().FindStringSubmatchIndex(rest); m != nil {
			return syntax.WithoutComment(n.Span.File.Span(n.Span.End+m[2], n.Span.End+m[3]))
		}
	}
	return source.Span{}
}

// meantAsPattern finds syntax that prose does not have.
var meantAsPattern = lazy.Regexp(`\.[*+]|\\[dwsbDWSQp]|\(\?|\[\^|\[\w-\w|\([^()]*\S\|\S|^\^`)

var invalidPattern = &Rule{
	Code: "invalid-pattern", Severity: source.Warning,
	Doc: "A selector looks meant as a regular expression, but cannot match as one: most often Java rejects it, and Maestro silently looks for exactly those characters. " +
		"Prose such as `Sort (A-Z)` or `+1 555` is not reported: it matches by equality.",
	Example: steps(`- assertVisible: "Order (placed|confirmed.*"`),
	run: func(p *pass) {
		for slot, t := range p.templates() {
			if role := slot.Shape.Role; role != flow.TextPattern && role != flow.IDPattern || t.Unclosed != nil {
				continue
			}
			// A variable may hold any syntax, but most hold plain text.
			text := t.With("x")
			if wildcard := wildcards().FindStringSubmatch(text); wildcard != nil && t.Placeholders == nil {
				meant := ".*" + wildcard[1] + ".*"
				suggest(p.report(t.Span, "`*` is not a wildcard, so Maestro looks for exactly this text"), meant, t.Span.Replace(slot.Node.Replace(meant)))
			} else if !strings.ContainsAny(text, `.\([^`) || !meantAsPattern().MatchString(text) {
				continue
			} else if m := slashed().FindStringSubmatch(text); m != nil && t.Placeholders == nil {
				suggest(p.report(t.Span, "a pattern has no slashes around it, so Maestro looks for these too"), m[1], t.Span.Replace(slot.Node.Replace(m[1])))
			} else if price().MatchString(text) && !strings.Contains(text, `\Q`) && pattern.Check(text) == nil {
				p.report(t.Span, "in a pattern `$` is the end of the text, so this never matches a price; write `\\$`, in single quotes")
			} else if fault := pattern.Check(text); fault != nil && fault.Unsupported {
				p.report(t.Span, "`maestro-run` cannot match this pattern: %s", fault.Message)
			} else if fault != nil {
				p.report(t.Span, "this is not a valid pattern (%s), so Maestro looks for exactly this text; put a backslash before a character that is meant as itself", fault.Message)
			}
		}
	},
}

var (
	wildcards = lazy.Regexp(`^\*([\pL\d][\pL\d _-]*)\*$`)
	slashed   = lazy.Regexp(`^/([^/]+)/i?$`)
	price     = lazy.Regexp(`^(?:[^\\\[]|\\.)*\$(?:\d|\\d|\[\d)`)
)
