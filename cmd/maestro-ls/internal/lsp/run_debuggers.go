package lsp

import (
	"maps"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// A debugger in this project runs the editor's text, and its run is shown as one
// of our own, so that a failure has its diagnostic and its quick fix while the
// debugger waits on it. The hub calls these outside any turn.

func (s *server) wantsDebugger(dir string) (wanted bool) {
	s.inTurn(func() {
		folders := slices.Collect(maps.Keys(s.roots))
		for _, f := range s.openFlows() {
			folders = append(folders, s.folderOf(f.File.Path))
		}
		wanted = slices.ContainsFunc(folders, func(folder string) bool { return session.Near(folder, dir) })
	})
	return wanted
}

func (s *server) lendBuffers(debugger session.Status) (buffers map[string]string) {
	s.inTurn(func() {
		s.viewOf(debugger).record.Read(s.openFlows()...)
		buffers = s.buffers()
	})
	return buffers
}

func (s *server) showDebugged(debugger session.Status, e event.Event) {
	s.later(func() {
		view := s.viewOf(debugger)
		view.partial = debugger.Partial
		view.show(e)
		if e.Kind == event.RunEnd {
			delete(s.debugged, debugger.PID)
		}
	})
}

func (s *server) viewOf(debugger session.Status) *runView {
	if s.debugged[debugger.PID] == nil {
		view := &runView{server: s, id: debugger.RunID, record: s.failures.NewRecord()}
		// A debugger that was running before the server began has sent its runStart.
		view.record.Observe(event.Event{Kind: event.RunStart, Dir: debugger.Dir})
		s.debugged[debugger.PID] = view
	}
	return s.debugged[debugger.PID]
}

func (s *server) openFlows() (flows []*flow.Flow) {
	for path := range s.open {
		if f := s.flow(path); f != nil {
			flows = append(flows, f)
		}
	}
	return flows
}
