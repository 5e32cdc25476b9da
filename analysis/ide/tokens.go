package ide

import (
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
)

// Token is a piece of one line that deserves a colour of its own.
type Token struct {
	Span source.Span
	Kind TokenKind
}

// TokenKind says what a token is.
type TokenKind int

const (
	Delimiter TokenKind = iota // `${` or its `}`
	Variable
	Property // a name after a variable's
)

// Tokens returns, in order, the parts of each `${...}` that a run evaluates, and the names that `env` defines.
func (ide *IDE) Tokens(file *source.File) []Token {
	var tokens []Token
	parsed := ide.parsed(file)
	for _, slot := range parsed.Slots {
		if slot.Shape.Role == flow.Variables {
			for _, pair := range slot.Node.Pairs {
				tokens = append(tokens, Token{pair.Key.Span, Variable})
			}
		}
	}
	for _, p := range parsed.Placeholders() {
		code := p.Locate(0, len(p.Code))
		tokens = append(tokens, Token{p.Span.Head().To(code.Head()).FirstLine(), Delimiter}, Token{file.Span(p.Span.End-len("}"), p.Span.End), Delimiter})
		var accesses []js.Access
		if p.Program != nil {
			accesses, _ = p.Program.Names()
		}
		for _, access := range accesses {
			for i, name := range access.Path {
				tokens = append(tokens, Token{p.Locate(name.Start, name.End), Variable + TokenKind(min(i, 1))})
			}
		}
	}
	slices.SortStableFunc(tokens, func(a, b Token) int { return a.Span.Start - b.Span.Start })
	end := 0
	return slices.DeleteFunc(tokens, func(t Token) bool {
		if t.Span.Start < end || t.Span.Start == t.Span.End || t.Span != t.Span.FirstLine() {
			return true
		}
		end = t.Span.End
		return false
	})
}
