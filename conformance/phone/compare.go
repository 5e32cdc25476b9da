package phone

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/maestro"
)

// CaptureTime matters to Maestro, which polls without sleeping.
const CaptureTime = 100 * time.Millisecond

// Apps are those that each flow runs on.
var Apps = []App{
	{Name: "quick", Delay: 50 * time.Millisecond, Transition: 300 * time.Millisecond, Capture: CaptureTime},
	{Name: "slow", Delay: 600 * time.Millisecond, Transition: 300 * time.Millisecond, Capture: CaptureTime},
	{Name: "hanging", Capture: CaptureTime, Hangs: true},
}

// Compare runs the flows in both engines on each of Apps, and returns the differences.
func Compare(flows []Flow, declared divergence.List, scratch string, progress io.Writer) (differences []string, err error) {
	var runs []Run
	for _, s := range RehearseAll(flows, true, scratch) {
		for _, app := range Apps {
			runs = append(runs, Run{s, app})
		}
	}
	// The longest go first, so that none of them is left to run alone.
	slices.SortStableFunc(runs, func(a, b Run) int { return len(b.screens) - len(a.screens) })
	totals := tally{}
	// Both run in real time, where a busy machine can change an outcome. So a difference that nobody declared has to show twice.
	for try := 1; len(runs) > 0; try++ {
		fmt.Fprintf(progress, "%d runs here and in Maestro %s, try %d\n", len(runs), maestro.Version, try)
		ours, theirs, err := Both(runs, scratch)
		if err != nil {
			return nil, err
		}
		var again []Run
		for i, r := range runs {
			found := r.Differences(ours[i], theirs[i])
			if try == 1 && declared.Undeclared(divergence.Phone, found) != nil {
				again = append(again, r)
				continue
			}
			totals.add(r, ours[i], theirs[i])
			differences = append(differences, found...)
		}
		runs = again
	}
	totals.print(progress)
	return differences, nil
}

// Differences words each way in which Maestro's outcome is not ours. It ends where the two lists of actions part.
func (r Run) Differences(ours, theirs Outcome) (list []string) {
	add := func(format string, args ...any) {
		line := fmt.Sprintf("%s, %s app: ", r.Name, r.App.Name) + fmt.Sprintf(format, args...)
		if !slices.Contains(list, line) {
			list = append(list, line)
		}
	}
	here, there := len(ours.Actions), len(theirs.Actions)
	ours, theirs = r.folded(ours), r.folded(theirs)
	if here-len(ours.Actions) != there-len(theirs.Actions) {
		add("a swipe is repeated %d times in Maestro, and %d times here", there-len(theirs.Actions), here-len(ours.Actions))
	}
	parting := r.parting(ours.Actions, theirs.Actions)
	for i := range parting {
		here, there := ours.Actions[i], theirs.Actions[i]
		switch {
		case here.Early && !there.Early:
			add("we send %s before the app has answered %s", here.Kind, lastInput(ours.Actions[:i]))
		case there.Early && !here.Early:
			add("Maestro sends %s before the app has answered %s", there.Kind, lastInput(theirs.Actions[:i]))
		case here.Detail != there.Detail && !here.random && !there.Early:
			add("`%s` in Maestro, `%s` here", there, here)
		}
	}
	if parting == max(len(ours.Actions), len(theirs.Actions)) && ours.Passed == theirs.Passed {
		return list
	}
	who := "we leave"
	if r.followsScript(ours) {
		who = "Maestro leaves"
	} else if r.App.Hangs {
		who = "both are off"
	}
	add("%s the script after %s: %s in Maestro, %s here", who, lastInput(ours.Actions[:parting]), theirs.from(parting), ours.from(parting))
	return list
}

// folded keeps one of each series of equal swipes on an app that hangs, so that
// the comparison goes on after a search that ran until its timeout.
func (r Run) folded(o Outcome) Outcome {
	if r.App.Hangs {
		o.Actions = slices.CompactFunc(slices.Clone(o.Actions), func(a, b Action) bool { return a.Kind == "swipe" && a == b })
	}
	return o
}

// followsScript reports whether a flow went as in its rehearsal.
func (r Run) followsScript(o Outcome) bool {
	return o.Passed == r.Rehearsal.Passed && r.parting(o.Actions, r.Rehearsal.Actions) == max(len(o.Actions), len(r.Rehearsal.Actions))
}

// parting is the place of the first actions that are of different kinds, or tap different elements.
func (r Run) parting(a, b []Action) int {
	for i := range min(len(a), len(b)) {
		if a[i].Kind != b[i].Kind || a[i].target != b[i].target {
			return i
		}
	}
	return min(len(a), len(b))
}

func lastInput(actions []Action) string {
	for _, a := range slices.Backward(actions) {
		if a.input {
			return a.Kind
		}
	}
	return "the start"
}

// from says how a flow went on from one of its actions.
func (o Outcome) from(place int) string {
	verdict := "passes"
	if !o.Passed {
		verdict = fmt.Sprintf("fails (%.160s)", strings.Join(strings.Fields(o.Message), " "))
	}
	if place == len(o.Actions) {
		return verdict
	}
	return fmt.Sprintf("sends `%s` and %s", o.Actions[place], verdict)
}

// tally sums up the runs on each app.
type tally map[string]*sums

type sums struct{ flows, sameVerdict, sameActions, passedHere, passedThere, actions int }

func (t tally) add(r Run, ours, theirs Outcome) {
	if t[r.App.Name] == nil {
		t[r.App.Name] = new(sums)
	}
	ours, theirs = r.folded(ours), r.folded(theirs)
	sum, parting := t[r.App.Name], r.parting(ours.Actions, theirs.Actions)
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	sum.flows++
	sum.actions += parting
	count(&sum.sameVerdict, ours.Passed == theirs.Passed)
	count(&sum.sameActions, parting == max(len(ours.Actions), len(theirs.Actions)))
	count(&sum.passedHere, ours.Passed)
	count(&sum.passedThere, theirs.Passed)
}

func (t tally) print(w io.Writer) {
	fmt.Fprint(w, "| App | Flows | Pass here | Pass in Maestro | Same verdict | Same actions | Actions compared |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, app := range Apps {
		if s := t[app.Name]; s != nil {
			fmt.Fprintf(w, "| %s | %d | %d | %d | %d | %d | %d |\n", app.Name, s.flows, s.passedHere, s.passedThere, s.sameVerdict, s.sameActions, s.actions)
		}
	}
}
