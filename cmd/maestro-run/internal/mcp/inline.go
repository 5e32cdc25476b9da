package mcp

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/engine/session"
)

// inlineName is the file that a call's `yaml` stands in for. It is beside the project's
// settings, so that they apply and relative paths work, and is never written.
const inlineName = "(inline).yaml"

// inline is a call's `yaml` as a whole flow.
type inline struct {
	path, text string
	// added counts the lines of a header that the caller left out.
	added int
}

// parseInline reads `yaml` as the caller wrote it.
func parseInline(yaml string) (_ *flow.Flow, hasHeader bool, _ error) {
	file := source.NewFile(inlineName, yaml)
	whole := flow.Parse(file)
	if len(whole.Documents) > 1 || whole.Header.App().IsSet() {
		return whole, true, nil
	}
	steps := flow.ParseSteps(file)
	switch {
	case len(steps.Documents) == 0 && len(steps.Diagnostics) == 0:
		return nil, false, errors.New("`yaml` has no steps")
	case len(steps.Steps) > 0 && steps.Documents[0].Root.Kind != syntax.List:
		return nil, false, errors.New("`yaml` is a list of steps: start each with `- `")
	}
	return steps, false, nil
}

// standIn puts `yaml` under a header, if one is given, and in a folder, which may be left to the project.
func (s *server) standIn(yaml, folder, header string) inline {
	if folder == "" {
		folder = s.firstFolder()
	}
	in := inline{path: filepath.Join(folder, inlineName), text: yaml}
	if header == "" {
		return in
	}
	file := source.NewFile(in.path, yaml)
	if documents, _ := syntax.Parse(file, 1); len(documents) == 0 || documents[0].Marker.File == nil {
		header += "---\n"
	}
	in.text, in.added = header+yaml[file.Start():], strings.Count(header, "\n")
	return in
}

// request runs from a line, which keeps the screen and the `output` of the run before.
func (in inline) request(r session.Request) session.Request {
	r.Targets, r.Buffers = []session.Target{{Path: in.path, Line: 1}}, map[string]string{in.path: in.text}
	return r
}

// needsApp returns the first step that falls back on the header's app, or nil.
func needsApp(f *flow.Flow) *flow.Step {
	for step := range f.AllSteps() {
		var app flow.Value[string]
		switch a := step.Args.(type) {
		case *flow.LaunchAppArgs:
			app = a.AppID
		case *flow.AppArgs:
			app = a.AppID
		case *flow.SetPermissionsArgs:
			app = a.AppID
		default:
			continue
		}
		if !app.IsSet() {
			return step
		}
	}
	return nil
}

// needsPage returns the first step that uses the screen before any could have opened a page, or nil.
func needsPage(f *flow.Flow) *flow.Step {
	opening := []*flow.Command{flow.LaunchApp.Command, flow.OpenLink.Command, flow.RunFlow.Command, flow.Retry.Command}
	using := []*flow.Command{
		flow.AssertVisible.Command, flow.AssertNotVisible.Command, flow.AssertScreenshot.Command, flow.ExtendedWaitUntil.Command,
		flow.TapOn.Command, flow.DoubleTapOn.Command, flow.LongPressOn.Command, flow.CopyTextFrom.Command, flow.TakeScreenshot.Command,
		flow.Scroll.Command, flow.ScrollUntilVisible.Command, flow.Swipe.Command, flow.Back.Command,
		flow.InputText.Command, flow.EraseText.Command, flow.PasteText.Command, flow.PressKey.Command,
	}
	for step := range f.AllSteps() {
		if slices.Contains(using, step.Command) {
			return step
		} else if slices.Contains(opening, step.Command) && len(step.Children) == 0 {
			break
		}
	}
	return nil
}

// renumber makes the lines in a report those of the caller's text: in each position, and in the excerpt below one.
func (in inline) renumber(report string) string {
	position := regexp.MustCompile(regexp.QuoteMeta(inlineName) + `:(\d+)(?:(:.*\n  )(\d+)( \|))?`)
	return position.ReplaceAllStringFunc(report, func(found string) string {
		parts := position.FindStringSubmatch(found)
		line, _ := strconv.Atoi(parts[1]) // it is all digits
		line = max(line-in.added, 1)
		if parts[2] == "" {
			return fmt.Sprintf("%s:%d", inlineName, line)
		}
		return fmt.Sprintf("%s:%d%s%*d%s", inlineName, line, parts[2], len(parts[3]), line, parts[4])
	})
}
