// Package debugger is `maestro-run dap`: a step debugger for one flow, on the
// Debug Adapter Protocol. It works through the engine's Stepper alone.
package debugger

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/google/go-dap"

	"maestro-tools/engine/runner"
)

// threadID names the one thread that a flow has.
const threadID = 1

// Serve debugs one flow, until the client disconnects or goes away.
func Serve(ctx context.Context, in io.Reader, out io.Writer, r *runner.Runner) error {
	ctx, stop := context.WithCancel(ctx)
	d := &debugger{ctx: ctx, runner: r, client: &client{out: out}, breakpoints: map[string]*breakpoints{}}
	defer d.hangUp()
	defer d.running.Wait()
	defer stop()

	// Requests are answered in order. They are read ahead, so that the user can
	// end a session while a command from the console is still waiting.
	requests, fault := make(chan dap.RequestMessage, 64), make(chan error, 1)
	go func() { fault <- d.client.read(in, requests, stop) }()
	for interrupted := ctx.Done(); ; {
		select {
		case request, more := <-requests:
			if !more {
				return <-fault
			}
			d.answer(request)
			if request.GetRequest().Command == "disconnect" {
				return nil
			}
		case <-interrupted:
			interrupted = nil
			if !d.client.leaving() {
				return nil
			}
		}
	}
}

// answer replies to a request, and only then does what must follow the reply.
func (d *debugger) answer(request dap.RequestMessage) {
	var body any
	var then func()
	var err error
	d.dialect.hear(request)
	switch r := request.(type) {
	case *dap.InitializeRequest:
		d.dialect = dialectOf(r.Arguments)
		body, then = capabilities, func() { d.client.event("initialized", nil) }
	case *dap.LaunchRequest:
		err, then = d.configure(r.Arguments), d.startIfReady
	case *dap.ConfigurationDoneRequest:
		d.configured, then = true, d.startIfReady
	case *dap.SetBreakpointsRequest:
		body = d.setBreakpoints(r.Arguments)
	case *dap.SetExceptionBreakpointsRequest:
	case *dap.ThreadsRequest:
		body = dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: threadID, Name: "Flow"}}}
	case *dap.PauseRequest:
		d.pauseWanted.Store(d.paused.Load() == nil)
	case *dap.DisconnectRequest:
		d.running.Wait()
	case *dap.TerminateRequest:
		d.running.Wait()
		if !d.started {
			then = func() { d.client.event("terminated", nil) }
		}
	case *dap.ContinueRequest, *dap.NextRequest, *dap.StepInRequest, *dap.StepOutRequest, *dap.RestartFrameRequest,
		*dap.GotoTargetsRequest, *dap.GotoRequest, *dap.StackTraceRequest, *dap.ScopesRequest, *dap.VariablesRequest,
		*dap.ExceptionInfoRequest, *dap.EvaluateRequest:
		err = d.whilePaused(func(p *pause) (err error) {
			body, then, err = p.answer(request)
			return err
		})
	case *dap.AttachRequest:
		err = errors.New("a flow cannot be attached to; set `request` to \"launch\"")
	default:
		err = fmt.Errorf("`%s` is not supported", request.GetRequest().Command)
	}
	d.client.reply(request.GetRequest(), d.dialect.say(d.mask(body)), d.masked(err))
	if err == nil && then != nil {
		then()
	}
}

func (p *pause) answer(request dap.RequestMessage) (body any, then func(), err error) {
	switch r := request.(type) {
	case *dap.ContinueRequest:
		body = dap.ContinueResponseBody{AllThreadsContinued: true}
		then, err = p.resume(noStop)
	case *dap.NextRequest:
		then, err = p.resume(p.depth())
	case *dap.StepInRequest:
		then, err = p.resume(anyDepth)
	case *dap.StepOutRequest:
		then, err = p.resume(p.depth() - 1)
	case *dap.RestartFrameRequest:
		then, err = p.restart(r.Arguments.FrameId)
	case *dap.GotoTargetsRequest:
		body, err = p.gotoTargets(r.Arguments)
	case *dap.GotoRequest:
		then, err = p.goTo(r.Arguments.TargetId)
	case *dap.StackTraceRequest:
		body = p.stackTrace(r.Arguments)
	case *dap.ScopesRequest:
		body, err = p.scopes(r.Arguments.FrameId)
	case *dap.VariablesRequest:
		body = p.variables(r.Arguments.VariablesReference)
	case *dap.ExceptionInfoRequest:
		body = dap.ExceptionInfoResponseBody{ExceptionId: "The step failed", Description: p.failure(), BreakMode: "always"}
	case *dap.EvaluateRequest:
		body, err = p.evaluate(r.Arguments)
	}
	return body, then, err
}

var capabilities = dap.Capabilities{
	SupportsConfigurationDoneRequest: true, SupportsTerminateRequest: true, SupportsEvaluateForHovers: true,
	SupportsRestartFrame: true, SupportsGotoTargetsRequest: true, SupportsExceptionInfoRequest: true,
}
