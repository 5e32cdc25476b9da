package engine

import (
	"errors"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// frame is a step that is running.
type frame struct {
	step   *flow.Step
	parent *frame
	id     int
	hook   string
	stack  []event.Position // the steps that included its file
	began  time.Time
	// announced is true once its stepStart is out.
	announced bool

	notes     []string
	warned    bool
	artifacts []event.Artifact
	hadSteps  bool
	// interacted is true once a step inside it has restarted the lookup clock.
	interacted bool
}

// steps runs a list from an index, until a step fails. A stepper may move it on to another.
func (r *run) steps(list []*flow.Step, index int) error {
	for index < len(list) {
		if r.ctx.Err() != nil {
			return errInterrupted
		}
		jump := r.before(list, index)
		if jump == nil {
			err := r.step(list[index])
			if r.yielded {
				r.yielded = false
				continue
			}
			jump = r.after(list, index, err)
			if jump == nil && err != nil {
				return err
			}
		}
		switch {
		case jump == nil:
			index++
		case jump.Leave:
			return skipped("the rest was skipped")
		default:
			list, index = jump.Steps, jump.Index
		}
	}
	return nil
}

// step runs one step and reports it. The error is a *stepError.
func (r *run) step(step *flow.Step) error {
	f := r.push(step)
	defer func() { r.current = f.parent }()
	r.foresee()
	handle := handlerOf(step.Command)
	if handle.traits&types == 0 {
		r.announce()
	}
	err := r.catching(step.Optional, func() error { return handle.run(r, step) })
	took := time.Since(f.began)
	contact := r.screen.EndStep()
	r.announce()
	r.flushLogs()

	err = r.situate(err)
	end := r.outcome(err)
	completed := err == nil || end.Status == event.Passed
	if completed && (handle.traits&interacts != 0 || f.interacted) {
		r.screen.RestartClock()
		if f.parent != nil {
			f.parent.interacted = true
		}
	}
	if completed && !f.hadSteps {
		r.metrics.latencies.Add(took)
	}
	if end.Status == event.Failed {
		err = r.locate(err)
	} else {
		err = nil
	}
	end.DurationMs, end.Artifacts = new(event.Milliseconds(took)), f.artifacts
	end.Target, end.Point = targetOf(contact.Node), (*event.Point)(contact.Point)
	r.emitStep(event.StepEnd, end)
	return err
}

func (r *run) push(step *flow.Step) *frame {
	r.stepIDs++
	f := &frame{step: step, parent: r.current, id: r.stepIDs, hook: r.hook, began: time.Now()}
	if outer := f.parent; outer != nil {
		outer.hadSteps, f.stack = true, outer.stack
		if step.Parent == nil {
			f.stack = append([]event.Position{Position(outer.step.Span)}, outer.stack...)
		}
	}
	r.current = f
	r.trace.Begin(f.id, step)
	return f
}

// catching runs work knowing whether a test failure in it will be caught.
func (r *run) catching(catches bool, work func() error) error {
	if catches {
		r.catchers++
		defer func() { r.catchers-- }()
	}
	return work()
}

// endsFlow is true of an error that no enclosing step will catch.
func (r *run) endsFlow(err error) bool { return err != nil && (r.catchers == 0 || !isTestFailure(err)) }

// outcome turns a handler's error into the status and message of the current step.
func (r *run) outcome(err error) event.Event {
	f := r.current
	switch {
	case err != nil && r.ctx.Err() != nil:
		return event.Event{Status: event.Failed, Message: errInterrupted.Error(), Interrupted: true}
	case is[skipped](err):
		return event.Event{Status: event.Skipped, Message: err.Error()}
	case is[*device.NoEffectError](err):
		r.note("did nothing: " + err.Error())
	case err != nil:
		end := event.Event{Status: event.Failed, Message: err.Error()}
		if f.step.Optional && isTestFailure(err) {
			end.Status = event.Warned
		}
		if !is[*stepError](err) {
			r.explain(&end, err)
		}
		return end
	}
	end := event.Event{Status: event.Passed, Message: strings.Join(f.notes, "; ")}
	if f.warned {
		end.Status = event.Warned
	}
	return end
}

// locate ties an error to the current step, unless a step inside it has.
func (r *run) locate(err error) error {
	if located, ok := errors.AsType[*stepError](err); ok {
		return located
	}
	return &stepError{err, Position(r.current.step.Span), r.current.stack}
}

// note adds to the message of a step that passes.
func (r *run) note(text string) {
	if r.current != nil && !slices.Contains(r.current.notes, text) {
		r.current.notes = append(r.current.notes, text)
	}
}

// warn makes the current step a warned one, though it goes on.
func (r *run) warn(text string) {
	if r.current == nil {
		r.vars.log(event.Warning, text)
		return
	}
	r.note(text)
	r.current.warned = true
}
