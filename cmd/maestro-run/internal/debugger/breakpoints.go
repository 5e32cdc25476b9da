package debugger

import (
	"path/filepath"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
)

// setBreakpoints moves each one to the first line of its step.
func (d *debugger) setBreakpoints(a dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	path, lines := realPath(a.Source.Path), map[int]bool{}
	f, err := workspace.New("").Flow(path)
	placed := []dap.Breakpoint{}
	for _, wanted := range a.Breakpoints {
		breakpoint := dap.Breakpoint{Line: wanted.Line, Message: "There is no step on or below this line."}
		if err != nil {
			breakpoint.Message = "The file cannot be read: " + err.Error()
		} else if step := stepAt(f, wanted.Line); step != nil {
			breakpoint = dap.Breakpoint{Line: lineOf(step), Verified: true}
			lines[breakpoint.Line] = true
		}
		placed = append(placed, breakpoint)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.breakpoints[path] = lines
	return dap.SetBreakpointsResponseBody{Breakpoints: placed}
}

func (d *debugger) breaksAt(step *flow.Step) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.breakpoints) > 0 && d.breakpoints[realPath(step.Span.File.Path)][lineOf(step)]
}

// stepAt is the innermost step that holds a line, or else the nearest below it.
func stepAt(f *flow.Flow, line int) (best *flow.Step) {
	var below *flow.Step
	for step := range f.AllSteps() {
		if first := lineOf(step); first <= line && line <= f.File.LineAt(step.Span.End)+1 {
			best = step
		} else if first > line && (below == nil || first < lineOf(below)) {
			below = step
		}
	}
	if best == nil {
		return below
	}
	return best
}

func lineOf(step *flow.Step) int { return step.Span.File.LineAt(step.Span.Start) + 1 }

// realPath gives one name to a file that an editor and a flow may spell differently.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
