// Package report turns a run's events into what people and CI servers read:
// the console, the summary, metrics, JUnit and HTML.
package report

import (
	"iter"
	"maps"
	"slices"
	"time"

	"maestro-tools/engine/event"
)

// Run is the outcome of one run, or of several merged.
type Run struct {
	Name, Version string
	Start, End    time.Time
	// Flows holds the last attempt at each flow, in the order of their first start.
	Flows []*Flow
	// Logs are those that belong to no flow.
	Logs        []Log
	Interrupted bool

	faulted    bool // the runner itself called the run failed
	lacksFlows bool // a shard is missing
	isMerged   bool // from logs, so no console has shown its warnings
	origins    []*origin
}

// origin identifies the run that a flow came from, and says where its files are.
type origin struct {
	start      time.Time
	dir, shard string
	plan       string
	logDir     string // of the event log, if the run was read from one
}

// Flow is one attempt at a flow on one device.
type Flow struct {
	Name, File string
	Tags       []string
	Properties map[string]string
	Device     *event.Device // nil if the flow never got one
	Start      time.Time
	Repeat     int // which go this is under `--repeat-each`, or 0
	// Outcome's position is the failing step's.
	Outcome
	Steps   []*Step
	Metrics event.Metrics
	// Earlier holds the failed attempts that this one replaces, oldest first.
	Earlier []*Flow

	origin    *origin
	warnings  int
	latencies map[string]event.Latencies // of the plain steps that passed, by command
}

// Step is one execution of a command.
type Step struct {
	Command, Title, Source, Hook string
	Start                        time.Time
	Outcome
	Steps []*Step
	// Omitted counts the uneventful steps of a long loop that are not in Steps.
	Omitted int
}

// Outcome is how a step or a flow ended, and the evidence.
type Outcome struct {
	Status   event.Status
	Duration time.Duration
	Message  string
	event.Position
	Stack      []event.Position
	Artifacts  []event.Artifact
	NearMisses []event.NearMiss
	Viewport   *event.Bounds
	Logs       []Log
}

// Log is a script's output, a warning or a fault outside any step.
type Log struct {
	Level   event.Level
	Message string
	event.Position
}

// Failed is true if a flow failed, or the run did not reach its end.
func (r *Run) Failed() bool {
	return r.faulted || r.Interrupted || slices.ContainsFunc(r.Flows, (*Flow).Failed)
}

// Failed is true if this attempt failed.
func (f *Flow) Failed() bool { return f.Status == event.Failed }

// verdict is a flow's result as people are told it. The order is that of urgency.
type verdict int

const (
	failed verdict = iota
	flaky
	warned
	skipped
	passed
)

func (v verdict) String() string {
	return [...]string{"failed", "flaky", "warned", "skipped", "passed"}[v]
}

func (f *Flow) verdict() verdict {
	switch {
	case f.Failed():
		return failed
	case f.Status == event.Skipped:
		return skipped
	case len(f.Earlier) > 0:
		return flaky
	case f.warnings > 0 || f.Status == event.Warned:
		return warned
	}
	return passed
}

func (r *Run) tally() (counts [passed + 1]int) {
	for _, f := range r.Flows {
		counts[f.verdict()]++
	}
	return counts
}

// logsAt returns the logs of one level that belong to no flow.
func (r *Run) logsAt(level event.Level) []Log {
	return slices.DeleteFunc(slices.Clone(r.Logs), func(l Log) bool { return l.Level != level })
}

// attempts yields every attempt at every flow.
func (r *Run) attempts() iter.Seq[*Flow] {
	return func(yield func(*Flow) bool) {
		for _, f := range r.Flows {
			for _, attempt := range append(slices.Clip(f.Earlier), f) {
				if !yield(attempt) {
					return
				}
			}
		}
	}
}

// Mask hides the secrets that became known only after an event had shown them,
// as a variable's value does when a subflow types it into a password field.
func (r *Run) Mask(hide func(string) string) {
	for f := range r.attempts() {
		f.Properties = maps.Clone(f.Properties) // the event shares them
		for name, value := range f.Properties {
			if !event.IsName(name) {
				f.Properties[name] = hide(value)
			}
		}
		f.mask(hide, f.Steps)
	}
}

func (o *Outcome) mask(hide func(string) string, inner []*Step) {
	o.Message, o.NearMisses = hide(o.Message), slices.Clone(o.NearMisses)
	for i := range o.NearMisses {
		miss := &o.NearMisses[i]
		miss.Text, miss.ID, miss.Reason, miss.Value = hide(miss.Text), hide(miss.ID), hide(miss.Reason), hide(miss.Value)
	}
	for i, l := range o.Logs {
		o.Logs[i].Message = hide(l.Message)
	}
	for _, s := range inner {
		s.Title, s.Source = hide(s.Title), hide(s.Source)
		s.mask(hide, s.Steps)
	}
}

// manyDevices says whether a flow's name is not enough to tell where it ran.
func (r *Run) manyDevices() bool {
	devices := map[string]bool{}
	for _, f := range r.Flows {
		if f.Device != nil {
			devices[f.Device.ID] = true
		}
	}
	return len(devices) > 1
}

// failure is why a flow failed, with the evidence of the step that caused it.
type failure struct {
	Outcome
	Step *Step // nil if no step did
}

func (f *Flow) failure() failure {
	fault := failure{f.Outcome, culprit(f.Steps, f.Position)}
	if s := fault.Step; s != nil {
		fault.NearMisses, fault.Viewport, fault.Artifacts = s.NearMisses, s.Viewport, slices.Clone(s.Artifacts)
		for _, artifact := range f.Artifacts {
			if !slices.Contains(fault.Artifacts, artifact) {
				fault.Artifacts = append(fault.Artifacts, artifact)
			}
		}
	}
	return fault
}

// culprit is the last step to fail at a position, as a retry may have failed there before.
func culprit(steps []*Step, at event.Position) *Step {
	for _, s := range slices.Backward(steps) {
		if s.Status != event.Failed {
			continue
		} else if inner := culprit(s.Steps, at); inner != nil {
			return inner
		} else if s.Position == at {
			return s
		}
	}
	return nil
}
