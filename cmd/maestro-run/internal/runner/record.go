package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/report"
	"maestro-tools/engine/suite"
)

// record takes a run's events to the console, the event log and the reports.
type record struct {
	*test
	console io.Writer
	began   time.Time

	mu        sync.Mutex
	observers []event.Observer
	collector report.Collector
	result    *report.Run
	log       io.Closer
	logFault  error
}

func (t *test) openRecord() (*record, error) {
	r := &record{test: t, console: t.Out, began: time.Now()}
	r.observers = []event.Observer{r.collector.Observe}
	if t.Observer != nil {
		r.observers = append(r.observers, t.Observer)
	}
	log := t.Out
	switch t.events {
	case "":
		return r, nil
	case "-":
		r.console = t.Err
	default:
		_ = os.MkdirAll(filepath.Dir(t.events), 0o755) // Create says if this mattered
		file, err := os.Create(t.events)
		if err != nil {
			return nil, fmt.Errorf("the event log cannot be written: %w", err)
		}
		log, r.log = file, file
	}
	// Each line is written at once, so that a run that is killed leaves a log.
	lines := json.NewEncoder(log)
	lines.SetEscapeHTML(false)
	r.observers = append(r.observers, func(e event.Event) {
		if r.logFault == nil {
			r.logFault = lines.Encode(e)
		}
	})
	return r, nil
}

func (r *record) observe(e event.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e.V == 0 || e.Device == nil && e.StepID == 0 {
		e = mask.Event(r.runner.secrets, e) // the engine has masked its own
		e.V, e.Time = event.Version, time.Now()
	}
	for _, observer := range r.observers {
		func() {
			defer func() { _ = recover() }() // one that breaks must not starve the others
			observer(e)
		}()
	}
}

func (r *record) start(total int) {
	r.observers = append(r.observers, report.NewConsole(r.console, r.Report.terminal(r.console)).Observe)
	r.announce(total)
	if r.plan.Warning != "" {
		r.observe(event.Event{Kind: event.Log, Level: event.Warning, Message: r.plan.Warning})
	}
	if total == 0 {
		r.observe(event.Event{Kind: event.Log, Level: event.Info, Message: "No flow is left to run."})
	}
}

func (r *record) announce(total int) {
	dir, _ := os.Getwd()
	r.observe(event.Event{Kind: event.RunStart, Version: r.runner.Version, Dir: dir, Total: total, Shard: r.shard, Name: r.Report.suiteName})
}

func (r *record) end(passed, interrupted bool) *report.Run {
	end := event.Event{Kind: event.RunEnd, Status: event.Failed, Interrupted: interrupted, DurationMs: new(event.Milliseconds(time.Since(r.began)))}
	if passed {
		end.Status = event.Passed
	}
	r.observe(end)
	r.result = r.collector.Run()
	return r.result
}

// refuse records a run that could not start. Each flow that holds or reaches an error fails there.
func (r *record) refuse(cause error, interrupted bool) {
	plan, message := cmp.Or(r.plan, &suite.Plan{}), cause.Error()
	r.announce(len(plan.Entries))
	firstIn := map[*source.File]*source.Diagnostic{}
	if invalid, ok := errors.AsType[*suite.InvalidError](cause); ok {
		for _, fault := range slices.Backward(invalid.Diagnostics) {
			firstIn[fault.Span.File] = fault
		}
		message = r.maskFault(invalid.Diagnostics[0], message)
	}
	r.observe(event.Event{Kind: event.Log, Level: event.Error, Message: message})
	for i, entry := range plan.Entries {
		start := engine.FlowStart(entry.Flow)
		end := event.Event{Kind: event.FlowEnd, Status: event.Skipped, Message: "the run could not start", DurationMs: new(0.0), Metrics: &event.Metrics{}}
		reached := r.Workspace.Reach(entry.Flow)
		if at := slices.IndexFunc(reached, func(f *flow.Flow) bool { return firstIn[f.File] != nil }); at >= 0 {
			fault := firstIn[reached[at].File]
			end.Status, end.Message, end.Position = event.Failed, r.maskFault(fault, fault.Message), engine.Position(fault.Span)
		}
		start.FlowID, end.FlowID = i+1, i+1
		r.observe(start)
		r.observe(end)
	}
	r.end(false, interrupted)
}

// close writes the report. A report or a log that was asked for and is not whole is an error.
func (r *record) close() error {
	if r.log != nil {
		r.logFault = errors.Join(r.logFault, r.log.Close())
	}
	if r.logFault != nil {
		r.logFault = fmt.Errorf("the event log is not whole: %w", r.logFault)
	}
	return errors.Join(r.logFault, r.Report.Write(r.console, r.result))
}
