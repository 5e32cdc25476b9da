package session

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"maestro-tools/cmd/maestro-run/internal/runner"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/event/live"
)

// Warm keeps a device between runs, until it has gone unused for a while.
type Warm struct {
	idle  time.Duration
	timer *time.Timer

	// using is held by whoever touches the runner.
	using  sync.Mutex
	runner *runner.Runner

	mu     sync.Mutex
	status live.Status
	stop   context.CancelFunc // of the run under way
}

// NewWarm holds no device yet.
func NewWarm(r *runner.Runner, idle time.Duration) *Warm {
	dir, _ := os.Getwd()
	w := &Warm{idle: idle, runner: r, status: live.Status{State: live.Cold, Dir: dir}}
	w.timer = time.AfterFunc(idle, func() {
		if w.Status().State == live.Warm {
			w.release()
		}
	})
	return w
}

// Status implements Holder.
func (w *Warm) Status() live.Status {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.status
}

// errBusy is the answer to a request that would have to wait for a run.
var errBusy = errors.New("the device is running a flow")

// Lend implements Holder.
func (w *Warm) Lend(use func(Loan) error) error {
	if w.Status().State == live.Running {
		return errBusy
	}
	w.using.Lock()
	defer w.using.Unlock()
	dev := w.runner.Device()
	if dev == nil {
		return errors.New("no device is warm; run a flow first")
	}
	w.timer.Reset(w.idle)
	return use(Loan{dev, w.runner.Variables(), w.runner.Secrets()})
}

// Run implements Holder.
func (w *Warm) Run(ctx context.Context, request live.RunRequest, observe event.Observer) live.RunResult {
	flags, err := runner.Parse(request.Args)
	if err != nil {
		return live.RunResult{Exit: runner.ExitUsage, Output: err.Error()}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if !w.begin(stop) {
		return live.RunResult{Exit: runner.ExitFailed, Output: errBusy.Error()}
	}
	w.using.Lock()
	defer w.using.Unlock()
	var output strings.Builder
	exit := w.runner.Test(ctx, runner.Request{
		Flags: flags, Out: io.Discard, Err: &output, Observer: observe, Step: request.Step, Buffers: request.Buffers,
	})
	if ctx.Err() != nil {
		_ = w.runner.Release() // nobody is left to tell
	}
	w.rest(true)
	return live.RunResult{Exit: exit, Output: output.String()}
}

func (w *Warm) begin(stop context.CancelFunc) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stop != nil {
		return false
	}
	w.stop, w.status.State = stop, live.Running
	return true
}

// rest publishes what the runner holds. The caller is using it.
func (w *Warm) rest(runEnded bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if runEnded {
		w.stop = nil
	} else if w.stop != nil {
		return
	}
	w.status.State, w.status.Device = live.Cold, nil
	if dev := w.runner.Device(); dev != nil {
		w.status.State, w.status.Device = live.Warm, engine.DeviceOf(dev.Info())
		w.timer.Reset(w.idle)
	}
}

// Stop implements Holder.
func (w *Warm) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stop != nil {
		w.stop()
	}
}

// Release implements Holder.
func (w *Warm) Release() {
	w.Stop()
	w.release()
}

func (w *Warm) release() {
	w.using.Lock()
	defer w.using.Unlock()
	_ = w.runner.Release() // nobody is left to tell
	w.rest(false)
}
