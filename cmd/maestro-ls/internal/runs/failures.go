package runs

import (
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
)

// stepFailed is the code of the diagnostic on a step that failed in a run.
const stepFailed source.Code = "step-failed"

// Failures remembers each failed step until it or a step that includes it is edited, or its flow runs again.
// It is not safe for concurrent use.
type Failures struct {
	ws   *workspace.Workspace
	list []*Failure
	// passed is the step that ended last, if it passed.
	passed anchor
	// sightings holds the screens of each file's last runs, oldest first.
	sightings map[string][]sighting
}

// Failure is a step that failed.
type Failure struct {
	at      anchor
	callers []anchor
	end     event.Event
	run     *Record
	// Flow is the path of the flow whose run failed. It is empty for a step that ran alone.
	Flow string
	// Screenshot is the path of the screen at the failure, if one was taken.
	Screenshot string
	// Trace is the path of its flow's trace, once that has ended.
	Trace string
}

// NewFailures reads files as ws has them.
func NewFailures(ws *workspace.Workspace) *Failures {
	return &Failures{ws: ws, sightings: map[string][]sighting{}}
}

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

// Edited forgets the failures that were reached through a step of a file that has
// since been edited. It returns the files that they were in.
func (fs *Failures) Edited(path string) []string {
	return fs.forget(func(f *Failure) bool {
		return slices.ContainsFunc(f.callers, func(caller anchor) bool {
			if caller.flow.File.Path != path {
				return false
			}
			_, kept := fs.follow(caller)
			return !kept
		})
	})
}

// JustPassed is true of the step that ended last, if it passed.
func (fs *Failures) JustPassed(step *flow.Step) bool {
	if fs.passed.step == nil {
		return false
	}
	at, kept := fs.follow(fs.passed)
	return kept && at.step == step
}

// Of is true if the failure happened in that run.
func (f *Failure) Of(run *Record) bool { return f.run == run }

// HasArtifact is true for the screenshot, the trace or the report of a failure.
func (fs *Failures) HasArtifact(path string) bool {
	return slices.ContainsFunc(fs.list, func(f *Failure) bool { return f.Screenshot == path || f.Trace == path || f.Report() == path })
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
		end := f.end
		if f.Flow != "" && f.Flow != path {
			end.Message += " (in the run of " + filepath.Base(f.Flow) + ")"
		}
		d := list.Add(source.Error, stepFailed, f.Span(), "%s", Explain(end))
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
