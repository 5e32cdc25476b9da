package debugger

import (
	"context"
	"errors"
	"fmt"
	"os"

	"maestro-tools/analysis/flow"
	"maestro-tools/cmd/maestro-run/internal/runner"
	"maestro-tools/cmd/maestro-run/internal/session"
	"maestro-tools/engine/event"
	"maestro-tools/engine/event/live"
	"maestro-tools/engine/suite"
)

// A paused debugger lends its device to the language server.

// Status implements session.Holder.
func (d *debugger) Status() live.Status {
	dir, _ := os.Getwd()
	status := live.Status{State: live.Running, Debugger: true, Dir: dir}
	if p := d.paused.Load(); p != nil {
		status.State, status.Device = live.Paused, p.device
	}
	return status
}

// Lend implements session.Holder.
func (d *debugger) Lend(use func(session.Loan) error) error {
	return d.whilePaused(func(p *pause) error {
		return use(session.Loan{Device: p.at.Device(), Variables: p.at.Variables(), Secrets: p.at.Secrets()})
	})
}

// Run implements session.Holder. The debugger lends its device for single steps only.
func (d *debugger) Run(ctx context.Context, request live.RunRequest, observe event.Observer) live.RunResult {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(d.ctx, stop)()
	err := d.whilePaused(func(p *pause) error {
		entry, step, err := requestedStep(request)
		if err != nil {
			return err
		}
		d.mu.Lock()
		d.stopStep = stop
		d.mu.Unlock()
		p.at.Secrets().AddAuthored(entry.Flow)
		return p.at.Try(ctx, []*flow.Step{step}, observe)
	})
	if err != nil {
		return live.RunResult{Exit: runner.ExitFailed, Output: err.Error()}
	}
	return live.RunResult{}
}

func requestedStep(request live.RunRequest) (entry suite.Entry, step *flow.Step, err error) {
	flags, err := runner.Parse(request.Args)
	if err != nil {
		return entry, nil, err
	} else if !request.Step {
		return entry, nil, errors.New("the debugger has the device; end the debug session first")
	}
	ws := flags.NewWorkspace()
	for path, text := range request.Buffers {
		ws.SetBuffer(path, text)
	}
	plan, err := suite.Discover(ws, flags.Selection)
	if err != nil {
		return entry, nil, err
	}
	entry = plan.Entries[0]
	if fault := entry.Flow.Diagnostics.FirstError(); fault != nil {
		return entry, nil, fmt.Errorf("%s: %s", fault.Span, fault.Message)
	}
	step, err = entry.StepAt(true)
	return entry, step, err
}

// Stop implements session.Holder.
func (d *debugger) Stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopStep != nil {
		d.stopStep()
	}
}

// Release implements session.Holder. Only the user ends a debug session.
func (d *debugger) Release() {}
