package runs

import (
	"cmp"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
)

// Record follows the events of one run. It places them in the files as they
// read now, though the user may have typed since the runner read them.
type Record struct {
	failures *Failures
	dir      string
	// read holds each flow as the run read it.
	read  map[string]*flow.Flow
	steps map[stepKey]started
	// flows holds the path of each flow that has begun, by its id.
	flows map[int]string
	// Step says that the run is of one step, and belongs to no flow.
	Step bool
	// Report is the path of the run's HTML report, once there is one.
	Report string
}

type stepKey struct{ flow, step int }

// started is a step that has begun. Its anchor is zero if it could not be placed.
type started struct {
	anchor
	parent int
}

// NewRecord starts a record of a run that reads these flows as they are now.
func (fs *Failures) NewRecord(flows ...*flow.Flow) *Record {
	r := &Record{failures: fs, steps: map[stepKey]started{}, flows: map[int]string{}}
	r.Read(flows...)
	return r
}

// Read notes that the run has just read these flows, as a debugger does on each
// resume. A file that they do not include is taken from the disk at each event.
func (r *Record) Read(flows ...*flow.Flow) {
	r.read = map[string]*flow.Flow{}
	for _, f := range r.failures.ws.Reach(flows...) {
		r.read[f.File.Path] = f
	}
}

// Observe returns the files whose failures the event has changed.
func (r *Record) Observe(e event.Event) (changed []string) {
	inside := func(f *Failure) bool { return r.isInside(f, e) }
	switch e.Kind {
	case event.RunStart:
		r.dir = e.Dir
	case event.FlowStart:
		// A flow with no device is one that did not run.
		if r.Step || e.Device == nil {
			return nil
		}
		r.flows[e.FlowID] = r.path(e.File)
		return r.failures.forget(func(f *Failure) bool { return f.Flow == r.Flow(e) })
	case event.FlowEnd:
		return r.keepArtifacts(e)
	case event.StepStart:
		at := r.anchor(e.Position)
		r.steps[stepKey{e.FlowID, e.StepID}] = started{at, e.ParentID}
		// Another flow that passes a shared step does not excuse the one that failed there.
		own := cmp.Or(r.Flow(e), r.path(e.File))
		return r.failures.forget(func(f *Failure) bool { return (f.Flow == "" || f.Flow == own) && f.isAt(at) })
	case event.StepEnd:
		r.failures.passed = anchor{}
		if e.Status == event.Passed {
			r.failures.passed = r.steps[stepKey{e.FlowID, e.StepID}].anchor
		}
		if e.Status != event.Failed {
			// A `retry` that got through, or an optional block, takes back the failures in it.
			return r.failures.forget(inside)
		}
		if at := r.steps[stepKey{e.FlowID, e.StepID}].anchor; at.step != nil && !e.Interrupted && !slices.ContainsFunc(r.failures.list, inside) {
			r.failures.list = append(r.failures.list, r.failure(at, e))
			return []string{at.flow.File.Path}
		}
	}
	return nil
}

// Flow is the path of the flow whose run an observed event is part of, or empty.
func (r *Record) Flow(e event.Event) string { return r.flows[e.FlowID] }

func (r *Record) failure(at anchor, e event.Event) *Failure {
	f := &Failure{at: at, end: e, run: r, Flow: r.Flow(e)}
	for _, position := range e.Stack {
		if caller := r.anchor(position); caller.step != nil {
			f.callers = append(f.callers, caller)
		}
	}
	for _, artifact := range e.Artifacts {
		if artifact.Kind == event.Screenshot {
			f.Screenshot = r.path(artifact.Path)
		}
	}
	return f
}

// isInside is true if the failure happened within the step that e ends.
func (r *Record) isInside(f *Failure, e event.Event) bool {
	if f.run != r || f.end.FlowID != e.FlowID {
		return false
	}
	// A step's id is greater than those of the steps around it.
	id := f.end.StepID
	for id > e.StepID {
		id = min(r.steps[stepKey{e.FlowID, id}].parent, id-1)
	}
	return id == e.StepID && id != f.end.StepID
}

// Locate returns where an observed event and its including steps are: each the
// first line of a step, or else the bare position. The first is the zero Span if
// the event has no place, or if its step has been edited.
func (r *Record) Locate(e event.Event) (own source.Span, stack []source.Span) {
	step, known := r.steps[stepKey{e.FlowID, e.StepID}]
	if !known || e.Kind != event.StepStart && e.Kind != event.StepEnd {
		step.anchor = r.anchor(e.Position)
	}
	for _, position := range e.Stack {
		if span := r.locate(r.anchor(position), position); span.File != nil {
			stack = append(stack, span)
		}
	}
	return r.locate(step.anchor, e.Position), stack
}

func (r *Record) locate(at anchor, p event.Position) source.Span {
	if at.step != nil {
		if at, ok := r.failures.follow(at); ok {
			return at.step.Span.FirstLine()
		}
	} else if file, err := r.failures.ws.File(r.path(p.File)); p.File != "" && err == nil {
		return file.Span(offsetOf(file, p), offsetOf(file, p))
	}
	return source.Span{}
}

// anchor is zero unless a step is at the position.
func (r *Record) anchor(p event.Position) anchor {
	if p.Line == 0 {
		return anchor{}
	}
	f := r.read[r.path(p.File)]
	if f == nil && workspace.IsYAML(p.File) {
		f, _ = workspace.New("").Flow(r.path(p.File))
	}
	if f == nil {
		return anchor{}
	}
	return anchor{f, f.StepAt(offsetOf(f.File, p))}
}

func offsetOf(file *source.File, p event.Position) int {
	return file.Offset(source.Position{Line: max(p.Line-1, 0), Column: max(p.Column-1, 0)}, source.Characters)
}

func (r *Record) path(file string) string {
	file = filepath.FromSlash(file)
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(r.dir, file)
}
