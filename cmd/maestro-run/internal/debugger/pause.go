package debugger

import (
	"errors"
	"slices"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/host"
	"maestro-tools/engine/session"
)

// pause is a run that has stopped, with the app as it is.
type pause struct {
	*stepper
	at      *engine.Pause
	resumed chan *engine.Jump
	// edited is true once a file has changed during this pause.
	edited    bool
	handles   []func() []dap.Variable
	targets   []place
	scrolling host.Scrolling
	// byHand holds the steps that the user has run from the editor, each with its version of the file.
	byHand map[*flow.Step]*flow.Flow
}

// wait blocks the run until the user sends it on.
func (s *stepper) wait(at *engine.Pause, reason string) (jump *engine.Jump) {
	p := &pause{stepper: s, at: at, resumed: make(chan *engine.Jump, 1), byHand: map[*flow.Step]*flow.Flow{}}
	stopped := dap.StoppedEventBody{Reason: reason, ThreadId: threadID, AllThreadsStopped: true}
	if at.Fatal {
		stopped.Description, stopped.Text = "The step failed", p.failure()
	}
	s.pauseWanted.Store(false)
	s.paused.Store(p)
	p.publish()
	s.client.event("stopped", s.mask(stopped))
	select {
	case jump = <-p.resumed:
	case <-s.ctx.Done():
	}
	s.using.Lock()
	defer s.using.Unlock()
	s.paused.Store(nil)
	s.server.Update(func(status *session.Status) {
		status.State, status.Device, status.Failed = session.Debugging, nil, false
	})
	at.Resume()
	return jump
}

// publish tells the editors that the screen can be read, and may have changed.
func (p *pause) publish() {
	p.server.Update(func(status *session.Status) {
		status.State, status.Device, status.Failed = session.Paused, engine.DeviceOf(p.at.Device().Info()), p.at.Fatal
	})
}

func (p *pause) depth() int { return len(p.levels) - 1 }

func (p *pause) failure() string {
	if p.at.Err == nil {
		return ""
	}
	return p.at.Err.Error()
}

// reload reads what was edited meanwhile, saved or not. With an error in it the run stays paused.
func (p *pause) reload() error {
	changed, err := p.edits.reload(p.levels[0].steps[0].Span.File.Path, p.server.Buffers(p.ctx))
	p.edited = p.edited || changed
	// The engine learns a file's secrets as it enters it, which it has done already.
	for _, f := range p.edits.ws.Flows() {
		p.at.Secrets().AddAuthored(f)
	}
	if err != nil || !p.edited {
		return err
	}
	return p.at.Redefine(p.edits.envOf)
}

// resume goes on until a step at stopDepth or further out. After a failure it
// tries the step again if a file was edited, and otherwise lets the failure stand.
func (p *pause) resume(stopDepth int) (func(), error) {
	if err := p.reload(); err != nil {
		return nil, err
	}
	p.stopDepth, p.stopReason = stopDepth, "step"
	if !p.edited {
		return p.leave(nil), nil
	}
	now, kept := p.edits.follow(p.levels[p.depth()].place)
	p.passing = kept
	return p.leave(now.jump()), nil
}

// skip goes on after the paused step, and after those that the user has run by hand in its place.
func (p *pause) skip() (func(), error) {
	if err := p.reload(); err != nil {
		return nil, err
	}
	now, kept := p.edits.follow(p.levels[p.depth()].place)
	if kept {
		now.index++
	}
	for now.index < len(now.steps) && p.doneByHand(now.steps[now.index]) {
		now.index++
	}
	p.stopDepth = noStop
	p.passOver()
	return p.leave(now.jump()), nil
}

// doneByHand is also true of a new step once any has been run, since the screen panel writes some that it does not run.
func (p *pause) doneByHand(step *flow.Step) bool {
	if before := p.edits.replaced[p.at.Steps[p.at.Index].Span.File]; before != nil && len(p.byHand) > 0 {
		if _, _, fate := p.edits.flowOf(step).Follow(step, before); fate == flow.Removed {
			return true
		}
	}
	for ran, in := range p.byHand {
		if in.File.Path != step.Span.File.Path {
			continue
		}
		if list, index, fate := in.Follow(ran, p.edits.flowOf(step)); fate == flow.Unchanged && list[index] == step {
			return true
		}
	}
	return false
}

// passOver tells the editors that a pass of this run is no longer the flow's.
func (p *pause) passOver() { p.server.Update(func(status *session.Status) { status.Partial = true }) }

// leave ends the pause at once, but lets the run go only after the reply.
func (p *pause) leave(jump *engine.Jump) func() {
	p.paused.Store(nil)
	return func() { p.resumed <- jump }
}

func (p *pause) restart(frame int) (func(), error) {
	at, err := p.frame(frame)
	if err == nil {
		err = p.reload()
	}
	if err != nil {
		return nil, err
	}
	now, _ := p.edits.follow(at.place)
	return p.moveTo(now, "restart"), nil
}

// moveTo stops before another step, running none on the way.
func (p *pause) moveTo(to place, reason string) func() {
	p.target, p.stopDepth, p.stopReason = &to, anyDepth, reason
	return p.leave(p.towardsTarget(p.depth()))
}

// gotoTargets offers the step at a line, or the block around it, if that is in an open list.
func (p *pause) gotoTargets(a dap.GotoTargetsArguments) (dap.GotoTargetsResponseBody, error) {
	body := dap.GotoTargetsResponseBody{Targets: []dap.GotoTarget{}}
	if err := p.reload(); err != nil {
		return body, err
	}
	for _, open := range slices.Backward(p.levels) {
		now, _ := p.edits.follow(open.place)
		f := p.edits.flowOf(open.steps[0])
		if f == nil || workspace.RealPath(f.File.Path) != workspace.RealPath(a.Source.Path) {
			continue
		}
		step := f.StepFrom(a.Line - 1)
		for step != nil && !slices.Contains(now.steps, step) {
			step = step.Parent
		}
		if step != nil {
			now.index = slices.Index(now.steps, step)
			p.targets = append(p.targets, now)
			body.Targets = append(body.Targets, dap.GotoTarget{Id: len(p.targets), Label: title(step), Line: lineOf(step)})
			break
		}
	}
	return body, nil
}

func (p *pause) goTo(id int) (func(), error) {
	if id < 1 || id > len(p.targets) {
		return nil, errors.New("there is no such step to go to")
	}
	p.passOver()
	return p.moveTo(p.targets[id-1], "goto"), nil
}
