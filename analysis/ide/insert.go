package ide

import (
	"errors"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Insertion returns the edit that adds a step after the one on a line, at the
// same depth. Between steps it goes where the line is, and from the header to the end.
func Insertion(f *flow.Flow, line int, step string) (source.Edit, error) {
	file := f.File
	put := func(line int, indent string) (source.Edit, error) {
		text := indent + strings.ReplaceAll(step, "\n", file.Newline()+indent)
		at := file.Line(line)
		if content := strings.TrimSpace(at.Text()); content == "" || content == "-" {
			if at.End == len(file.Text) {
				text += file.Newline()
			}
			return at.Replace(text), nil
		}
		return at.Tail().Replace(file.Newline() + text), nil
	}

	for s := f.StepOn(line); s != nil; s = s.Parent {
		if indent, ok := dashIndent(s); ok {
			return put(s.LastLine(), indent)
		}
	}
	if len(f.Documents) < 2 || f.Documents[1].Marker.File == nil {
		return source.Edit{}, errors.New("the flow needs a `---` line between its header and its steps")
	}
	body := f.Documents[1]
	if body.Root != nil && body.Root.Style == syntax.Brackets {
		return source.Edit{}, errors.New("a step cannot be added to a list in brackets")
	}
	marker := file.LineAt(body.Marker.Start)
	indent, last := "", marker
	if len(f.Steps) > 0 {
		indent, _ = dashIndent(f.Steps[0])
		last = f.Steps[len(f.Steps)-1].LastLine()
	}
	if line < marker {
		line = last
	}
	return put(min(line, file.LineCount()-1), indent)
}

// dashIndent returns what stands before the dash of a step that starts its line.
func dashIndent(step *flow.Step) (string, bool) {
	file := step.Span.File
	before := file.Text[file.Line(file.LineAt(step.Span.Start)).Start:step.Span.Start]
	indent, _, _ := strings.Cut(before, "-")
	return indent, strings.TrimSpace(before) == "-"
}
