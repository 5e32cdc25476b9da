// Package runner carries out a request: it plans and checks a suite, gives it devices,
// and writes its reports. A Runner keeps its devices and servers between runs, which
// is what makes a run warm.
package runner

import (
	"context"
	"errors"
	"io"
	"slices"

	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/devices"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/report"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/device"
)

// Runner does one run at a time.
type Runner struct {
	// Secrets holds those of every run so far.
	Secrets *secret.Set
	// Variables are those that the last flow ended with, or nil.
	Variables *engine.Variables
	// Warm says that more runs will follow.
	Warm bool

	version   string
	drivers   devices.Drivers
	providers *devices.Providers
	lanes     []*suite.Lane
	servers   map[string]*server // by folder
}

// New holds no device yet.
func New(version string, drivers devices.Drivers) *Runner {
	return &Runner{Secrets: secret.NewSet(), version: version, drivers: drivers, servers: map[string]*server{}}
}

// Caller is who follows a run from inside this process.
type Caller struct {
	// Out gets the console and Err what stops a run from starting.
	Out, Err io.Writer
	// Observer, if set, gets every event too.
	Observer event.Observer
	Stepper  engine.Stepper
	// Workspace, if set, is used in place of a new one.
	Workspace *workspace.Workspace
	// due, if set, narrows the plan of a continuous run.
	due func(suite.Entry) bool
}

// Workspace returns one that reads files as a request does.
func Workspace(request session.Request) *workspace.Workspace {
	ws := workspace.New(request.Expressions)
	for path, text := range request.Buffers {
		ws.SetBuffer(path, text)
	}
	return ws
}

// Emitter returns one that masks this runner's secrets. Close it.
func (r *Runner) Emitter(observers ...event.Observer) *event.Emitter {
	return event.NewEmitter(func(e event.Event) event.Event { return mask.Event(r.Secrets, e) }, observers...)
}

// Test runs the flows. It returns the exit status, having said all that there is to say.
func (r *Runner) Test(ctx context.Context, request session.Request, caller Caller) int {
	return r.do(ctx, request, caller, (*test).run)
}

// List is Test, but only prints the flows that would run.
func (r *Runner) List(ctx context.Context, request session.Request, caller Caller) int {
	return r.do(ctx, request, caller, (*test).list)
}

func (r *Runner) do(ctx context.Context, request session.Request, caller Caller, work func(*test, context.Context) (bool, error)) int {
	t := &test{Request: request, Caller: caller, runner: r}
	if err := Validate(request); err != nil {
		t.complain(err)
		return session.ExitUsage
	}
	if t.Workspace == nil {
		t.Workspace = Workspace(request)
	}
	passed, err := work(t, ctx)
	if err != nil {
		t.complain(err)
	}
	switch {
	case ctx.Err() != nil:
		return session.ExitInterrupted
	case errors.As(err, new(*report.OverwriteError)):
		return session.ExitUsage
	case err != nil || !passed:
		return session.ExitFailed
	}
	return 0
}

// choose keeps the open devices only if they were chosen alike.
func (r *Runner) choose(choice session.Devices, count int) (err error) {
	if r.providers != nil && r.providers.Devices == choice && r.providers.Count == count {
		return nil
	}
	_ = r.Release() // the run that used them is over
	r.providers, err = devices.New(r.drivers, choice, count, r.Secrets)
	return err
}

// lanesFor returns the lanes of each kind that a plan needs.
func (r *Runner) lanesFor(ctx context.Context, plan *suite.Plan, fresh bool) (lanes []*suite.Lane, err error) {
	for _, web := range []bool{false, true} {
		ofKind := func(lane *suite.Lane) bool { return lane.IsWeb() == web }
		if !slices.ContainsFunc(plan.Entries, func(e suite.Entry) bool { return e.Web == web }) {
			continue
		}
		if !slices.ContainsFunc(r.lanes, ofKind) {
			added, err := r.providers.Lanes(ctx, web)
			if err != nil {
				return nil, err
			}
			for _, lane := range added {
				// A spare would be a second window, or take a Grid's session.
				lane.Spare = web && r.Warm && r.providers.Headless && r.providers.WebDriverURL == ""
			}
			r.lanes = append(r.lanes, added...)
		}
		for _, lane := range r.lanes {
			if ofKind(lane) {
				lane.Revive(ctx, fresh)
				lanes = append(lanes, lane)
			}
		}
	}
	return lanes, nil
}

// Device is the first that is open, or nil. Ask between runs only.
func (r *Runner) Device() device.Device {
	for _, lane := range r.lanes {
		if lane.Device() != nil {
			return lane.Device()
		}
	}
	return nil
}

// Held has the ids of the devices that are open. Ask between runs only.
func (r *Runner) Held() (ids []string) {
	for _, lane := range r.lanes {
		if dev := lane.Device(); dev != nil {
			ids = append(ids, dev.Info().ID)
		}
	}
	return ids
}

// Release closes the devices and the servers. The next run opens them again.
func (r *Runner) Release() (err error) {
	closed := make(chan error)
	for _, lane := range r.lanes {
		go func() { closed <- lane.Close() }()
	}
	for range r.lanes {
		err = errors.Join(err, <-closed)
	}
	if r.providers != nil {
		err = errors.Join(err, r.providers.Close())
	}
	for _, server := range r.servers {
		err = errors.Join(err, server.Close())
	}
	r.providers, r.lanes, r.Variables = nil, nil, nil
	clear(r.servers)
	return err
}
