package debugger

import (
	"math"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
)

// stepper decides where the run stops, and where it goes on.
type stepper struct {
	*debugger
	edits *edits
	// levels holds where the run is in each list that is open, outermost first.
	levels []level

	// stopDepth is the deepest level at which the next step stops, with stopReason.
	stopDepth  int
	stopReason string
	// passing is true while the run goes back to the step that it was paused at.
	passing bool
	// target is where a restart or a goto leads, once the lists inside it are left.
	target *place
}

const (
	noStop   = -1
	anyDepth = math.MaxInt
)

// place is a step in the list that is open at a depth.
type place struct {
	depth int
	steps []*flow.Step
	index int
}

type level struct {
	place
	// scopes counts those that are open at its step.
	scopes int
}

func newStepper(d *debugger, ws *workspace.Workspace) *stepper {
	s := &stepper{debugger: d, edits: newEdits(ws), stopDepth: noStop}
	if d.launch.StopOnEntry {
		s.stopDepth, s.stopReason = anyDepth, "entry"
	}
	return s
}

// Before implements engine.Stepper.
func (s *stepper) Before(at *engine.Pause) *engine.Jump {
	here := s.enter(at)
	if s.target != nil {
		return s.towardsTarget(here.depth)
	}
	if now, _ := s.edits.follow(here); !sameList(now.steps, here.steps) {
		return now.jump()
	}
	switch {
	case s.passing:
		s.passing = false
		return nil
	case s.pauseWanted.Swap(false):
		return s.wait(at, "pause")
	case here.depth <= s.stopDepth:
		return s.wait(at, s.stopReason)
	case s.breaksAt(at.Steps[at.Index]):
		return s.wait(at, "breakpoint")
	}
	return nil
}

// Interrupts implements engine.Interrupter.
func (s *stepper) Interrupts() bool { return s.pauseWanted.Load() }

// After implements engine.Stepper.
func (s *stepper) After(at *engine.Pause) *engine.Jump {
	here := s.enter(at)
	switch {
	case s.target != nil:
		return s.towardsTarget(here.depth)
	case at.Fatal:
		return s.wait(at, "exception")
	case at.Err != nil:
		return nil
	}
	// Steps that were added below this one since it began run too.
	now, kept := s.edits.follow(here)
	if kept {
		now.index++
	}
	return now.jump()
}

func (s *stepper) enter(at *engine.Pause) place {
	here := place{len(at.Stack()) - 1, at.Steps, at.Index}
	s.levels = append(s.levels[:here.depth], level{here, len(at.Variables().Scopes())})
	return here
}

func (s *stepper) towardsTarget(depth int) *engine.Jump {
	target := s.target
	if depth > target.depth {
		return &engine.Jump{Leave: true}
	}
	s.target = nil
	return target.jump()
}

func (p place) jump() *engine.Jump { return &engine.Jump{Steps: p.steps, Index: p.index} }

func sameList(a, b []*flow.Step) bool { return len(a) == len(b) && (len(a) == 0 || a[0] == b[0]) }
