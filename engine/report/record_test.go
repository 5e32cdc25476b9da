package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/engine/event"
)

// record writes events as the runner does. Every event takes 10 ms.
type record struct {
	events []event.Event
	flows  int
}

var (
	epoch  = time.Date(2026, 3, 4, 9, 30, 0, 0, time.UTC)
	pixel  = &event.Device{ID: "emulator-5554", Name: "Pixel 8", Platform: "android", Helper: "uiautomator2", HelperVersion: "7.1"}
	iphone = &event.Device{ID: "A1", Name: "iPhone 15", Platform: "ios"}
)

func begin(start event.Event) *record {
	r := &record{}
	r.add(event.RunStart, start)
	return r
}

func (r *record) add(kind event.Kind, e event.Event) {
	e.V, e.Kind, e.Time = event.Version, kind, epoch.Add(time.Duration(len(r.events))*10*time.Millisecond)
	r.events = append(r.events, e)
}

func (r *record) end(status event.Status) *record {
	r.add(event.RunEnd, event.Event{Status: status})
	return r
}

func (r *record) run() *Run {
	var c Collector
	for _, e := range r.events {
		c.Observe(e)
	}
	return c.Run()
}

func (r *record) log() string {
	var b bytes.Buffer
	for _, e := range r.events {
		json.NewEncoder(&b).Encode(e)
	}
	return b.String()
}

type flowRecord struct {
	*record
	id, steps int
	file      string
	open      []event.Event
}

func (r *record) flow(name string, start event.Event) *flowRecord {
	r.flows++
	start.FlowID, start.Name, start.File = r.flows, name, strings.ToLower(name)+".yaml"
	r.add(event.FlowStart, start)
	return &flowRecord{record: r, id: r.flows, file: start.File}
}

// enter starts a step. Those inside a runFlow are in sub.yaml.
func (f *flowRecord) enter(title string) *flowRecord {
	f.steps++
	command, _, _ := strings.Cut(title, ":")
	e := event.Event{FlowID: f.id, StepID: f.steps, Command: command, Title: title, Source: "- " + title}
	e.Position = event.Position{File: f.file, Line: f.steps + 2, Column: 3}
	if len(f.open) > 0 {
		parent := f.open[len(f.open)-1]
		e.ParentID = parent.StepID
		if parent.Command == "runFlow" {
			e.File, e.Stack = "sub.yaml", []event.Position{parent.Position}
		}
	}
	f.add(event.StepStart, e)
	f.open = append(f.open, e)
	return f
}

func (f *flowRecord) leave(end event.Event) *flowRecord {
	e := f.open[len(f.open)-1]
	f.open = f.open[:len(f.open)-1]
	e.Status, e.Message, e.DurationMs = end.Status, end.Message, end.DurationMs
	e.Artifacts, e.NearMisses, e.Viewport = end.Artifacts, end.NearMisses, end.Viewport
	f.add(event.StepEnd, e)
	return f
}

func (f *flowRecord) pass(titles ...string) *flowRecord {
	for _, title := range titles {
		f.enter(title).leave(event.Event{Status: event.Passed})
	}
	return f
}

func (f *flowRecord) say(level event.Level, message string) *flowRecord {
	e := event.Event{FlowID: f.id, Level: level, Message: message}
	if len(f.open) > 0 {
		e.StepID = f.open[len(f.open)-1].StepID
	}
	f.add(event.Log, e)
	return f
}

func (f *flowRecord) finish(end event.Event) {
	end.FlowID = f.id
	f.add(event.FlowEnd, end)
}

func (f *flowRecord) succeed() { f.finish(event.Event{Status: event.Passed}) }

// fail fails a step, the steps around it and the flow.
func (f *flowRecord) fail(title string, end event.Event) {
	end.Status = event.Failed
	leaf := f.enter(title).open[len(f.open)-1]
	for f.leave(end); len(f.open) > 0; {
		f.leave(event.Event{Status: event.Failed, Message: end.Message})
	}
	f.finish(event.Event{Status: event.Failed, Message: end.Message, Position: leaf.Position, Stack: leaf.Stack})
}

var notShipped = event.Event{
	Message:    "nothing matches `shipped`",
	Artifacts:  []event.Artifact{{Kind: event.Screenshot, Path: "out/orders/failure.png"}, {Kind: event.DeviceLog, Path: "out/orders/device.log"}},
	NearMisses: []event.NearMiss{{Text: "Order 12 shipped", Reason: "matches only part of the text", Bounds: event.Bounds{X: 20, Y: 100, Width: 100, Height: 40}}},
	Viewport:   &event.Bounds{Width: 200, Height: 400},
}

// sample has a flow with each verdict.
func sample(dir string) *record {
	r, on := begin(event.Event{Total: 5, Dir: dir, Version: "1.0.0"}), event.Event{Device: pixel}
	login := r.flow("Login", event.Event{Device: pixel, Tags: []string{"smoke", "auth"}, Properties: map[string]string{"junitId": "T-1", "owner": "ann"}})
	login.pass("launchApp").enter("runScript: seed.js").say(event.Info, "seeded 3 users").leave(event.Event{Status: event.Passed}).succeed()
	r.flow("Orders", on).pass("launchApp").enter("runFlow: sub.yaml").pass("tapOn: Orders").fail("assertVisible: shipped", notShipped)
	r.flow("Search", on).fail("tapOn: Go", event.Event{Message: "nothing matches `Go`"})
	r.flow("Search", event.Event{Device: pixel, RetryOf: 3}).pass("tapOn: Go").succeed()
	r.flow("Banner", on).enter("tapOn: Close").leave(event.Event{Status: event.Warned, Message: "nothing matches `Close`"}).succeed()
	r.flow("Basket", event.Event{}).finish(event.Event{Status: event.Skipped, Message: "an earlier flow failed"})
	return r.end(event.Failed)
}

// hostile is text that would do harm in a terminal, in XML or in a page.
const hostile = "`<script>window.hit=1</script>`</script></title><img src=x onerror=\"window.hit=1\">'&]]>\x1b[2J\x00\r\u009b\u202e\ufffe\xff{{.}}"

func hostileRun() *record {
	r := begin(event.Event{Total: 2, Name: hostile, Version: hostile})
	r.add(event.Log, event.Event{Level: event.Error, Message: hostile})
	start := event.Event{Device: &event.Device{Name: hostile, Helper: hostile, HelperVersion: hostile}, Tags: []string{hostile}, Properties: map[string]string{hostile: hostile, "junitId": hostile}}
	r.flow(hostile, start).pass(hostile).enter("runFlow: "+hostile).say(event.Level(hostile), hostile).fail(hostile, event.Event{
		Message: hostile, Viewport: notShipped.Viewport, NearMisses: []event.NearMiss{{Text: hostile, ID: hostile, Reason: hostile}},
		Artifacts: []event.Artifact{{Kind: event.Screenshot, Path: hostile}, {Kind: event.ArtifactKind(hostile), Path: "javascript:window.hit=1"}},
	})
	r.flow(hostile, start).enter(hostile).leave(event.Event{Status: event.Status(hostile)}).finish(event.Event{Status: event.Skipped, Message: hostile})
	return r.end(event.Failed)
}

// suite has n flows of 20 steps, and one in ten fails.
func suite(n int) *record {
	r := begin(event.Event{Total: n})
	for i := range n {
		f := r.flow(fmt.Sprint("Flow", i), event.Event{Device: pixel})
		for k := range 19 {
			f.pass(fmt.Sprint("tapOn: Item ", k))
		}
		if i%10 == 0 {
			f.fail("assertVisible: shipped", notShipped)
		} else {
			f.pass("back").succeed()
		}
	}
	return r.end(event.Failed)
}

func verdicts(run *Run) string {
	var list []string
	for _, f := range run.Flows {
		list = append(list, f.Name+" "+f.verdict().String())
	}
	return strings.Join(list, ", ")
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("-want +got:\n%s\ngot:\n%s", diff, got)
	}
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
