package runs

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
)

const header = "appId: shop\n---\n"

// bench feeds events about one file, whose steps start on line 3.
type bench struct {
	*Failures
	t    *testing.T
	path string
}

func newBench(t *testing.T, steps string) *bench {
	b := &bench{NewFailures(workspace.New("")), t, filepath.Join(t.TempDir(), "flow.yaml")}
	b.edit(steps)
	return b
}

func (b *bench) edit(steps string) { b.ws.SetBuffer(b.path, header+steps) }

func (b *bench) flow() *flow.Flow {
	f, _ := b.ws.Flow(b.path)
	return f
}

func (b *bench) start() *Record {
	r := b.NewRecord(b.flow())
	r.Observe(event.Event{Kind: event.RunStart, Dir: filepath.Dir(b.path)})
	return r
}

func at(line, column int) event.Position {
	return event.Position{File: "flow.yaml", Line: line, Column: column}
}

// play sends a step's start, then whatever runs inside it, then its end.
func play(r *Record, step event.Event, status event.Status, inside ...func()) {
	step.Kind = event.StepStart
	r.Observe(step)
	for _, run := range inside {
		run()
	}
	step.Kind, step.Status, step.Message = event.StepEnd, status, "not found"
	r.Observe(step)
}

func (b *bench) want(lines ...int) {
	b.t.Helper()
	var got []int
	for _, d := range b.Diagnostics(b.path) {
		line, _ := d.Span.LineColumn()
		got = append(got, line)
	}
	if diff := cmp.Diff(lines, got); diff != "" {
		b.t.Errorf("lines with failures (-want +got):\n%s", diff)
	}
}

func TestFailureFollowsItsStepUntilThatIsEdited(t *testing.T) {
	const steps = "- tapOn: A\n- tapOn: B\n- tapOn: A\n"
	for name, test := range map[string]struct {
		after string
		lines []int
	}{
		"no change":             {steps, []int{5}},
		"lines above":           {"# note\n- back\n" + steps, []int{7}},
		"edits on both sides":   {"- back\n" + steps + "- back\n", []int{6}},
		"a twin above":          {"- tapOn: A\n" + steps, []int{6}},
		"a twin below":          {steps + "- tapOn: A\n", []int{5}},
		"its twin removed":      {"- tapOn: B\n- tapOn: A\n", []int{4}},
		"other line ends":       {strings.ReplaceAll(steps, "\n", "\r\n"), []int{5}},
		"a comment after it":    {"- tapOn: A\n- tapOn: B\n- tapOn: A # why\n", []int{5}},
		"text added at its end": {"- tapOn: A\n- tapOn: B\n- tapOn: AB\n", nil},
		"removed":               {"- tapOn: A\n- tapOn: B\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, steps)
			play(b.start(), event.Event{FlowID: 1, StepID: 3, Position: at(5, 3)}, event.Failed)
			b.edit(test.after)
			b.want(test.lines...)
			if b.edit(steps); test.lines == nil {
				b.want()
			}
		})
	}
}

func TestEditsDuringARunMoveItsEvents(t *testing.T) {
	b := newBench(t, "- tapOn: A\n- tapOn: B\n")
	r := b.start()
	b.edit("- back\n- tapOn: edited\n- tapOn: B\n")
	play(r, event.Event{FlowID: 1, StepID: 2, Position: at(4, 3)}, event.Failed)
	b.want(5)
	if span, _ := r.Locate(event.Event{Position: at(4, 3)}); span.Text() != "tapOn: B" {
		t.Errorf("the event is placed on %q", span.Text())
	}
	if span, _ := r.Locate(event.Event{Position: at(3, 3)}); span.File != nil {
		t.Errorf("the event of an edited step is placed on %q", span.Text())
	}
}

func TestOnlyTheInnermostStepFailsAndItsBlockMayTakeThatBack(t *testing.T) {
	for status, lines := range map[event.Status][]int{event.Failed: {5}, event.Warned: nil, event.Passed: nil} {
		b := newBench(t, "- retry:\n    commands:\n      - tapOn: A\n")
		r := b.start()
		play(r, event.Event{FlowID: 1, StepID: 1, Position: at(3, 3)}, status, func() {
			for id := 2; id < 4; id++ {
				play(r, event.Event{FlowID: 1, StepID: id, ParentID: 1, Position: at(5, 9)}, event.Failed)
			}
		})
		b.want(lines...)
	}
}

func TestFailureOfALoneStepLastsUntilALaterRunReachesIt(t *testing.T) {
	b := newBench(t, "- tapOn: A\n- tapOn: B\n")
	r := b.start()
	play(r, event.Event{FlowID: 1, StepID: 1, Position: at(4, 3)}, event.Failed)
	b.want(4)

	r = b.start()
	play(r, event.Event{FlowID: 1, StepID: 1, Position: at(3, 3), Interrupted: true}, event.Failed)
	b.want(4)
	play(r, event.Event{FlowID: 1, StepID: 2, Position: at(4, 3)}, event.Passed)
	b.want()
}

func TestNearMissFixes(t *testing.T) {
	for _, test := range []struct{ step, field, value, want string }{
		{"tapOn: Bsket", "text", "Basket", "tapOn: Basket"},
		{"tapOn: 'yes'", "text", "Yes", `tapOn: "Yes"`},
		{"tapOn: x", "text", "a: ${b}", `tapOn: 'a: \${b}'`},
		{"tapOn: save", "id", "save", "tapOn: { id: save }"},
		{"tapOn:\n    id: Save # why\n    index: 1", "text", "Save", "tapOn:\n    text: Save # why\n    index: 1"},
		{"tapOn: {text: a, id: b, below: c}", "id", "d", "tapOn: {text: a, id: d, below: c}"},
		{"scrollUntilVisible:\n    element: Ned", "text", "End", "scrollUntilVisible:\n    element: End"},
	} {
		b := newBench(t, fmt.Sprintf("- %s\n", test.step))
		misses := []event.NearMiss{{Reason: "is disabled"}, {Field: test.field, Value: test.value}}
		play(b.start(), event.Event{FlowID: 1, StepID: 1, Position: at(3, 3), NearMisses: misses}, event.Failed)
		fixes := b.Diagnostics(b.path)[0].Fixes
		if len(fixes) != 1 {
			t.Fatalf("%s: %d fixes", test.step, len(fixes))
		}
		if got := b.flow().File.Apply(fixes[0].Edits); got != header+"- "+test.want+"\n" {
			t.Errorf("%s becomes\n%s", test.step, got)
		}
	}
}
