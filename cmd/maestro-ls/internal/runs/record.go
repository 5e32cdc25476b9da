package runs

import (
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
)

// Record follows the events of one run. It places them in the files as they
// read now, though the user may have typed since the run began.
type Record struct {
	failures *Failures
	dir      string
	// read holds each flow as the run read it.
	read    map[string]*flow.Flow
	parents map[stepKey]int
	// Report is the path of the run's HTML report, once there is one.
	Report string
}

type stepKey struct{ flow, step int }

// NewRecord starts a record of a run that reads these flows as they are now.
// Any other file is taken as it is at each event, which suits a debugger.
func (fs *Failures) NewRecord(flows ...*flow.Flow) *Record {
	r := &Record{failures: fs, read: map[string]*flow.Flow{}, parents: map[stepKey]int{}}
	for _, f := range fs.ws.Reach(flows...) {
		r.read[f.File.Path] = f
	}
	return r
}

// Observe returns the files whose failures the event has changed.
func (r *Record) Observe(e event.Event) (changed []string) {
	inside := func(f *Failure) bool { return r.isInside(f, e) }
	switch e.Kind {
	case event.RunStart:
		r.dir = e.Dir
	case event.StepStart:
		r.parents[stepKey{e.FlowID, e.StepID}] = e.ParentID
		if at, ok := r.anchor(e.Position); ok {
			// Another flow of this run that passes a shared step does not excuse the one that failed there.
			return r.failures.forget(func(f *Failure) bool { return (f.run != r || f.end.FlowID == e.FlowID) && f.isAt(at) })
		}
	case event.StepEnd:
		if e.Status != event.Failed {
			// A `retry` that got through, or an optional block, takes back the failures in it.
			return r.failures.forget(inside)
		}
		if at, ok := r.anchor(e.Position); ok && !e.Interrupted && !slices.ContainsFunc(r.failures.list, inside) {
			r.failures.list = append(r.failures.list, r.failure(at, e))
			return []string{at.flow.File.Path}
		}
	}
	return nil
}

func (r *Record) failure(at anchor, e event.Event) *Failure {
	f := &Failure{at: at, end: e, run: r}
	for _, position := range e.Stack {
		if caller, ok := r.anchor(position); ok {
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
	// Ids grow from a step to those in it, so the walk ends.
	for id := f.end.StepID; id > e.StepID; {
		parent := r.parents[stepKey{e.FlowID, id}]
		if parent == e.StepID || parent >= id {
			return parent == e.StepID
		}
		id = parent
	}
	return false
}

// Locate returns the first line of the step at a position, or else the position
// itself. It is false if the file is gone or the step has been edited.
func (r *Record) Locate(p event.Position) (source.Span, bool) {
	if at, ok := r.anchor(p); ok {
		if at, ok = r.failures.follow(at); !ok {
			return source.Span{}, false
		}
		return at.step.Span.FirstLine(), true
	}
	file, err := r.failures.ws.File(r.path(p.File))
	if p.File == "" || err != nil {
		return source.Span{}, false
	}
	offset := offsetOf(file, p)
	return file.Span(offset, offset), true
}

func (r *Record) anchor(p event.Position) (anchor, bool) {
	f := r.read[r.path(p.File)]
	if f == nil && p.Line > 0 && workspace.IsYAML(p.File) {
		f, _ = r.failures.ws.Flow(r.path(p.File))
	}
	if f == nil || p.Line == 0 {
		return anchor{}, false
	}
	step := stepAt(f, offsetOf(f.File, p))
	return anchor{f, step}, step != nil
}

func offsetOf(file *source.File, p event.Position) int {
	return file.Offset(source.Position{Line: max(p.Line-1, 0), Column: max(p.Column-1, 0)}, source.Characters)
}

func (r *Record) path(file string) string {
	if file = filepath.FromSlash(file); filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(r.dir, file)
}
