package flow

import (
	"slices"
	"strings"
)

// Lines in this file count from 0.

// Line is the step's first line.
func (s *Step) Line() int { return s.Span.File.LineAt(s.Span.Start) }

// LastLine leaves out the line end that closes a block scalar.
func (s *Step) LastLine() int {
	return s.Span.File.LineAt(s.Span.Start + len(strings.TrimRight(s.Span.Text(), " \r\n")))
}

// StepAt returns the innermost step that holds an offset, or nil.
func (f *Flow) StepAt(offset int) *Step {
	return f.innermost(func(s *Step) bool { return s.Span.Contains(offset) })
}

// StepOn returns the innermost step that has a part on a line, or nil.
func (f *Flow) StepOn(line int) *Step {
	return f.innermost(func(s *Step) bool { return s.Line() <= line && line <= s.LastLine() })
}

func (f *Flow) innermost(holds func(*Step) bool) (found *Step) {
	for step := range f.AllSteps() {
		if holds(step) {
			found = step
		}
	}
	return found
}

// StepFrom is StepOn, or else the nearest step below the line, or nil.
func (f *Flow) StepFrom(line int) (found *Step) {
	if on := f.StepOn(line); on != nil {
		return on
	}
	for step := range f.AllSteps() {
		if step.Line() > line && (found == nil || step.Line() < found.Line()) {
			found = step
		}
	}
	return found
}

// TopLevel returns the step of the flow's body that is or holds step. It is nil in a hook.
func (f *Flow) TopLevel(step *Step) *Step {
	for step != nil && !slices.Contains(f.Steps, step) {
		step = step.Parent
	}
	return step
}
