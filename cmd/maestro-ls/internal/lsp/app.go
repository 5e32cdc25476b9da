package lsp

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/workspace"
)

// tracing follows the source of the apps that the flows test. It works in passes,
// in the background and one at a time, so that no edit waits for the source or for git.
type tracing struct {
	apps *app.Apps
	// tracer and witness belong to the pass that is under way.
	tracer  *drift.Tracer
	witness drift.Witness

	// A pass is due from a change until it starts, which is after a pause in the changes.
	passDue, passUrgent, passRunning bool
	passTook                         time.Duration
	pause                            *time.Timer

	suites []*drift.Suite
	stale  drift.Stale
	// traceFault is the last pass's error, which is logged only once.
	traceFault string
	// registered holds what the client has been asked to report, by the registration's id.
	registered map[string]bool
}

func newTracing(ws *workspace.Workspace) tracing {
	apps := app.NewApps(ws)
	return tracing{apps: apps, tracer: drift.NewTracer(ws, apps), registered: map[string]bool{}}
}

// typingPause is longer than the time between two keys, and than a branch takes to check out.
const typingPause = 300 * time.Millisecond

// retrace asks for a pass after the next pause.
func (s *server) retrace() {
	s.passUrgent = true
	s.retraceIn(typingPause)
}

func (s *server) retraceIn(pause time.Duration) {
	s.passDue = true
	if s.pause == nil {
		s.pause = time.AfterFunc(pause, func() { s.later(s.startPass) })
	} else {
		s.pause.Reset(pause)
	}
}

// appEdited follows a change to any file that the editor has open, or has just closed.
func (s *server) appEdited(path string) {
	if !s.isOpen(path) {
		s.apps.CloseBuffer(path)
	} else if file, err := s.ws.File(path); err == nil {
		s.apps.SetBuffer(path, file.Text)
	}
	if s.passUrgent || s.sourceName(path) != "" || filepath.Base(path) == workspace.SettingsName {
		s.retrace()
	} else {
		s.retraceIn(s.restingPause())
	}
}

// restingPause is for an edit to a flow, which rarely makes a selector stale and
// needs no pass to fix one. In a large suite, a pass at each pause would slow the typing.
func (s *server) restingPause() time.Duration {
	return min(max(10*s.passTook, typingPause), 10*time.Second)
}

// appChangedOnDisk takes any path. A commit or a checkout changes a file called HEAD under `.git`.
func (s *server) appChangedOnDisk(path string) {
	if s.apps.Changed(path) || filepath.Base(path) == "HEAD" && strings.Contains(filepath.ToSlash(path), "/.git/") {
		s.retrace()
	}
}

// rootList has the innermost of nested folders first.
func (s *server) rootList() []string {
	roots := slices.Sorted(maps.Keys(s.roots))
	slices.Reverse(roots)
	return roots
}

func (s *server) startPass() {
	if !s.passDue || s.passRunning || s.phase != serving {
		return
	}
	s.passDue, s.passUrgent, s.passRunning = false, false, true
	began := time.Now()
	paths := slices.AppendSeq(slices.Collect(maps.Keys(s.tracked)), maps.Keys(s.open))
	roots, trusted, watcher := s.rootList(), s.trusted, s.watcher
	go func() {
		defer s.later(func() { s.endPass(time.Since(began)) })
		defer s.survive("reading the app's source", nil)
		slices.Sort(paths)
		flows := slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return s.ws.Kind(path) != workspace.FlowFile })
		suites, err := s.tracer.Trace(s.ctx, flows, roots...)
		s.client.watchApps(watcher, suites, roots)
		s.later(func() { s.setSuites(suites) })

		stale := drift.Stale{}
		for _, suite := range suites {
			if trusted {
				err = errors.Join(err, suite.FindStale(s.ctx, "", stale))
			}
		}
		s.witness.Observe(suites, stale)
		s.later(func() { s.setStale(stale, err) })
	}()
}

func (s *server) endPass(took time.Duration) {
	s.passRunning, s.passTook = false, took
	if s.passUrgent {
		s.retrace()
	} else if s.passDue {
		s.retraceIn(s.restingPause())
	}
}

func (s *server) setSuites(suites []*drift.Suite) {
	s.suites = suites
	s.registerApps()
	s.refreshAppLenses()
}

func (s *server) setStale(stale drift.Stale, fault error) {
	s.recheck(slices.Sorted(maps.Keys(s.stale))...)
	s.recheck(slices.Sorted(maps.Keys(stale))...)
	if len(stale)+len(s.stale) > 0 {
		s.refreshAppLenses()
	}
	s.stale = stale
	s.linter.SetStale(stale)
	if message := fmt.Sprint(fault); message != s.traceFault {
		s.traceFault = message
		if fault != nil {
			s.log("stale selectors may be missed: %s", message)
		}
	}
}
