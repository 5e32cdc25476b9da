package engine

import (
	"cmp"
	"errors"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/runtime/device"
)

// emit leaves stamping and masking to the event.Emitter behind the observer.
func (r *run) emit(e event.Event) {
	r.trace.Observe(e)
	if r.Observer != nil {
		e.FlowID, e.Untyped = r.FlowID, r.vars.untyped.list()
		r.Observer(e)
	}
}

func (r *run) emitStep(kind event.Kind, e event.Event) {
	f := r.current
	text, known := r.texts[f.step]
	if !known {
		text = describe(f.step)
		r.texts[f.step] = text
	}
	e.Kind, e.StepID, e.Position, e.Stack, e.Hook = kind, f.id, Position(f.step.Span), f.stack, f.hook
	e.Command, e.Title, e.Source = f.step.Command.Name, text.title, text.source
	if f.parent != nil {
		e.ParentID = f.parent.id
	}
	r.emit(e)
}

func targetOf(n *device.Node) *event.Target {
	if n == nil {
		return nil
	}
	return &event.Target{ID: cmp.Or(n.IDs...), Text: hierarchy.Name(n), Bounds: hierarchy.Bounds(n.Bounds)}
}

// announce sends the current step's stepStart, once.
func (r *run) announce() {
	if f := r.current; f != nil && !f.announced {
		f.announced = true
		r.emitStep(event.StepStart, event.Event{})
	}
}

// flushLogs sends what scripts have printed. It is held until they end, when
// it is known which values they made secrets.
func (r *run) flushLogs() {
	for _, line := range r.vars.takeLogs() {
		if f := r.current; f != nil {
			line.StepID, line.Position = f.id, Position(f.step.Span)
		}
		r.emit(line)
	}
}

// FlowStart is the event that opens f's record, as far as it is known without running f.
func FlowStart(f *flow.Flow) event.Event {
	start := event.Event{Kind: event.FlowStart, Name: f.Name(), Position: event.Position{File: source.DisplayPath(f.File.Path)}}
	for _, tag := range f.Header.Tags {
		start.Tags = append(start.Tags, tag.Value)
	}
	for _, property := range f.Header.Properties {
		if start.Properties == nil {
			start.Properties = map[string]string{}
		}
		start.Properties[property.Name.Value] = property.Value.Authored()
	}
	return start
}

// startFlow leaves a name or property that cannot be evaluated as it was written.
func (r *run) startFlow(f *flow.Flow) {
	start := FlowStart(f)
	if name, err := f.Header.Name.Eval(r.vars.public(r.evaluate)); err == nil && name != "" {
		start.Name = name
	}
	for _, property := range f.Header.Properties {
		evaluate := r.evaluate
		if event.IsName(property.Name.Value) {
			evaluate = r.vars.public(evaluate)
		}
		if value, err := property.Value.Eval(evaluate); err == nil {
			start.Properties[property.Name.Value] = value
		}
	}
	start.RetryOf, start.Repeat, start.Device = r.RetryOf, r.Repeat, DeviceOf(r.screen.Info())
	r.emit(start)
	r.flushLogs()
}

// DeviceOf names a device for events.
func DeviceOf(info device.Info) *event.Device {
	return &event.Device{ID: info.ID, Name: info.Name, Platform: string(info.Platform), Helper: info.Helper, HelperVersion: info.HelperVersion}
}

func (r *run) endFlow(f *flow.Flow, err error, took time.Duration) Result {
	r.flushLogs()
	end := event.Event{Kind: event.FlowEnd, Status: event.Passed, DurationMs: new(event.Milliseconds(took)), Metrics: r.metrics.summary(r.Startup)}
	if err != nil {
		end.Status, end.Message = event.Failed, err.Error()
		end.Position = Position(f.File.Span(f.File.Start(), f.File.Start()))
		if located, ok := errors.AsType[*stepError](err); ok {
			end.Position, end.Stack = located.at, located.stack
		} else if value, ok := errors.AsType[*flow.EvalError](err); ok {
			end.Position = Position(value.Span)
		}
		if r.ctx.Err() != nil {
			end.Message, end.Interrupted = errInterrupted.Error(), true
		}
	}
	end.Untyped = r.vars.untyped.list()
	r.keepTrace(end)
	r.flushLogs()
	end.Artifacts = r.artifacts
	r.emit(end)
	return Result{Status: end.Status, Lost: r.screen.Lost() || is[*device.LostError](err), Variables: r.vars}
}

// Position is where a span starts, for an event.
func Position(span source.Span) event.Position {
	line, column := span.LineColumn()
	return event.Position{File: source.DisplayPath(span.File.Path), Line: line, Column: column}
}
