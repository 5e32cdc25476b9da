package mcp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/engine/event"
)

// maxRemarks limits the logs, warnings and skipped steps in an answer, which a loop can make without end.
const maxRemarks = 200

// account is a run in few words: each flow's verdict, and what went wrong or did not run.
type account struct {
	inline   inline
	lines    []string
	remarks  int
	verdicts []event.Status
	output   string
	passed   bool
	// last is the file of the last flow that had the device, and endsFailed says that it failed.
	last       string
	endsFailed bool
	// hasDevice and failed are of the flow under way.
	hasDevice bool
	failed    map[event.Position]event.Event
}

func (a *account) observe(e event.Event) {
	switch e.Kind {
	case event.FlowStart:
		a.hasDevice, a.failed = e.Device != nil, map[event.Position]event.Event{}
		if a.hasDevice {
			a.last = e.File
		}
		a.say("flow %s", e.File)
	case event.Log:
		a.remark("  %s: %s", e.Level, e.Message)
	case event.StepEnd:
		switch e.Status {
		case event.Failed:
			a.failed[e.Position] = e
		case event.Warned:
			a.remark("  warning at %s:%d: %s", e.File, e.Line, e.Message)
		case event.Skipped:
			a.remark("  skipped %s:%d: %s", e.File, e.Line, e.Message)
		}
	case event.FlowEnd:
		a.verdicts = append(a.verdicts, e.Status)
		if a.hasDevice {
			a.endsFailed = e.Status == event.Failed
		}
		a.end(e)
	}
}

func (a *account) end(e event.Event) {
	step := a.failed[e.Position]
	if e.Status == event.Failed {
		a.say("  failed at %s:%d: %s\n%s%s", e.File, e.Line, step.Title, e.Message, event.ListNearMisses(step.NearMisses, strconv.Quote))
	} else {
		a.say("  %s %s", e.Status, e.Message)
	}
	for _, caller := range step.Stack {
		a.say("  called from %s:%d", caller.File, caller.Line)
	}
	for _, artifact := range slices.Concat(step.Artifacts, e.Artifacts) {
		a.say("  %s: %s", artifact.Kind, artifact.Path)
	}
}

func (a *account) say(format string, values ...any) {
	a.lines = append(a.lines, strings.TrimRight(fmt.Sprintf(format, values...), " "))
}

func (a *account) remark(format string, values ...any) {
	a.remarks++
	if a.remarks <= maxRemarks {
		a.say(format, values...)
	}
}

func (a *account) String() string {
	if a.last == "" && a.output != "" {
		return a.inline.renumber(strings.TrimSpace(a.output)) // the events of a refused run only repeat it
	}
	lines := slices.Clone(a.lines)
	if more := a.remarks - maxRemarks; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more logs, warnings and skipped steps are left out.", more))
	}
	if len(a.verdicts) > 1 {
		lines = append(lines, "Flows: "+tally(a.verdicts)+".")
	}
	return a.inline.renumber(strings.TrimSpace(strings.Join(append(lines, a.output), "\n")))
}

func tally(verdicts []event.Status) string {
	counts := map[event.Status]int{}
	for _, verdict := range verdicts {
		counts[verdict]++
	}
	var parts []string
	for _, status := range []event.Status{event.Passed, event.Warned, event.Failed, event.Skipped} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return strings.Join(parts, ", ")
}
