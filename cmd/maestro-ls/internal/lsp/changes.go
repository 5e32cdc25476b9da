package lsp

import (
	"maps"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
)

// change makes a change to one file, and checks again the files that it can affect.
func (s *server) change(path string, apply func()) {
	ripple := s.linter.Change(path, s.follows, apply)
	s.recheckFirst(path)
	s.appEdited(path)
	s.recheck(ripple.Files...)
	if ripple.Everything {
		s.recheck(slices.Sorted(maps.Keys(s.open))...)
		s.recheckSet(s.tracked)
		s.recheck(slices.Sorted(maps.Keys(s.published))...)
	}
	if ripple.Renamed {
		s.recheckConfigs(path)
	}
	if ripple.Relisted {
		s.flowsChanged()
	}
	if ripple.CallsMoved {
		s.refreshLenses()
	}
}

// flow returns nil unless path is a flow that the server follows. Reading it
// puts it in the include graph.
func (s *server) flow(path string) *flow.Flow {
	if !s.followsFlow(path) {
		return nil
	}
	f, _ := s.ws.Flow(path)
	return f
}

// digest is flow for those who go through many, and need no more than flow.Digest holds.
func (s *server) digest(path string) *flow.Flow {
	if !s.followsFlow(path) {
		return nil
	}
	f, _ := s.ws.Digest(path)
	return f
}

func (s *server) followsFlow(path string) bool {
	return s.follows(path) && s.ws.Kind(path) == workspace.FlowFile
}

// recheckConfigs takes the configs above a flow, whose globs and names may match it.
func (s *server) recheckConfigs(path string) {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		for _, name := range workspace.ConfigNames {
			if config := filepath.Join(folder, name); s.ws.Stat(config) == nil {
				s.track(config)
				s.recheck(config)
			}
		}
	}
}
