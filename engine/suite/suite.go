package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine"
	"maestro-tools/engine/bundle"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/trace"
	"maestro-tools/runtime/device"
)

// Options configure a run of a plan.
type Options struct {
	Lanes []*Lane
	// EveryLane runs each flow on every lane, not on the first that is free.
	EveryLane bool

	Retries  int
	FailFast bool
	// RepeatEach is how often each flow runs. Zero is once.
	RepeatEach  int
	FailOnFlaky bool
	// OutputDir gets a folder for each attempt. If Sharded, its name tells the lane.
	OutputDir string
	Sharded   bool
	// Observer is called from every lane's goroutine, under no lock.
	Observer event.Observer
}

// Result is how a run ended. The events have the rest.
type Result struct {
	// Passed is true if every flow passed and no device failed to open.
	Passed bool
	// Variables are those that the last flow ended with, or nil.
	Variables *engine.Variables
}

// Total is how many flows a run will report, retries apart.
func Total(plan *Plan, options Options) int { return len(jobsOf(plan, options)) }

// suite is one run.
type suite struct {
	Options
	ctx       context.Context
	queues    map[*Lane]*queue
	dropsRest bool // of the sequence, after a failure in it

	mu        sync.Mutex
	flowIDs   int
	open      []*Lane // the lanes that still take jobs
	failed    bool
	halted    bool
	variables *engine.Variables
	bundles   []*bundle.Bundle
}

// Run runs a plan, and reports each of its flows exactly once, apart from retries. The lanes stay open.
func Run(ctx context.Context, plan *Plan, options Options) Result {
	s := &suite{
		Options: options, ctx: ctx, queues: map[*Lane]*queue{},
		open: slices.Clone(options.Lanes), dropsRest: !plan.Config.Order.ContinueOnFailure.Or(true),
	}
	jobs := jobsOf(plan, options)
	shared := newQueue(ctx, jobs)
	for _, lane := range s.Lanes {
		s.queues[lane] = shared
		if s.EveryLane {
			s.queues[lane] = newQueue(ctx, slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.lane != lane }))
		}
	}
	stopMasking := mask.Repeat(func() { _ = s.maskAgain() }) // the last pass reports a fault that lasts
	var lanes sync.WaitGroup
	for index, lane := range s.Lanes {
		lanes.Go(func() { s.work(lane, index) })
	}
	lanes.Wait()
	stopMasking()
	if err := s.maskAgain(); err != nil {
		s.Observer(event.Event{Kind: event.Log, Level: event.Warning, Message: fmt.Sprintf("an artifact may still show a secret: %v", err)})
	}
	return Result{!s.failed && ctx.Err() == nil, s.variables}
}

func (s *suite) maskAgain() (err error) {
	s.mu.Lock()
	ended := s.bundles
	s.mu.Unlock()
	for _, artifacts := range ended {
		err = errors.Join(err, artifacts.MaskAgain())
	}
	return err
}

// jobsOf repeats the sequence as a whole, and each other flow by itself.
func jobsOf(plan *Plan, options Options) (jobs []*job) {
	var sequence, rest []*job
	for _, entry := range plan.Entries {
		if entry.InSequence {
			sequence = append(sequence, jobsOfEntry(entry, options)...)
		} else {
			rest = append(rest, repeated(jobsOfEntry(entry, options), options.RepeatEach)...)
		}
	}
	return append(repeated(sequence, options.RepeatEach), rest...)
}

func jobsOfEntry(entry Entry, options Options) (jobs []*job) {
	if !options.EveryLane {
		return []*job{{Entry: entry, history: &trace.History{}}}
	}
	for _, lane := range options.Lanes {
		if lane.IsWeb() == entry.Web {
			jobs = append(jobs, &job{Entry: entry, lane: lane, history: &trace.History{}})
		}
	}
	return jobs
}

func repeated(jobs []*job, times int) (all []*job) {
	if times <= 1 {
		return jobs
	}
	for round := range times {
		for _, j := range jobs {
			again := *j
			again.repeat = round + 1
			all = append(all, &again)
		}
	}
	return all
}

// work runs jobs on one lane. A device that is lost is opened again if it can
// be; if not, what is left goes to the other lanes.
func (s *suite) work(lane *Lane, index int) {
	q := s.queues[lane]
	reason := "no device was left to run it"
	for s.ctx.Err() == nil {
		if lane.device == nil && !q.wants(lane) {
			break
		}
		if err := lane.ready(q.needed, s.Observer); err != nil {
			if q.needed.Err() == nil {
				s.fail(false)
				s.Observer(event.Event{Kind: event.Log, Level: event.Error, Message: err.Error()})
			}
			break
		}
		j := q.take(lane)
		if j == nil {
			break
		}
		q.finish(j, s.attempt(j, lane, index))
	}

	s.mu.Lock()
	s.open = slices.DeleteFunc(s.open, func(other *Lane) bool { return other == lane })
	others := slices.Clone(s.open)
	s.mu.Unlock()
	if s.ctx.Err() != nil {
		reason, others = "the run was interrupted", nil
	}
	s.skip(q, reason, func(j *job) bool { return !slices.ContainsFunc(others, j.suits) })
	q.leave(lane)
}

// attempt runs a job, and returns its retry if it is due one.
func (s *suite) attempt(j *job, lane *Lane, index int) *job {
	options := j.Options
	shard := 0
	if s.Sharded {
		shard = index + 1
	}
	artifacts := bundle.Open(s.OutputDir, j.Flow, shard, options.Library, options.Secrets)
	options.FlowID, options.ArtifactDir = s.nextID(), artifacts.Folder
	options.RetryOf, options.Startup = j.retryOf, lane.startup
	options.Observer = func(e event.Event) {
		if e.Kind == event.StepStart {
			lane.prepareSpare(s.ctx)
		}
		if err := artifacts.Observe(e); err != nil {
			s.Observer(event.Event{Kind: event.Log, FlowID: e.FlowID, Level: event.Warning, Message: fmt.Sprintf("an artifact could not be saved: %v", err)})
		}
		s.Observer(e)
	}
	options.Repeat, options.History = j.repeat, j.history
	options.OpenFirst = lane.IsWeb() && lane.blank && j.Line > 0 && (options.Only != nil || options.Start != j.Flow.Steps[0])
	options.Env = withBuiltIns(options.Env, j.Flow, lane.device.Info(), index)
	lane.startup, lane.blank = 0, false

	result := engine.Run(s.ctx, lane.device, j.Flow, options)
	s.mu.Lock()
	s.variables, s.bundles = result.Variables, append(s.bundles, artifacts)
	s.mu.Unlock()
	if result.Lost {
		_ = lane.Close() // the flow has failed with the cause
	}
	if result.Status != event.Failed {
		if j.attempts > 0 && s.FailOnFlaky {
			s.fail(false)
			s.Observer(event.Event{
				Kind: event.Log, Level: event.Error, Position: engine.FlowStart(j.Flow).Position,
				Message: fmt.Sprintf("the flow passed only on attempt %d; `--fail-on-flaky` fails the run", j.attempts+1),
			})
		}
		return nil
	}
	j.attempts++
	if j.attempts <= s.Retries && s.ctx.Err() == nil && !s.isHalted() {
		j.retryOf = options.FlowID
		return j
	}
	s.fail(s.FailFast)
	if s.FailFast {
		for _, q := range s.queues {
			s.skip(q, "an earlier flow failed, and `--fail-fast` is set", func(*job) bool { return true })
		}
	} else if j.InSequence && s.dropsRest {
		s.skip(s.queues[lane], "an earlier flow of `flowsOrder` failed", func(j *job) bool { return j.InSequence })
	}
	return nil
}

func withBuiltIns(given map[string]string, f *flow.Flow, on device.Info, lane int) map[string]string {
	name := filepath.Base(f.File.Path)
	env := map[string]string{}
	maps.Copy(env, given)
	maps.Copy(env, map[string]string{
		"MAESTRO_FILENAME": strings.TrimSuffix(name, filepath.Ext(name)), "MAESTRO_DEVICE_UDID": on.ID,
		"MAESTRO_SHARD_INDEX": strconv.Itoa(lane), "MAESTRO_SHARD_ID": strconv.Itoa(lane + 1),
	})
	return env
}

func (s *suite) nextID() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flowIDs++
	return s.flowIDs
}

// skip reports jobs that will not run. One that waited for a retry stays as it ended.
func (s *suite) skip(q *queue, reason string, unwanted func(*job) bool) {
	for _, j := range q.drop(unwanted) {
		s.fail(false)
		if j.attempts > 0 {
			continue
		}
		ReportNotRun(s.Observer, s.nextID(), j.Flow, event.Event{Status: event.Skipped, Message: reason})
	}
}

// ReportNotRun sends the events of a flow that never ran. end has its status and the reason.
func ReportNotRun(observe event.Observer, id int, f *flow.Flow, end event.Event) {
	start := engine.FlowStart(f)
	start.FlowID, end.FlowID = id, id
	end.Kind, end.DurationMs, end.Metrics = event.FlowEnd, new(0.0), &event.Metrics{}
	observe(start)
	observe(end)
}

func (s *suite) fail(halt bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failed, s.halted = true, s.halted || halt
}

func (s *suite) isHalted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.halted
}
