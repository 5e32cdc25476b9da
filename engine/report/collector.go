package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"maestro-tools/engine/event"
)

const (
	// maxKeptSteps bounds what a long loop costs: past it, a flow's nested steps
	// are only counted, unless they have something to show.
	maxKeptSteps = 2000
	// maxLogBytes bounds what a flow's scripts can make a report hold.
	maxLogBytes = 1 << 20
	// maxStepDepth is far above what a flow can nest. It stops a damaged log from overflowing the stack.
	maxStepDepth = 5000
)

// Collector builds a Run from events. Its zero value is ready, and a runStart begins afresh.
type Collector struct {
	run     Run
	origin  *origin
	ended   bool
	slots   map[int]int // a flow id's index in run.Flows
	running map[int]*attempt
}

// attempt is a flow that has not ended.
type attempt struct {
	*Flow
	open map[int]*openStep
	kept int
	// logged counts bytes, and one more for each line.
	logged int
}

type openStep struct {
	*Step
	parent *openStep
	depth  int
}

// Observe records one event. It ignores those that it cannot place.
func (c *Collector) Observe(e event.Event) {
	if e.Kind == event.RunStart || c.origin == nil {
		*c = Collector{origin: &origin{start: e.Time, dir: e.Dir, shard: e.Shard, plan: e.Plan}, slots: map[int]int{}, running: map[int]*attempt{}}
		c.run = Run{Start: e.Time, origins: []*origin{c.origin}}
	}
	if e.Time.After(c.run.End) {
		c.run.End = e.Time
	}
	switch a := c.running[e.FlowID]; {
	case e.Kind == event.RunStart:
		c.run.Name, c.run.Version = e.Name, e.Version
	case e.Kind == event.RunEnd:
		c.ended, c.run.faulted, c.run.Interrupted = true, e.Status == event.Failed, e.Interrupted
		if e.Message != "" {
			c.run.Logs = append(c.run.Logs, Log{Level: event.Error, Message: e.Message})
		}
	case e.Kind == event.FlowStart:
		c.startFlow(e)
	case a == nil && e.Kind == event.Log:
		c.run.Logs = append(c.run.Logs, logOf(e))
	case a == nil:
	case e.Kind == event.StepStart:
		a.startStep(e)
	case e.Kind == event.StepEnd:
		a.endStep(e)
	case e.Kind == event.Log:
		a.log(e)
	case e.Kind == event.FlowEnd:
		a.end(e)
		delete(c.running, e.FlowID)
	}
}

// Run ends the collection. Flows that are still running fail as interrupted.
func (c *Collector) Run() *Run {
	for id, a := range c.running {
		a.end(event.Event{Time: c.run.End, Status: event.Failed, Message: cutOff})
		delete(c.running, id)
	}
	run := c.run
	run.Interrupted = run.Interrupted || c.origin != nil && !c.ended
	return &run
}

const cutOff = "interrupted: the run stopped before this ended"

func (c *Collector) startFlow(e event.Event) {
	f := &Flow{
		Name: cmp.Or(e.Name, e.File), File: e.File, Tags: e.Tags, Properties: e.Properties, Device: e.Device, Start: e.Time, Repeat: e.Repeat,
		Outcome: Outcome{Status: event.Failed, Message: cutOff}, origin: c.origin, latencies: map[string]event.Latencies{},
	}
	slot, isRetry := c.slots[e.RetryOf]
	if isRetry && e.RetryOf != 0 {
		replaced := c.run.Flows[slot]
		f.Earlier, replaced.Earlier = append(replaced.Earlier, replaced), nil
		c.run.Flows[slot] = f
	} else {
		slot, c.run.Flows = len(c.run.Flows), append(c.run.Flows, f)
	}
	c.slots[e.FlowID], c.running[e.FlowID] = slot, &attempt{Flow: f, open: map[int]*openStep{}}
}

func (a *attempt) startStep(e event.Event) {
	s := &openStep{Step: &Step{Command: e.Command, Title: cmp.Or(e.Title, e.Command), Source: e.Source, Hook: e.Hook, Start: e.Time}}
	s.Position, s.Stack = e.Position, e.Stack
	if parent := a.open[e.ParentID]; parent != nil && parent.depth < maxStepDepth {
		s.parent, s.depth, parent.Steps = parent, parent.depth+1, append(parent.Steps, s.Step)
	} else {
		a.Steps = append(a.Steps, s.Step)
	}
	a.open[e.StepID] = s
}

func (a *attempt) endStep(e event.Event) {
	if a.open[e.StepID] == nil {
		a.startStep(e)
	}
	s := a.open[e.StepID]
	delete(a.open, e.StepID)
	s.finish(e, s.Start)
	if s.Status == event.Warned {
		a.warnings++
	}
	if s.Status == event.Passed && len(s.Steps)+s.Omitted == 0 {
		latencies := a.latencies[s.Command]
		latencies.Add(s.Duration)
		a.latencies[s.Command] = latencies
	}
	if p := s.parent; a.kept >= maxKeptSteps && p != nil && s.uneventful() && p.Steps[len(p.Steps)-1] == s.Step {
		p.Steps, p.Omitted = p.Steps[:len(p.Steps)-1], p.Omitted+1+s.Omitted
	} else {
		a.kept++
	}
}

func (s *Step) uneventful() bool {
	return (s.Status == event.Passed || s.Status == event.Skipped) && len(s.Steps)+len(s.Logs)+len(s.Artifacts) == 0
}

func (a *attempt) log(e event.Event) {
	owner := &a.Outcome
	if s := a.open[e.StepID]; s != nil {
		owner = &s.Outcome
	}
	if e.Level == event.Warning {
		a.warnings++
	}
	if a.logged > maxLogBytes {
		return
	}
	a.logged += len(e.Message) + 1
	if a.logged > maxLogBytes {
		e.Message = "The rest of this flow's logs are left out; the event log has them."
	}
	owner.Logs = append(owner.Logs, logOf(e))
}

func logOf(e event.Event) Log {
	return Log{Level: cmp.Or(e.Level, event.Info), Message: e.Message, Position: e.Position}
}

func (a *attempt) end(e event.Event) {
	a.finish(e, a.Start)
	a.Position, a.Stack = e.Position, e.Stack
	for _, id := range slices.Sorted(maps.Keys(a.open)) {
		s := a.open[id]
		s.finish(event.Event{Time: e.Time, Status: event.Failed, Message: cutOff}, s.Start)
		if e.Line == 0 {
			a.Position, a.Stack = s.Position, s.Stack
		}
	}
	if e.Metrics != nil {
		a.Metrics = *e.Metrics
	}
}

func (o *Outcome) finish(e event.Event, start time.Time) {
	o.Status, o.Duration, o.Message = cmp.Or(e.Status, event.Failed), elapsed(e, start), e.Message
	o.Artifacts, o.NearMisses, o.Viewport = e.Artifacts, e.NearMisses, e.Viewport
}

func elapsed(end event.Event, start time.Time) time.Duration {
	if end.DurationMs != nil {
		return milliseconds(*end.DurationMs)
	}
	return max(end.Time.Sub(start), 0)
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }
