// Package runner is `maestro-run test`: from flags to an exit status. A Runner
// keeps its devices and servers between runs, which is what makes a run warm.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-run/internal/devices"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/device"
)

// The exit statuses.
const (
	ExitFailed      = 1
	ExitUsage       = 2
	ExitInterrupted = 130
)

// Runner does one run at a time.
type Runner struct {
	Version string

	providers *devices.Providers
	choice    devices.Choice
	lanes     []*suite.Lane
	servers   map[string]*server // by folder
	secrets   *secret.Set
	// variables are those that the last flow ended with.
	variables *engine.Variables
	// notice tells the user of the present run what takes long.
	notice func(message string)
}

// Request is one run.
type Request struct {
	*Flags
	// Out gets the console and Err what stops a run from starting.
	Out, Err io.Writer
	// Observer, if set, gets every event too.
	Observer event.Observer
	Stepper  engine.Stepper
	// Step runs only the step at the line given, with the `output` of the run before.
	Step bool
	// Buffers stand in for files, by absolute path.
	Buffers map[string]string
	// Workspace, if set, is used in place of a new one.
	Workspace *workspace.Workspace
	// Keep, if set, narrows the plan.
	Keep func(suite.Entry) bool
}

// NewWorkspace returns one that follows the flags.
func (f *Flags) NewWorkspace() *workspace.Workspace { return workspace.New(flow.Mode(f.expressions)) }

// Test returns the exit status, having said all that there is to say.
func (r *Runner) Test(ctx context.Context, request Request) int {
	r.secrets = r.Secrets()
	t := &test{Request: request, runner: r}
	if t.Workspace == nil {
		t.Workspace = t.NewWorkspace()
	}
	for path, text := range t.Buffers {
		t.Workspace.SetBuffer(path, text)
	}
	passed, err := t.run(ctx)
	if err != nil {
		t.complain(err)
	}
	switch {
	case ctx.Err() != nil:
		return ExitInterrupted
	case err != nil || !passed:
		return ExitFailed
	}
	return 0
}

// lanesFor returns lanes for a plan: the open ones, if they were chosen alike.
func (r *Runner) lanesFor(ctx context.Context, choice devices.Choice, plan *suite.Plan) (lanes []*suite.Lane, err error) {
	if r.providers == nil || r.choice != choice {
		_ = r.Release() // the run that used them is over
		if r.providers, err = devices.New(choice); err != nil {
			return nil, err
		}
		r.choice = choice
		for _, credential := range r.providers.Credentials {
			r.secrets.Add(credential)
		}
	}
	for _, web := range []bool{false, true} {
		ofKind := func(lane *suite.Lane) bool { return lane.Web == web }
		if !slices.ContainsFunc(plan.Entries, func(e suite.Entry) bool { return r.providers.IsWeb(e.Flow) == web }) {
			continue
		}
		if !slices.ContainsFunc(r.lanes, ofKind) {
			added, err := r.newLanes(ctx, web)
			if err != nil {
				return nil, err
			}
			r.lanes = append(r.lanes, added...)
		}
		for _, lane := range r.lanes {
			if ofKind(lane) {
				lane.Revive(ctx)
				lanes = append(lanes, lane)
			}
		}
	}
	return lanes, nil
}

func (r *Runner) newLanes(ctx context.Context, web bool) ([]*suite.Lane, error) {
	if web {
		return r.providers.WebLanes(), nil
	}
	return r.providers.PhoneLanes(ctx, func(phone device.Info) {
		r.notice(fmt.Sprintf("Starting the helper on %s", cmp.Or(phone.Name, phone.ID)))
	})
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

// Variables are those that the last flow ended with, or nil.
func (r *Runner) Variables() *engine.Variables { return r.variables }

// Secrets holds those of every run so far.
func (r *Runner) Secrets() *secret.Set {
	if r.secrets == nil {
		r.secrets = secret.NewSet()
	}
	return r.secrets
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
	for server := range maps.Values(r.servers) {
		err = errors.Join(err, server.Close())
	}
	*r = Runner{Version: r.Version, notice: r.notice, secrets: r.secrets}
	return err
}
