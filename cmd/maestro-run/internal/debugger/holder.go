package debugger

import (
	"context"
	"errors"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/engine/host"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
)

// A paused debugger lends its device to the language server.

// Lend implements session.Holder.
func (d *debugger) Lend(use func(session.Inspector) error) error {
	return d.masked(d.whilePaused(func(p *pause) error {
		return use(host.Inspector{Device: p.at.Device(), Variables: p.at.Variables(), Secrets: d.runner.Secrets, Scrolling: &p.scrolling})
	}))
}

// Run implements session.Holder. The debugger lends its device for single steps only.
func (d *debugger) Run(ctx context.Context, request session.Request, observe event.Observer) session.Result {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(d.ctx, stop)()
	err := d.whilePaused(func(p *pause) error {
		if !request.Step || len(request.Targets) != 1 {
			return errors.New("the debugger holds the device; stop it first, or run a single step")
		}
		f, err := runner.Workspace(request).Flow(request.Targets[0].Path)
		if err != nil {
			return err
		}
		step, err := suite.Entry{Flow: f, Line: request.Targets[0].Line}.StepAt(true)
		if err != nil {
			return err
		}
		p.scrolling.Stop(ctx, p.at.Device())
		err = p.try(ctx, f, []*flow.Step{step}, observe)
		if err == nil {
			p.byHand[step] = f
		}
		return err
	})
	if err != nil {
		return session.Result{Exit: session.ExitFailed, Output: d.masked(err).Error()}
	}
	return session.Result{}
}

// Skip implements session.Skipper.
func (d *debugger) Skip() error {
	return d.masked(d.whilePaused(func(p *pause) error {
		resume, err := p.skip()
		if err == nil {
			d.client.event("continued", dap.ContinuedEventBody{ThreadId: threadID, AllThreadsContinued: true})
			resume()
		}
		return err
	}))
}

// Release implements session.Holder. Only the user ends a debug session.
func (d *debugger) Release() {}
