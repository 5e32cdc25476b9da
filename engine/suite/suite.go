package suite

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// Options configure a run of a plan.
type Options struct {
	Lanes []*Lane
	// IsWeb says which kind of lane a flow needs.
	IsWeb func(*flow.Flow) bool
	// EveryLane runs each flow on every lane, not on the first that is free.
	EveryLane bool
	// Configure gives the engine's options for a flow. The suite adds those that depend on the attempt.
	Configure func(Entry) engine.Options

	Retries  int
	FailFast bool
	// OutputDir gets a folder for each attempt that has artifacts.
	OutputDir string
	// Observer is called by one goroutine at a time.
	Observer event.Observer
	// Finished, if set, is told of each attempt's result, from its lane's goroutine.
	Finished func(engine.Result)
}

// Total is how many flows a run will report, retries apart.
func Total(plan *Plan, options Options) int { return len(jobsOf(plan, options)) }

// suite is one run.
type suite struct {
	Options
	ctx       context.Context
	queues    map[*Lane]*queue
	dropsRest bool // of the sequence, after a failure in it

	mu      sync.Mutex
	flowIDs int
	folders map[string]bool
	open    []*Lane // the lanes that still take jobs
	failed  bool
	halted  bool
}

// Run runs a plan, and reports each of its flows exactly once, bar retries. It
// is true if all passed and no device failed to open. The lanes stay open.
func Run(ctx context.Context, plan *Plan, options Options) bool {
	s := &suite{
		Options: options, ctx: ctx, queues: map[*Lane]*queue{}, folders: map[string]bool{},
		open: slices.Clone(options.Lanes), dropsRest: !plan.Config.Order.ContinueOnFailure.Or(true),
	}
	jobs := jobsOf(plan, options)
	shared := newQueue(ctx, jobs)
	for _, lane := range s.Lanes {
		if s.queues[lane] = shared; s.EveryLane {
			s.queues[lane] = newQueue(ctx, slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.lane != lane }))
		}
	}
	var lanes sync.WaitGroup
	for index, lane := range s.Lanes {
		lanes.Go(func() { s.work(lane, index) })
	}
	lanes.Wait()
	return !s.failed && ctx.Err() == nil
}

func jobsOf(plan *Plan, options Options) (jobs []*job) {
	for _, entry := range plan.Entries {
		web := options.IsWeb(entry.Flow)
		if !options.EveryLane {
			jobs = append(jobs, &job{Entry: entry, web: web})
			continue
		}
		for _, lane := range options.Lanes {
			if lane.Web == web {
				jobs = append(jobs, &job{Entry: entry, web: web, lane: lane})
			}
		}
	}
	return jobs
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
		if err := lane.ready(q.needed); err != nil {
			if q.needed.Err() == nil {
				s.fail(false)
				s.emit(event.Event{Kind: event.Log, Level: event.Error, Message: err.Error()})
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
	options := s.Configure(j.Entry)
	options.FlowID, options.ArtifactDir = s.begin(j)
	options.RetryOf, options.Observer, options.Startup = j.retryOf, s.emit, lane.startup
	options.OpenFirst = lane.Web && lane.blank && j.Line > 0 && (options.Only != nil || options.Start != j.Flow.Steps[0])
	options.Env = withBuiltIns(options.Env, j.Flow, lane.device.Info(), index)
	lane.startup, lane.blank = 0, false

	result := engine.Run(s.ctx, lane.device, j.Flow, options)
	if s.Finished != nil {
		s.Finished(result)
	}
	if result.Lost {
		_ = lane.Close() // the flow has failed with the cause
	}
	if result.Status != event.Failed {
		return nil
	}
	if j.attempts++; j.attempts <= s.Retries && s.ctx.Err() == nil && !s.isHalted() {
		j.retryOf = options.FlowID
		return j
	}
	if s.fail(s.FailFast); s.FailFast {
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

// begin gives an attempt its id, and a folder of its own named for its file.
func (s *suite) begin(j *job) (id int, folder string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flowIDs++
	folder = filepath.Base(j.Flow.File.Path)
	folder = strings.TrimSuffix(folder, filepath.Ext(folder))
	for s.folders[strings.ToLower(folder)] || strings.Trim(folder, ".") == "" {
		folder = fmt.Sprintf("%s-%d", folder, s.flowIDs)
	}
	s.folders[strings.ToLower(folder)] = true
	return s.flowIDs, filepath.Join(s.OutputDir, folder)
}

// skip reports jobs that will not run. One that waited for a retry stays as it ended.
func (s *suite) skip(q *queue, reason string, unwanted func(*job) bool) {
	for _, j := range q.drop(unwanted) {
		s.fail(false)
		if j.attempts > 0 {
			continue
		}
		start := engine.FlowStart(j.Flow)
		start.FlowID, _ = s.begin(j)
		s.emit(start)
		s.emit(event.Event{Kind: event.FlowEnd, FlowID: start.FlowID, Status: event.Skipped, Message: reason, DurationMs: new(0.0), Metrics: &event.Metrics{}})
	}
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

func (s *suite) emit(e event.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.V, e.Time = event.Version, time.Now()
	s.Observer(e)
}
