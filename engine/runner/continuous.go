package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/devices"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
)

// Files are polled. That also sees through links, into folders that do not exist yet, and on shared drives.
const pollInterval = 150 * time.Millisecond

// Continuously runs the flows, and then again each one whose files change, until it is interrupted.
func (r *Runner) Continuously(ctx context.Context, request session.Request, caller Caller) int {
	files, ran := takeSurvey(request), map[string]string{}
	isDue := func(flow string) bool { return ran[flow] == "" || ran[flow] != files.flows[flow] }
	caller.due = func(entry suite.Entry) bool { return isDue(source.DisplayPath(entry.Flow.File.Path)) }
	caller.Observer = func(e event.Event) {
		if e.Kind == event.FlowStart && e.Device != nil {
			ran[e.File] = files.flows[e.File]
		}
	}
	for ctx.Err() == nil {
		if len(files.flows) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(files.flows)), isDue) {
			r.Test(ctx, request, caller)
			if ctx.Err() == nil {
				fmt.Fprintln(caller.Err, "Waiting for a file to change; Ctrl-C ends.")
			}
		}
		files = files.next(ctx, request)
	}
	return session.ExitInterrupted
}

// keepDue also keeps the flows before a due one in `flowsOrder`, if that runs in a
// browser: each run has an empty profile, and it may need what they leave behind.
func (t *test) keepDue() {
	needed := 0
	for i, e := range t.plan.Entries {
		if e.InSequence && t.due(e) && devices.IsWeb(t.choiceFor(e), e.Flow) {
			needed = i
		}
	}
	var kept []suite.Entry
	for i, e := range t.plan.Entries {
		if t.due(e) || e.InSequence && i < needed {
			kept = append(kept, e)
		}
	}
	t.plan.Entries = kept
}

// survey is the state of the files that a run reads, or would if they were there.
type survey struct {
	// flows holds, for each flow that would run, the stamps of all that it depends on.
	flows map[string]string
	// others holds what else can keep a run from starting.
	others string
	// stamps also holds the places where a new flow may appear.
	stamps map[string]string
}

func takeSurvey(request session.Request) *survey {
	s, ws := &survey{flows: map[string]string{}, stamps: map[string]string{}}, Workspace(request)
	configs := []string{request.Config}
	for _, target := range request.Targets {
		path := target.Path
		s.note(path, filepath.Dir(path))
		names, _ := workspace.Candidates(path)
		for _, name := range names {
			s.note(filepath.Join(path, name), filepath.Dir(filepath.Join(path, name)))
		}
		for _, name := range workspace.ConfigNames {
			configs = append(configs, filepath.Join(path, name))
		}
	}
	config := s.note(configs...)
	plan, err := suite.Discover(ws, request.Selection)
	if err != nil {
		s.others = config + err.Error()
		return s
	}
	for _, entry := range plan.Entries {
		s.flows[source.DisplayPath(entry.Flow.File.Path)] = config + s.note(filesOf(ws, entry)...)
	}
	s.others = s.note(ws.Files(plan.Excluded...)...)
	return s
}

func filesOf(ws *workspace.Workspace, entry suite.Entry) []string {
	files := []string{entry.Flow.File.Path}
	for folder, last := filepath.Dir(files[0]), ""; folder != last; folder, last = filepath.Dir(folder), folder {
		files = append(files, filepath.Join(folder, workspace.SettingsName))
	}
	for _, f := range ws.Reach(entry.Flow) {
		for slot := range f.Refs() {
			files = append(files, slot.Ref.Path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// note watches paths, and returns their stamps.
func (s *survey) note(paths ...string) string {
	var all strings.Builder
	for _, path := range paths {
		if s.stamps[path] == "" {
			s.stamps[path] = stamp(path)
		}
		all.WriteString(s.stamps[path])
	}
	return all.String()
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "none;"
	}
	return fmt.Sprintf("%d %d;", info.ModTime().UnixNano(), info.Size())
}

// next waits for a change that matters, and for the files to rest: an editor saves in several moves.
func (s *survey) next(ctx context.Context, request session.Request) *survey {
	for now, ticks := s, time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return s
		case <-ticks:
		}
		if now.isStale() {
			now = takeSurvey(request)
		} else if now.others != s.others || !maps.Equal(now.flows, s.flows) {
			return now
		}
	}
}

func (s *survey) isStale() bool {
	for path, was := range s.stamps {
		if stamp(path) != was {
			return true
		}
	}
	return false
}
