package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// difference is one way in which a step of a failed attempt is unlike that of one that passed.
type difference struct {
	Step int `json:"step"` // its id, which counts the steps before it
	// What is the aspect, and Failed and Passed are how each attempt had it.
	What   string `json:"what"`
	Failed string `json:"failed"`
	Passed string `json:"passed"`
}

const maxDifferences = 50

// compare lists the differences in the order of the steps, until the attempts take different paths.
func compare(failed, passed *attempt) (list []difference) {
	others := map[int]int{}
	for i, s := range passed.Steps {
		others[s.ID] = i
	}
	failedAt, failedTroubles := failed.troubles()
	passedAt, passedTroubles := passed.troubles()
	for i, f := range failed.Steps {
		j, known := others[f.ID]
		if !known {
			continue
		}
		p := passed.Steps[j]
		differ := func(what, inFailed, inPassed string) {
			if inFailed != inPassed && len(list) < maxDifferences {
				list = append(list, difference{f.ID, what, inFailed, inPassed})
			}
		}
		if f.Position != p.Position {
			differ("the step that ran", f.Title, p.Title)
			break
		}
		// A block has the status and the screens of its steps, which come after it.
		if failed.isBlock(i) && passed.isBlock(j) {
			continue
		}
		// Only an action waits for rest, so only its screen tells more than timing.
		if f.Acts && p.Acts && f.Before >= 0 && p.Before >= 0 {
			inFailed, inPassed := apart(failed.words(f.Before), passed.words(p.Before))
			differ("the screen before it", inFailed, inPassed)
		}
		// An error that both have is no difference, though it came a step later in one.
		differ("errors", lacking(failedAt[f.ID], passedTroubles), lacking(passedAt[p.ID], failedTroubles))
		differ("the result", string(f.Status), string(p.Status))
		if f.Status == p.Status {
			differ("the element", nameOf(f.Target), nameOf(p.Target))
		} else if f.After >= 0 && p.After >= 0 {
			inFailed, inPassed := apart(failed.words(f.After), passed.words(p.After))
			differ("the screen", inFailed, inPassed)
		}
	}
	return list
}

func (a *attempt) isBlock(i int) bool {
	return i+1 < len(a.Steps) && a.Steps[i+1].Depth > a.Steps[i].Depth
}

// incidental is what differs between any two runs: times of day, and long ids.
var incidental = lazy.Regexp(`\b\d{1,2}:\d\d(:\d\d)?(\.\d+)?\b|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b\d{10,}\b`)

func steady(text string) string { return incidental().ReplaceAllString(text, "…") }

func nameOf(t *event.Target) string {
	switch {
	case t == nil:
		return "none"
	case t.Text == "":
		return "id " + steady(t.ID)
	}
	return fmt.Sprintf("%q", steady(t.Text))
}

// words lists what a frame reads, with the states that a flow can depend on.
func (a *attempt) words(frame int) (list []string) {
	for _, index := range a.Frames[frame].Elements {
		e := a.Elements[index]
		name := cmp.Or(e.Text, e.Label, e.Hint)
		states := slices.DeleteFunc(slices.Clone(e.States), func(s string) bool { return s != "checked" && s != "selected" && s != "disabled" })
		if name == "" && len(states) > 0 {
			name = strings.Join(append([]string{e.Type}, e.IDs...), " ")
		}
		if name != "" {
			list = append(list, strings.Join(append([]string{fmt.Sprintf("%q", steady(name))}, states...), " "))
		}
	}
	return list
}

// troubles lists a page's errors, by step and all together. A phone's log is no
// guide, as that of an attempt that passed is not read.
func (a *attempt) troubles() (byStep map[int][]string, all []string) {
	byStep = map[int][]string{}
	for _, e := range a.Entries {
		if e.Failed && e.Kind != deviceEntry {
			byStep[e.Step], all = append(byStep[e.Step], troubleOf(e)), append(all, troubleOf(e))
		}
	}
	return byStep, all
}

func troubleOf(e entryView) string {
	line, _, _ := strings.Cut(e.Text, "\n")
	if e.Kind == device.RequestEntry {
		line += ": " + e.Outcome
	}
	return steady(line)
}

// apart gives what each list has that the other lacks.
func apart(a, b []string) (onlyA, onlyB string) { return lacking(a, b), lacking(b, a) }

func lacking(list, other []string) string {
	const most = 8
	if len(list) == 0 {
		return ""
	}
	counts := map[string]int{}
	for _, item := range other {
		counts[item]++
	}
	var only []string
	for _, item := range list {
		counts[item]--
		if counts[item] < 0 {
			only = append(only, item)
		}
	}
	if len(only) > most {
		only = append(only[:most], fmt.Sprintf("and %d more", len(only)-most))
	}
	return strings.Join(only, ", ")
}
