package ide

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/variables"
)

// Extract moves the selected steps, with the comments among them, into a new
// subflow. The fix is nil unless the selection covers steps of one list. The
// error says why those cannot be moved without changing what the flow does.
func (ide *IDE) Extract(selection source.Span) (*source.Fix, error) {
	f := ide.flow(selection.File.Path)
	if f == nil || !f.Header.App().IsSet() || selection.Start == selection.End {
		return nil, nil
	}
	steps := selectedSteps(f, selection)
	if len(steps) == 0 {
		return nil, nil
	}
	file := f.File
	margin, startsLine := dashIndent(steps[0])
	if !startsLine {
		return nil, errors.New("the steps must stand on lines of their own")
	}
	forLine, forFile := lint.Silencers(f)
	lines := withComments(file.Line(steps[0].Line()).To(file.Line(steps[len(steps)-1].LastLine())), selection, forLine)
	if err := ide.checkMovable(f, lines, len(margin)); err != nil {
		return nil, err
	}
	path, tag, err := ide.subflowPath(f)
	if err != nil {
		return nil, err
	}

	edits := append(syntax.Indent(lines, -len(margin)), file.Span(0, lines.Start).Replace(""), file.Span(lines.End, len(file.Text)).Replace(""))
	repointed, _ := ide.repointAll(f, func(other string) string {
		if other == file.Path {
			return path
		}
		return other
	})
	for _, edit := range repointed {
		if lines.Contains(edit.Span.Start) {
			// A path that is folded over lines takes their indentation with it.
			edits = slices.DeleteFunc(edits, func(e source.Edit) bool { return edit.Span.Start < e.Span.Start && e.Span.Start < edit.Span.End })
			edits = append(edits, edit)
		}
	}
	// A comment for the whole file is needed in both.
	var header, kept []string
	for _, comment := range forFile {
		if lines.Contains(comment.Start) {
			kept = append(kept, margin+comment.Text())
		} else {
			header = append(header, comment.Text())
		}
	}
	header = append(header, appLines(f, forLine)...)
	if tag != "" {
		header = append(header, "tags: ["+syntax.Scalar(tag)+"]")
	}
	text := strings.Join(append(header, "---", file.Apply(edits)), file.Newline())
	// A block of text that ends the file would gain a line end.
	if lines.End < len(file.Text) || !endsInBlockText(steps[len(steps)-1].Node) {
		text += file.Newline()
	}
	subflow := source.NewFile(path, text)
	if !sameValues(steps, flow.Parse(subflow), repointed) {
		return nil, errors.New("the steps would not read the same in a file of their own")
	}

	name := relative(filepath.Dir(file.Path), path)
	call := strings.Join(append(kept, margin+"- runFlow: "+syntax.Scalar(name)), file.Newline())
	return &source.Fix{Title: "Extract to " + name, Edits: []source.Edit{lines.Replace(call)}, Creates: []*source.File{subflow}}, nil
}

// withComments adds the comments above some lines that are selected, or that silence a rule on the first of them.
func withComments(lines, selection source.Span, silencers []source.Span) source.Span {
	file := lines.File
	for n := file.LineAt(lines.Start) - 1; n >= 0 && indentOf(file.Line(n)) < 0; n-- {
		line := file.Line(n)
		if isComment(line) && line.End > selection.Start || slices.ContainsFunc(silencers, func(s source.Span) bool { return line.Contains(s.Start) }) {
			lines.Start = line.Start
		}
	}
	return lines
}

// checkMovable looks at the steps and at the lines under them, which a half-typed step may have lost.
func (ide *IDE) checkMovable(f *flow.Flow, lines source.Span, indent int) error {
	file, reach := f.File, lines
	for n := file.LineAt(lines.End) + 1; n < file.LineCount() && (indentOf(file.Line(n)) < 0 || indentOf(file.Line(n)) > indent); n++ {
		reach.End = file.Line(n).End
	}
	for _, d := range f.Diagnostics {
		if d.Severity == source.Error && reach.Contains(d.Span.Start) {
			return fmt.Errorf("fix the error on line %d first", file.LineAt(d.Span.Start)+1)
		}
	}
	for slot := range f.Refs() {
		if lines.Contains(slot.Node.Span.Start) && ide.runsOn(slot) {
			return fmt.Errorf("the path on line %d runs on into the next line; finish that first", file.LineAt(slot.Node.Span.Start)+1)
		}
	}
	// A subflow's variables end with it.
	for _, m := range ide.variables.In(file.Path) {
		if m.Kind == variables.Result && !m.IsOutput() && lines.Contains(m.Span.Start) &&
			slices.ContainsFunc(ide.variables.Symbol(m).Mentions, func(use *variables.Mention) bool {
				return use.Kind == variables.Use && (use.Span.File.Path != file.Path || !lines.Contains(use.Span.Start))
			}) {
			return fmt.Errorf("these steps set `%s`, which others read", m.Name)
		}
	}
	return nil
}

func endsInBlockText(step *syntax.Node) bool {
	nodes := slices.Collect(step.All())
	return nodes[len(nodes)-1].Style == syntax.Block
}

// sameValues is true if a subflow is sound and holds the keys and values of some steps, except those that were edited.
func sameValues(steps []*flow.Step, subflow *flow.Flow, edited []source.Edit) bool {
	nodes := func(steps []*flow.Step) (all []*syntax.Node) {
		for _, step := range steps {
			all = slices.AppendSeq(all, step.Node.All())
		}
		return all
	}
	return subflow.Diagnostics.FirstError() == nil && slices.EqualFunc(nodes(steps), nodes(subflow.Steps), func(a, b *syntax.Node) bool {
		// In a file with an error elsewhere, a block of text is read without its last line end.
		isSame := a.Kind == b.Kind && (a.Value == b.Value || a.Style == syntax.Block && a.Value+"\n" == b.Value && !strings.Contains(a.Span.FirstLine().Text(), "+"))
		return isSame || slices.ContainsFunc(edited, func(e source.Edit) bool { return e.Span == a.Span })
	})
}

func isComment(line source.Span) bool { return strings.HasPrefix(strings.TrimSpace(line.Text()), "#") }

// appLines is the flow's app for another header, under the comments that silence rules on it.
func appLines(f *flow.Flow, silencers []source.Span) (lines []string) {
	key, span := "appId", f.Header.App().Template().Span
	if f.Header.URL.IsSet() {
		key = "url"
	}
	line := f.File.Line(f.File.LineAt(span.Start))
	covered := withComments(line, line, silencers)
	for _, comment := range silencers {
		if covered.Contains(comment.Start) {
			lines = append(lines, comment.Text())
		}
	}
	if span != span.FirstLine() {
		return append(lines, key+": "+syntax.Quote(f.Header.App().Authored()))
	}
	return append(lines, key+": "+span.Text())
}

// selectedSteps returns the steps that the selection touches, in the innermost list that holds it.
func selectedSteps(f *flow.Flow, selection source.Span) []*flow.Step {
	touched := func(steps []*flow.Step) []*flow.Step {
		return slices.DeleteFunc(slices.Clone(steps), func(step *flow.Step) bool {
			return step.Span.End <= selection.Start || step.Span.Start >= selection.End
		})
	}
	var steps []*flow.Step
	for _, list := range [][]*flow.Step{f.Header.OnFlowStart, f.Steps, f.Header.OnFlowComplete} {
		if found := touched(list); len(found) > 0 && len(steps) > 0 {
			return nil
		} else if len(found) > 0 {
			steps = found
		}
	}
	for len(steps) == 1 && selection.Start > steps[0].Name.End && len(touched(steps[0].Children)) > 0 {
		steps = touched(steps[0].Children)
	}
	if slices.ContainsFunc(steps, func(step *flow.Step) bool { return step.Command == nil }) {
		return nil
	}
	return steps
}
