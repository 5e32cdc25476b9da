package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/report"
	"maestro-tools/engine/suite"
)

// refuse reports a run that could not start. Each flow that holds or reaches an error fails there.
func (t *test) refuse(cause error, emit event.Observer) {
	plan, message := cmp.Or(t.plan, &suite.Plan{}), cause.Error()
	emit(t.runStart(len(plan.Entries)))
	firstIn := map[*source.File]*source.Diagnostic{}
	if invalid, ok := errors.AsType[*suite.InvalidError](cause); ok {
		faults := t.masked(invalid.Diagnostics)
		for _, fault := range slices.Backward(faults) {
			firstIn[fault.Span.File] = fault
		}
		message = (&suite.InvalidError{Diagnostics: faults}).Error()
	}
	emit(event.Event{Kind: event.Log, Level: event.Error, Message: message})
	for i, entry := range plan.Entries {
		end := event.Event{Status: event.Skipped, Message: "the run could not start"}
		reached := t.Workspace.Reach(entry.Flow)
		if at := slices.IndexFunc(reached, func(f *flow.Flow) bool { return firstIn[f.File] != nil }); at >= 0 {
			fault := firstIn[reached[at].File]
			end.Status, end.Message, end.Position = event.Failed, fault.Message, engine.Position(fault.Span)
		}
		suite.ReportNotRun(emit, i+1, entry.Flow, end)
	}
}

// complain says why a run could not start or its report be written.
func (t *test) complain(err error) {
	for _, cause := range causes(err) {
		invalid, ok := errors.AsType[*suite.InvalidError](cause)
		if !ok {
			fmt.Fprintf(t.Err, "maestro-run: %s\n", t.runner.Secrets.Mask(cause.Error()))
			continue
		}
		for _, fault := range t.masked(invalid.Diagnostics) {
			fault.Print(t.Err, report.OptionsFor(t.Err, t.Report.NoColour).Colour)
		}
		noun := "errors"
		if len(invalid.Diagnostics) == 1 {
			noun = "error"
		}
		fmt.Fprintf(t.Err, "Nothing was run: fix the %s above first.\n", noun)
		if advice := lint.Advice(invalid.Diagnostics); advice != "" {
			fmt.Fprintln(t.Err, advice)
		}
	}
}

// masked is for diagnostics, whose files may be ones that no flow of the plan has reached.
func (t *test) masked(faults source.Diagnostics) (masked source.Diagnostics) {
	var paths []string
	for _, d := range faults {
		paths = append(paths, d.Span.File.Path)
	}
	t.Workspace.AddSecrets(t.runner.Secrets, slices.Compact(paths)...)
	for _, d := range faults {
		masked = append(masked, t.runner.Secrets.Diagnostic(d))
	}
	return masked
}

// causes takes joined errors apart.
func causes(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	for _, part := range joined.Unwrap() {
		all = append(all, causes(part)...)
	}
	return all
}
