package flow

import (
	"strings"

	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Mode says what a `${...}` may hold.
type Mode string

const (
	// LookupMode allows variables and paths, and platform tests in `true:`.
	LookupMode Mode = "lookup"
	// JavaScriptMode allows any expression, as Maestro does.
	JavaScriptMode Mode = "javascript"
)

// Template is a scalar cut into literal text and placeholders.
type Template struct {
	Span         source.Span
	Placeholders []*Placeholder
	// Unclosed holds each `${` that has no closing brace, and so is plain text.
	Unclosed []source.Span

	text     string
	literals []string // the text before, between and after the placeholders
}

// Placeholder is one `${...}`.
type Placeholder struct {
	Span source.Span // with the `${` and the `}`
	Code string      // between them
	Kind PlaceholderKind
	// Path holds the names of a PathLookup: `output.list[0]` is output, list, 0.
	Path []string
	// OnPlatform is the value of a PlatformTest.
	OnPlatform func(platform string) bool
	// Program is nil if the code is Malformed; Fault then says why.
	Program *js.Program
	Fault   *js.SyntaxError

	locate func(start, end int) source.Span
	offset int
}

// PlaceholderKind classifies the code in a placeholder.
type PlaceholderKind uint8

const (
	PathLookup   PlaceholderKind = iota // a variable, or a constant path from one
	PlatformTest                        // `maestro.platform` compared with quoted names
	Expression                          // any other JavaScript
	Malformed
)

// Locate finds the bytes Code[start:end] in the source.
func (p *Placeholder) Locate(start, end int) source.Span {
	start = min(max(start, 0), len(p.Code))
	return p.locate(p.offset+start, p.offset+min(max(end, start), len(p.Code)))
}

// Outside is the text with its placeholders left out.
func (t *Template) Outside() string { return t.With("") }

// With is the text with value in place of each placeholder.
func (t *Template) With(value string) string { return strings.Join(t.literals, value) }

func (t *Template) isConstant() bool { return len(t.Placeholders) == 0 }

// Expand does not look at what a placeholder gives: results are never evaluated again.
func (t *Template) Expand(evaluate Evaluator) (string, error) {
	if t.isConstant() {
		return t.literals[0], nil
	}
	var out strings.Builder
	for i, p := range t.Placeholders {
		value, err := evaluate(p)
		if err != nil {
			return "", &EvalError{p.Span, err}
		}
		out.WriteString(t.literals[i])
		out.WriteString(value)
	}
	return out.String() + t.literals[len(t.Placeholders)], nil
}

// maxTries bounds the scans that go nowhere, which would make a scalar's cost quadratic.
const maxTries = 16

func parseTemplate(n *syntax.Node) *Template {
	t := &Template{Span: n.Span, text: n.Value}
	if !strings.Contains(n.Value, "${") {
		t.literals = []string{n.Value}
		return t
	}
	locate, text := n.Locator(), n.Value
	var literal strings.Builder
	done, tries := 0, maxTries
	for len(t.Unclosed) < maxTries {
		start := strings.Index(text[done:], "${")
		if start < 0 {
			break
		}
		start += done
		code := start + len("${")
		if start > done && text[start-1] == '\\' {
			literal.WriteString(text[done:start-1] + "${")
			done = code
			continue
		}
		literal.WriteString(text[done:start])
		p := readPlaceholder(text[code:], &tries)
		if p == nil {
			t.Unclosed = append(t.Unclosed, locate(start, code))
			literal.WriteString("${")
			done = code
			continue
		}
		done = code + len(p.Code) + len("}")
		if strings.TrimSpace(p.Code) != "" {
			p.Span, p.locate, p.offset = locate(start, done), locate, code
			t.Placeholders, t.literals = append(t.Placeholders, p), append(t.literals, literal.String())
			literal.Reset()
		}
	}
	t.literals = append(t.literals, literal.String()+text[done:])
	return t
}

// readPlaceholder reads the code at the start of text, up to its matching
// brace. It is nil if there is none.
func readPlaceholder(text string, tries *int) *Placeholder {
	var first *Placeholder
	if end := matchingBrace(text); end >= 0 {
		first = classify(text[:end])
		if first.Kind != Malformed {
			return first
		}
	} else {
		*tries--
		if *tries < 0 {
			return nil
		}
	}
	// A quote or brace in a regular expression or comment misleads the scan, so
	// the parser has the last word.
	for end := 0; *tries > 0; end++ {
		next := strings.IndexByte(text[end:], '}')
		if next < 0 {
			break
		}
		end += next
		*tries--
		p := classify(text[:end])
		if p.Kind != Malformed {
			return p
		}
		if first == nil && !strings.Contains(p.Code, "${") {
			first = p
		}
	}
	return first
}

func matchingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'', '`':
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{':
			depth++
		case '}':
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return -1
}

func classify(code string) *Placeholder {
	p := &Placeholder{Code: code, Kind: Expression}
	p.Program, p.Fault = js.Parse(code)
	if p.Fault != nil {
		p.Kind = Malformed
	} else if path := p.Program.Path(); path != nil {
		p.Kind, p.Path = PathLookup, path
	} else if test := p.Program.PlatformTest(); test != nil {
		p.Kind, p.OnPlatform = PlatformTest, test
	}
	return p
}
