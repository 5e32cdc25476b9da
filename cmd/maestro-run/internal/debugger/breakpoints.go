package debugger

import (
	"path/filepath"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// setBreakpoints moves each one to the first line of its step.
func (d *debugger) setBreakpoints(a dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	path, lines := workspace.RealPath(a.Source.Path), map[int]bool{}
	var buffers map[string]string
	if d.server != nil {
		buffers = d.server.Buffers(d.ctx)
	}
	f, err := runner.Workspace(session.Request{Buffers: buffers}).Flow(filepath.Clean(a.Source.Path))
	placed := []dap.Breakpoint{}
	for _, wanted := range a.Breakpoints {
		breakpoint := dap.Breakpoint{Line: wanted.Line, Message: "There is no step on or below this line."}
		if err != nil {
			breakpoint.Message = "The file cannot be read: " + err.Error()
		} else if step := f.StepFrom(wanted.Line - 1); step != nil {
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
	return len(d.breakpoints) > 0 && d.breakpoints[workspace.RealPath(step.Span.File.Path)][lineOf(step)]
}

// lineOf counts from 1, as the protocol does.
func lineOf(step *flow.Step) int { return step.Line() + 1 }
