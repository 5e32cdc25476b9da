// Package host is the runner's side of a session: it keeps a device warm between
// runs, and answers questions about the screen while no step is running.
package host

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// Warm keeps a device between runs, until it has gone unused for a while.
type Warm struct {
	Server *session.Server
	idle   time.Duration
	timer  *time.Timer

	// using is held by whoever touches the runner.
	using     sync.Mutex
	runner    *runner.Runner
	scrolling Scrolling
}

// NewWarm holds no device yet.
func NewWarm(r *runner.Runner, idle time.Duration, agent bool) *Warm {
	r.Warm = true
	w := &Warm{idle: idle, runner: r}
	w.Server = session.NewServer(w, session.Status{State: session.Cold, Agent: agent})
	w.timer = time.AfterFunc(idle, func() {
		if w.Server.Status().State == session.Warm {
			w.Release()
		}
	})
	return w
}

// Lend implements session.Holder.
func (w *Warm) Lend(use func(session.Inspector) error) error {
	if w.Server.Status().State == session.Running {
		return session.ErrBusy
	}
	w.using.Lock()
	defer w.using.Unlock()
	dev := w.runner.Device()
	if dev == nil {
		return errors.New("no device is warm; run a flow first")
	}
	w.timer.Reset(w.idle)
	return use(Inspector{dev, w.runner.Variables, w.runner.Secrets, &w.scrolling})
}

// Run implements session.Holder.
func (w *Warm) Run(ctx context.Context, request session.Request, observe event.Observer) session.Result {
	w.using.Lock()
	defer w.using.Unlock()
	defer w.publish()
	w.Server.SetState(session.Running, nil)
	if !request.Step {
		w.scrolling = Scrolling{}
	}
	w.scrolling.Stop(ctx, w.runner.Device())
	var output strings.Builder
	exit := w.runner.Test(ctx, request, runner.Caller{Out: io.Discard, Err: &output, Observer: observe})
	if ctx.Err() != nil {
		_ = w.runner.Release() // nobody is left to tell
	}
	return session.Result{Exit: exit, Output: output.String()}
}

// Release implements session.Holder.
func (w *Warm) Release() {
	w.using.Lock()
	defer w.using.Unlock()
	_ = w.runner.Release() // nobody is left to tell
	w.publish()
}

// publish tells the clients what the runner holds. The caller is using it.
func (w *Warm) publish() {
	dev := w.runner.Device()
	if dev == nil {
		w.Server.SetState(session.Cold, nil)
		return
	}
	w.timer.Reset(w.idle)
	w.Server.Update(func(status *session.Status) {
		status.State, status.Device, status.Held = session.Warm, engine.DeviceOf(dev.Info()), w.runner.Held()
	})
}
