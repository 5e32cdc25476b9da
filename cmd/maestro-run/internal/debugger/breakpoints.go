package debugger

import (
	"path/filepath"
	"slices"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// breakpoints are those of one file. They are kept as steps and not as lines,
// since an editor moves them as the user types and tells us only on saving.
type breakpoints struct {
	asked dap.SetBreakpointsArguments
	// early is true if they came before `launch`, when the editor's text could not be had.
	early bool
	in    *flow.Flow
	steps []*flow.Step
}

// setBreakpoints moves each one to the first line of its step.
func (d *debugger) setBreakpoints(a dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	set := &breakpoints{asked: a, early: d.server == nil}
	var buffers map[string]string
	if !set.early {
		buffers = d.server.Buffers(d.ctx)
	}
	placed := set.place(buffers)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.breakpoints[workspace.RealPath(a.Source.Path)] = set
	return dap.SetBreakpointsResponseBody{Breakpoints: placed}
}

func (b *breakpoints) place(buffers map[string]string) []dap.Breakpoint {
	f, err := runner.Workspace(session.Request{Buffers: buffers}).Flow(filepath.Clean(b.asked.Source.Path))
	b.in, b.steps = f, nil
	placed := []dap.Breakpoint{}
	for _, wanted := range b.asked.Breakpoints {
		breakpoint := dap.Breakpoint{Line: wanted.Line, Message: "There is no step on or below this line."}
		if err != nil {
			breakpoint.Message = "The file cannot be read: " + err.Error()
		} else if step := f.StepFrom(wanted.Line - 1); step != nil {
			breakpoint, b.steps = dap.Breakpoint{Line: lineOf(step), Verified: true}, append(b.steps, step)
		}
		placed = append(placed, breakpoint)
	}
	return placed
}

func (d *debugger) placeEarlyBreakpoints() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, set := range d.breakpoints {
		if set.early {
			set.place(d.request.Buffers)
		}
	}
}

// breaksAt takes a step of the newest version of its file.
func (s *stepper) breaksAt(step *flow.Step) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	set, f := s.breakpoints[workspace.RealPath(step.Span.File.Path)], s.edits.flowOf(step)
	return set != nil && f != nil && slices.ContainsFunc(set.steps, func(marked *flow.Step) bool {
		list, index, fate := set.in.Follow(marked, f)
		return fate != flow.Removed && list[index] == step
	})
}

// lineOf counts from 1.
func lineOf(step *flow.Step) int { return step.Line() + 1 }
