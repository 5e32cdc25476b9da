package debugger

import (
	"fmt"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// edits finds a run's place again in files that were edited while it was paused.
type edits struct {
	ws *workspace.Workspace
	// replaced holds the versions that the run may still be in.
	replaced map[*source.File]*flow.Flow
}

func newEdits(ws *workspace.Workspace) *edits { return &edits{ws, map[*source.File]*flow.Flow{}} }

// reload reads again each file of a flow that has changed, in the editor or else on disk.
func (e *edits) reload(root string, buffers map[string]string) (changed bool, err error) {
	paths, latest := []string{root}, runner.Workspace(session.Request{Buffers: buffers})
	if f, err := e.ws.Flow(root); err == nil {
		for _, reached := range e.ws.Reach(f) {
			for slot := range reached.Refs() {
				if slot.Shape.Role != flow.MediaFile {
					paths = append(paths, slot.Ref.Path)
				}
			}
		}
	}
	for _, path := range paths {
		old, _ := e.ws.File(path)
		now, _ := latest.File(path)
		if old == now || old != nil && now != nil && old.Text == now.Text {
			continue
		}
		if f, err := e.ws.Flow(path); err == nil {
			e.replaced[old] = f
		}
		e.ws.CloseBuffer(path)
		changed = true
	}
	// A file that the edit names for the first time may be unsaved too.
	for path, text := range buffers {
		if file, _ := e.ws.File(path); file == nil || file.Text != text {
			e.ws.SetBuffer(path, text)
		}
	}
	if fault := lint.New(e.ws).Blocking(root).FirstError(); fault != nil {
		return changed, fmt.Errorf("fix this first: %s: %s", fault.Span, fault.Message)
	}
	return changed, nil
}

// flowOf is the newest version of a step's file, or nil.
func (e *edits) flowOf(step *flow.Step) *flow.Flow {
	f, _ := e.ws.Flow(step.Span.File.Path)
	return f
}

// follow maps a place to the newest version of its file. If its step is gone,
// kept is false and the place is that of the next.
func (e *edits) follow(p place) (now place, kept bool) {
	if len(p.steps) == 0 || e.replaced[p.steps[0].Span.File] == nil {
		return p, true
	}
	step := p.steps[p.index]
	newest := e.flowOf(step)
	if newest == nil {
		return place{depth: p.depth}, false
	}
	list, index, fate := e.replaced[step.Span.File].Follow(step, newest)
	return place{p.depth, list, index}, fate != flow.Removed
}

// envOf is a scope's `env` in the newest version of its file. One whose step is gone stays as it was.
func (e *edits) envOf(scope engine.Scope) flow.Env {
	if scope.Flow != nil {
		if f, err := e.ws.Flow(scope.Flow.File.Path); err == nil {
			return f.Header.Env
		}
		return scope.Env
	}
	now, kept := e.follow(place{steps: []*flow.Step{scope.Step}})
	if !kept {
		return scope.Env
	}
	if args := flow.RunFlow.Args(now.steps[now.index]); args != nil {
		return args.Env
	}
	if args := flow.Retry.Args(now.steps[now.index]); args != nil {
		return args.Env
	}
	return scope.Env
}
