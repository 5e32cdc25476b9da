package ide

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Extract moves the selected steps, with the comments among them, into a new
// subflow. It is nil unless the selection covers steps of one list, each on lines of its own.
func (ide *IDE) Extract(selection source.Span) *source.Fix {
	f := ide.flow(selection.File.Path)
	if f == nil || !f.Header.App().IsSet() || selection.Start == selection.End {
		return nil
	}
	steps := selectedSteps(f, selection)
	if len(steps) == 0 {
		return nil
	}
	file := f.File
	first, last := file.Line(file.LineAt(steps[0].Span.Start)), file.Line(file.LineAt(steps[len(steps)-1].Span.End))
	if strings.TrimSpace(file.Text[first.Start:steps[0].Span.Start]) != "-" {
		return nil
	}
	lines, indent := first.To(last), indentOf(first)
	for n := file.LineAt(lines.Start) - 1; n >= 0 && file.Line(n).End > selection.Start && isComment(file.Line(n)); n-- {
		lines.Start = file.Line(n).Start
	}

	path := ide.subflowPath(f, lines)
	edits := append(syntax.Indent(lines, -indent), file.Span(0, lines.Start).Replace(""), file.Span(lines.End, len(file.Text)).Replace(""))
	for slot := range f.Refs() {
		if edit, ok := repoint(slot, filepath.Dir(path), slot.Ref.Path); ok && lines.Contains(edit.Span.Start) {
			edits = append(edits, edit)
		}
	}
	key := "appId"
	if f.Header.URL.IsSet() {
		key = "url"
	}
	text := strings.Join([]string{key + ": " + appScalar(f), "---", file.Apply(edits), ""}, file.Newline())
	name := relative(filepath.Dir(file.Path), path)
	return &source.Fix{
		Title:   "Extract to " + name,
		Edits:   []source.Edit{lines.Replace(first.Text()[:indent] + "- runFlow: " + syntax.Scalar(name))},
		Creates: []*source.File{source.NewFile(path, text)},
	}
}

func isComment(line source.Span) bool { return strings.HasPrefix(strings.TrimSpace(line.Text()), "#") }

// appScalar is the flow's app as written, if that fits on a line.
func appScalar(f *flow.Flow) string {
	if span := f.Header.App().Template().Span; span == span.FirstLine() {
		return span.Text()
	}
	return syntax.Quote(f.Header.App().Authored())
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

// subflowPath finds a free name for some lines. A flow beside a test would run
// as a test too, so it goes in a folder, unless it needs the pictures beside it.
func (ide *IDE) subflowPath(f *flow.Flow, lines source.Span) string {
	folder, base := filepath.Split(f.File.Path)
	needsPictures := slices.ContainsFunc(slices.Collect(f.AllSteps()), func(step *flow.Step) bool {
		return step.Command == flow.AssertScreenshot.Command && lines.Contains(step.Span.Start)
	})
	if len(ide.ws.Callers(f.File.Path)) == 0 && !needsPictures {
		folder = filepath.Join(folder, "subflows")
	}
	extension := filepath.Ext(base)
	stem := filepath.Join(folder, strings.TrimSuffix(base, extension)+"-steps")
	path := stem + extension
	for n := 2; ide.ws.Stat(path) == nil; n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return path
}
