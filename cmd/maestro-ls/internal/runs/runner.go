// Package runs is the language server's side of running flows: it keeps a warm
// maestro-run, remembers failures while their files are edited, and relates the
// live screen to a flow's text. It knows no LSP types.
package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/event/live"
)

// Request asks for a run.
type Request struct {
	Settings Settings
	// Dir is the runner's working directory.
	Dir   string
	Paths []string
	// Line, counted from 1, is where to start in the only path. Zero runs it all.
	Line int
	// Step runs only the step at Line, on the screen as it is.
	Step bool
	// Buffers holds the editor's text of open files.
	Buffers map[string]string
}

// Result is how a run ended.
type Result struct {
	// Status is Skipped if the run was stopped.
	Status event.Status
	// Report is the path of the HTML report, if there is one.
	Report string
}

// Runner runs flows one at a time, on a device that it keeps warm between runs.
// It is safe for concurrent use.
type Runner struct {
	// changed hears of each change of state, and why if the runner died.
	changed func(live.Status, error)
	// slot is held for a run, and for starting or ending the session.
	slot chan struct{}

	mu sync.Mutex
	// stopped ends on Stop, which cancels the runs asked for before it.
	stopped context.Context
	stop    context.CancelFunc
	closed  bool
	warm    *session
	// scratch holds reports and failure screenshots, which would litter the project.
	scratch string
	screen  glance
}

// NewRunner starts nothing. changed must not block.
func NewRunner(changed func(live.Status, error)) *Runner {
	r := &Runner{changed: changed, slot: make(chan struct{}, 1)}
	r.stopped, r.stop = context.WithCancel(context.Background())
	return r
}

// Cancellable returns a context for Run that Stop ends too. Taking it before
// the wait for a turn means that no Stop asked for later can be missed.
func (r *Runner) Cancellable(ctx context.Context) (context.Context, context.CancelFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	unlink := context.AfterFunc(r.stopped, cancel)
	return ctx, func() { unlink(); cancel() }
}

// Run waits for the runs before it. The error is for a run that could not start
// or that broke off; a flow that fails is a Result.
func (r *Runner) Run(ctx context.Context, request Request, observe event.Observer) (Result, error) {
	select {
	case r.slot <- struct{}{}:
		defer func() { <-r.slot }()
	case <-ctx.Done():
		return Result{Status: event.Skipped}, nil
	}
	result, err := r.run(ctx, request, observe)
	if ctx.Err() != nil {
		result.Status, err = event.Skipped, nil
	}
	r.rest(err == nil && ctx.Err() == nil && request.Settings.idle() > 0)
	return result, err
}

func (r *Runner) run(ctx context.Context, request Request, observe event.Observer) (Result, error) {
	folder, err := r.newFolder()
	if err != nil {
		return Result{}, err
	}
	client, err := r.clientFor(ctx, request, observe)
	if err != nil {
		return Result{}, err
	}
	args := append(request.Settings.flags(), "--debug-output", folder)
	report := filepath.Join(folder, "report.html")
	if !request.Step {
		args = append(args, "--format", "html", "--output", report)
	}
	args = append(args, request.Paths...)
	if request.Line > 0 {
		args[len(args)-1] += fmt.Sprintf(":%d", request.Line)
	}

	r.forgetScreen()
	r.changed(live.Status{State: live.Running}, nil)
	explained := false
	ended, err := client.Run(ctx, live.RunRequest{Args: args, Step: request.Step, Buffers: request.Buffers}, func(e event.Event) {
		explained = explained || e.Kind != event.RunEnd && e.Status == event.Failed
		observe(e)
	})
	result := Result{Status: event.Failed}
	if _, missing := os.Stat(report); missing == nil {
		result.Report = report
	}
	switch {
	case err != nil:
	case ended.Exit == 0:
		result.Status = event.Passed
	case ended.Exit == exitInterrupted:
		result.Status = event.Skipped
	case !explained:
		err = errors.New(cmp.Or(strings.TrimSpace(ended.Output), fmt.Sprintf("maestro-run ended with status %d", ended.Exit)))
	}
	return result, err
}

const exitInterrupted = 130

// clientFor lets a paused debugger run a single step, since it has the screen that the user sees.
func (r *Runner) clientFor(ctx context.Context, request Request, observe event.Observer) (*live.Client, error) {
	if debugger := pausedDebugger(ctx, []string{request.Dir}); debugger != nil {
		if !request.Step {
			return nil, errors.New("the debugger holds the device; stop it first, or run a single step")
		}
		// It sends only the step's events, whose paths start from its own folder.
		observe(event.Event{V: event.Version, Kind: event.RunStart, Time: time.Now(), Dir: debugger.Status.Dir})
		return debugger.Client, nil
	}
	return r.warmUp(ctx, request)
}

func (r *Runner) newFolder() (_ string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return "", errors.New("the server is shutting down")
	}
	if _, missing := os.Stat(r.scratch); missing != nil {
		if r.scratch, err = os.MkdirTemp("", "maestro-ls-"); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(r.scratch, "run-")
}

// Stop cancels the run in progress and those that wait.
func (r *Runner) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
	r.stopped, r.stop = context.WithCancel(context.Background())
}

// Release stops any run, and returns once the device is free and the runner has ended.
func (r *Runner) Release() {
	r.Stop()
	r.slot <- struct{}{}
	defer func() { <-r.slot }()
	if r.session() != nil {
		r.rest(false)
	}
}

// Close releases the device for good and deletes what the runs wrote.
func (r *Runner) Close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.Release()
	_ = os.RemoveAll(r.scratch) // what is left is in the system's temporary folder
}
