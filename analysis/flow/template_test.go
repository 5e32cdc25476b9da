package flow

import (
	"strings"
	"testing"
	"unicode/utf8"

	"maestro-tools/analysis/syntax"
)

func typed(written string) Value[string] {
	return InputText.Args(parse(header + "- inputText: " + written).Steps[0]).Text
}

func TestTemplates(t *testing.T) {
	for text, want := range map[string]string{
		"${a}-${b}":           "<a>-<b>",
		"${a} and {b}":        "<a> and {b}",
		"${'$' + a}":          "<'$' + a>",
		"${ {a:1}.a } ${'}'}": "< {a:1}.a > <'}'>",
		"${/'/.test(a)} }":    "</'/.test(a)> }",
		`\${a} \\${b}`:        `${a} \${b}`,
		"a${ }b":              "ab",
		"${a ${b}":            "${a <b>",
	} {
		got, err := typed(syntax.Quote(text)).Eval(func(p *Placeholder) (string, error) { return "<" + p.Code + ">", nil })
		if got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestPlaceholdersAreClassifiedAndLocated(t *testing.T) {
	written := []string{"${output.a[0]}", "${maestro.platform != ''web''}", "${a +\r\n    1}", "${a b}"}
	placeholders := typed("'😀 it''s " + strings.Join(written, "\r\n  ") + "'").Template().Placeholders
	for i, kind := range []PlaceholderKind{PathLookup, PlatformTest, Expression, Malformed} {
		if p := placeholders[i]; p.Kind != kind || p.Span.Text() != written[i] {
			t.Errorf("%s: kind %d at %q", written[i], p.Kind, p.Span.Text())
		}
	}
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"${a}-${b.c[0]}", "\\${a} ${'}' + `${x}`} ${", "${/[{]/.test('é\n😀')}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		value := typed(syntax.Quote(text))
		if value.Authored() != text {
			t.Fatalf("read back as %q", value.Authored())
		}
		end := 0
		for _, p := range value.Template().Placeholders {
			if written := p.Span.Text(); p.Span.Start < end || !strings.HasPrefix(written, "${") || !strings.HasSuffix(written, "}") {
				t.Errorf("%q is located at %q", p.Code, written)
			}
			end = p.Span.End
			if p.Program != nil {
				p.Program.Names()
			}
		}
	})
}
