package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// Stepper is called around every step, on the run's goroutine. It may block, and
// may send the run elsewhere in the step's list; nil goes on as usual.
type Stepper interface {
	Before(at *Pause) *Jump
	// After overrules the step's failure if it jumps.
	After(at *Pause) *Jump
}

// Interrupter is a Stepper that can call a run out of a wait. A step that has done
// nothing but wait then ends as skipped, and begins again with a call of Before.
type Interrupter interface{ Interrupts() bool }

const errYielded = skipped("paused; the step will begin again")

// yield ends the current step if the stepper wants the run, and nothing would be done twice.
func (r *run) yield() error {
	stepper, able := r.Stepper.(Interrupter)
	if !able || r.current == nil || r.current.hadSteps || !stepper.Interrupts() {
		return nil
	}
	r.yielded = true
	return errYielded
}

// Jump goes on at a step of a list, which takes the place of the present one.
// An index past its end finishes the list.
type Jump struct {
	Steps []*flow.Step
	Index int
	// Leave instead ends the enclosing step, as a skipped one.
	Leave bool
}

// Pause is a run that stands between two steps. It is valid until the stepper returns.
type Pause struct {
	Steps []*flow.Step
	Index int
	// Err is set after a step that failed.
	Err error
	// Fatal says that Err arose in this very step, and that nothing will catch it.
	Fatal bool

	run *run
}

func (r *run) before(list []*flow.Step, index int) *Jump {
	if r.Stepper == nil {
		return nil
	}
	return r.Stepper.Before(&Pause{Steps: list, Index: index, run: r})
}

func (r *run) after(list []*flow.Step, index int, err error) *Jump {
	if r.Stepper == nil || r.ctx.Err() != nil {
		return nil
	}
	at := &Pause{Steps: list, Index: index, Err: err, run: r}
	if failure, ok := errors.AsType[*stepError](err); ok {
		at.Fatal = r.endsFlow(err) && failure.at == Position(list[index].Span)
	}
	return r.Stepper.After(at)
}

// Stack is the step and those around it, innermost first.
func (p *Pause) Stack() []*flow.Step {
	stack := []*flow.Step{p.Steps[p.Index]}
	for f := p.run.current; f != nil; f = f.parent {
		stack = append(stack, f.step)
	}
	return stack
}

// Variables are those that the step sees.
func (p *Pause) Variables() *Variables { return p.run.vars }

// Redefine opens each scope again from its `env` as that now reads. A value is evaluated
// again only if it was edited or reads one that has changed, so that a random one stays.
func (p *Pause) Redefine(latest func(Scope) flow.Env) error {
	r, old := p.run, p.run.vars.scopes
	r.vars.scopes = slices.Clone(old[:1])
	for i, scope := range old[1:] {
		env, values := latest(scope), map[string]string{}
		for _, entry := range env {
			value, err := scope.Defined[entry.Name.Value], error(nil)
			if !scope.holds(entry) || readsChange(entry.Value, old[i].visible, r.vars.visible()) {
				value, err = eval(r, entry.Value)
			}
			if err != nil {
				r.vars.scopes = old
				return err
			}
			values[entry.Name.Value] = value
		}
		scope.Env, scope.Defined = env, values
		r.vars.push(scope)
	}
	return nil
}

func (s Scope) holds(entry flow.Entry[flow.Value[string]]) bool {
	return slices.ContainsFunc(s.Env, func(own flow.Entry[flow.Value[string]]) bool {
		return own.Name.Value == entry.Name.Value && own.Value.Authored() == entry.Value.Authored()
	})
}

func readsChange(value flow.Value[string], before, now map[string]string) bool {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(now))
	return slices.ContainsFunc(names, func(name string) bool { return before[name] != now[name] && reads(value, name) })
}

// Device may be read while the run stands.
func (p *Pause) Device() device.Device { return p.run.screen.Lend() }

// Secrets holds those that the run has met so far.
func (p *Pause) Secrets() *secret.Set { return p.run.Secrets }

// Try runs steps in the present scope, past the stepper and with an observer of their own.
func (p *Pause) Try(ctx context.Context, steps []*flow.Step, observe event.Observer) error {
	r := p.run
	defer func(options Options, ctx context.Context) { r.Options, r.ctx = options, ctx; r.catchers-- }(r.Options, r.ctx)
	r.Stepper, r.Observer, r.ctx = nil, observe, ctx
	r.catchers++
	p.Resume()
	return r.steps(steps, 0)
}

// Resume is for a stepper that let time pass: what was seen before is dropped, and
// the wait counts against no timeout.
func (p *Pause) Resume() {
	p.run.screen.Forget()
	p.run.screen.RestartClock()
}
