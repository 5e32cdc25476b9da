package lint

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

// directive is a comment such as `# maestro-ls: ignore missing-file -- built later`.
type directive struct {
	span      source.Span
	wholeFile bool
	codes     []source.Span
}

var (
	directiveText = lazy.Regexp(`(?m)(?:^\x{FEFF}?|[ \t])((?:#|//)[ \t]*maestro-ls:[ \t]*ignore(-file)?)\b((?:[ \t,]+\w[\w-]*)*)`)
	directiveCode = lazy.Regexp(`[\w-]+`)
)

// Silencers returns a flow's comments that silence rules: those for one line, and those for the whole file.
func Silencers(f *flow.Flow) (forLine, forFile []source.Span) {
	for _, d := range (&pass{file: f.File, yaml: &f.Parsed}).directives() {
		comment := d.span.To(f.File.Line(f.File.LineAt(d.span.Start)))
		if d.wholeFile {
			forFile = append(forFile, comment)
		} else {
			forLine = append(forLine, comment)
		}
	}
	return forLine, forFile
}

func (p *pass) directives() []directive {
	text := p.file.Text
	if !strings.Contains(text, "maestro-ls:") {
		return nil
	}
	var all []directive
	scalars := p.scalars()
	for _, m := range directiveText().FindAllStringSubmatchIndex(text, -1) {
		for len(scalars) > 0 && scalars[0].End <= m[2] {
			scalars = scalars[1:]
		}
		if len(scalars) > 0 && scalars[0].Start <= m[2] {
			continue
		}
		d := directive{span: p.file.Span(m[2], m[3]), wholeFile: m[4] >= 0}
		for _, code := range directiveCode().FindAllStringIndex(text[m[6]:m[7]], -1) {
			d.codes = append(d.codes, p.file.Span(m[6]+code[0], m[6]+code[1]))
		}
		all = append(all, d)
	}
	return all
}

// scalars returns, in order, the text in which a `#` starts no comment.
func (p *pass) scalars() (spans []source.Span) {
	if p.yaml == nil {
		return nil
	}
	for _, document := range p.yaml.Documents {
		for n := range document.Root.All() {
			if span := n.Span; n.IsScalar() {
				if n.Style == syntax.Block {
					span.Start = span.FirstLine().End
				}
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// silenced returns the test for the file's comments. One after code covers its
// own line; one on a line of its own covers the next line of code.
func (p *pass) silenced() func(*source.Diagnostic) bool {
	type target struct {
		line int
		code source.Code
	}
	const anyLine = -1
	targets, line := map[target]bool{}, 0
	for _, d := range p.directives() {
		line = max(line, p.file.LineAt(d.span.Start))
		for line+1 < p.file.LineCount() && !hasCode(p.file.Line(line).Text()) {
			line++
		}
		for _, code := range d.codes {
			if d.wholeFile {
				targets[target{anyLine, source.Code(code.Text())}] = true
			} else {
				targets[target{line, source.Code(code.Text())}] = true
			}
		}
	}
	return func(d *source.Diagnostic) bool {
		return targets[target{anyLine, d.Code}] || targets[target{d.Span.File.LineAt(d.Span.Start), d.Code}]
	}
}

func hasCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#' && !strings.HasPrefix(line, "//")
}

// Silence returns the fixes that suppress d with a comment: on its line, where
// a comment can stand there, and in its whole file.
func (l *Linter) Silence(d *source.Diagnostic) []source.Fix {
	defer l.lock()()
	file := d.Span.File
	p := l.open(file.Path, l.ws.NamedKind(file.Path), l.ws.Settings(file.Path))
	if file.Unreadable() != nil || p.kind == workspace.Foreign {
		return nil
	}
	marker := "#"
	if p.kind == workspace.ScriptFile {
		marker = "//"
	}
	above := func(title, word string, line source.Span) source.Fix {
		text := line.Text()
		margin := text[:len(text)-len(strings.TrimLeft(text, " "))]
		comment := margin + marker + " maestro-ls: " + word + " " + string(d.Code) + file.Newline()
		return source.Fix{Title: "Ignore `" + string(d.Code) + "` " + title, Edits: []source.Edit{line.Head().Replace(comment)}}
	}
	var fixes []source.Fix
	line := file.Line(file.LineAt(d.Span.Start))
	if !slices.ContainsFunc(p.scalars(), func(s source.Span) bool { return s.Start < line.Start && line.Start < s.End }) {
		fixes = append(fixes, above("on this line", "ignore", line))
	}
	return append(fixes, above("in this file", "ignore-file", file.Line(0)))
}
