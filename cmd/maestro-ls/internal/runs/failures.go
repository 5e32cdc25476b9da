package runs

import (
	"slices"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
)

// stepFailed is the code of the diagnostic on a step that failed in a run.
const stepFailed source.Code = "step-failed"

// Failures remembers each failed step until it is edited or run again.
// It is not safe for concurrent use.
type Failures struct {
	ws   *workspace.Workspace
	list []*Failure
}

// Failure is a step that failed.
type Failure struct {
	at      anchor
	callers []anchor
	end     event.Event
	run     *Record
	// Screenshot is the path of the screen at the failure, if one was taken.
	Screenshot string
}

// NewFailures reads files as ws has them.
func NewFailures(ws *workspace.Workspace) *Failures { return &Failures{ws: ws} }

// Span is the first line of the failed step.
func (f *Failure) Span() source.Span { return f.at.step.Span.FirstLine() }

// Report is the path of the HTML report of the failure's run, once there is one.
func (f *Failure) Report() string { return f.run.Report }

// In returns the failures in a file as it now reads, and forgets those whose steps were edited.
func (fs *Failures) In(path string) (found []*Failure) {
	fs.list = slices.DeleteFunc(fs.list, func(f *Failure) bool {
		if f.at.flow.File.Path != path {
			return false
		}
		at, ok := fs.follow(f.at)
		if ok {
			f.at, found = at, append(found, f)
		}
		return !ok
	})
	return found
}

// HasArtifact is true for the screenshot or the report of a failure.
func (fs *Failures) HasArtifact(path string) bool {
	return slices.ContainsFunc(fs.list, func(f *Failure) bool { return f.Screenshot == path || f.Report() == path })
}

func (fs *Failures) follow(a anchor) (anchor, bool) {
	now, err := fs.ws.Flow(a.flow.File.Path)
	if err != nil {
		return anchor{}, false
	}
	return a.follow(now)
}

// Diagnostics shows a file's failures, with the including steps as notes and the near misses as fixes.
func (fs *Failures) Diagnostics(path string) (list source.Diagnostics) {
	for _, f := range fs.In(path) {
		d := list.Add(source.Error, stepFailed, f.Span(), "%s%s", f.end.Message, listNearMisses(f.end.NearMisses))
		for i, caller := range f.callers {
			if caller, ok := fs.follow(caller); ok {
				f.callers[i] = caller
				d.Note(caller.step.Span.FirstLine(), "included from here")
			}
		}
		offerNearMisses(d, f.at, f.end.NearMisses)
	}
	return list
}

// forget drops the failures that match, and returns their files.
func (fs *Failures) forget(matches func(*Failure) bool) (paths []string) {
	fs.list = slices.DeleteFunc(fs.list, func(f *Failure) bool {
		if !matches(f) {
			return false
		}
		paths = append(paths, f.at.flow.File.Path)
		return true
	})
	return paths
}

// isAt is true if the failure is on a step of a flow, in any parse of that file.
func (f *Failure) isAt(a anchor) bool {
	if a.step == nil || f.at.flow.File.Path != a.flow.File.Path {
		return false
	}
	moved, ok := f.at.follow(a.flow)
	return ok && moved.step == a.step
}
