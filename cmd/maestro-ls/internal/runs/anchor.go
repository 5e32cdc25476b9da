package runs

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

// anchor follows a step through edits of its file, until the step itself is edited.
type anchor struct {
	flow *flow.Flow
	step *flow.Step
}

// stepAt returns the innermost step that holds an offset, or nil.
func stepAt(f *flow.Flow, offset int) (found *flow.Step) {
	for step := range f.AllSteps() {
		if step.Span.Contains(offset) {
			found = step
		}
	}
	return found
}

// StepOn returns the innermost step that has a part on a line, or nil.
func StepOn(f *flow.Flow, line int) (found *flow.Step) {
	for step := range f.AllSteps() {
		if f.File.LineAt(step.Span.Start) <= line && line <= lastLine(step) {
			found = step
		}
	}
	return found
}

// lastLine leaves out the line end that a block scalar takes in.
func lastLine(step *flow.Step) int {
	return step.Span.File.LineAt(step.Span.Start + len(strings.TrimRight(step.Span.Text(), " \r\n")))
}

// follow finds the step in a newer parse of its file. It is false if the step was edited or removed.
func (a anchor) follow(now *flow.Flow) (anchor, bool) {
	if now == a.flow {
		return a, true
	}
	before, after := twins(a.flow, a.step), twins(now, a.step)
	if len(before) == len(after) {
		return anchor{now, after[slices.Index(before, a.step)]}, true
	}
	// A twin came or went, so the step stays only if it lies clear of the change.
	old, text, start := a.flow.File.Text, now.File.Text, -1
	if span := a.step.Span; strings.HasPrefix(text, old[:span.End]) {
		start = span.Start
	} else if strings.HasSuffix(text, old[span.Start:]) {
		start = span.Start + len(text) - len(old)
	}
	i := slices.IndexFunc(after, func(step *flow.Step) bool { return step.Span.Start == start })
	if i < 0 {
		return anchor{}, false
	}
	return anchor{now, after[i]}, true
}

// twins lists the steps that are written as step is, whatever the line ends.
func twins(f *flow.Flow, step *flow.Step) (steps []*flow.Step) {
	written := func(s *flow.Step) string { return strings.TrimSpace(strings.ReplaceAll(s.Span.Text(), "\r\n", "\n")) }
	wanted := written(step)
	for other := range f.AllSteps() {
		if written(other) == wanted {
			steps = append(steps, other)
		}
	}
	return steps
}
