package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
)

// change makes a change to one file, and checks again the files that it can affect.
func (s *server) change(path string, apply func()) {
	before := s.flow(path)
	apply()
	after := s.flow(path)
	s.recheckFirst(path)
	if strings.HasPrefix(filepath.Base(path), "config.") {
		s.flowsChanged()
	}

	if filepath.Base(path) == workspace.SettingsName {
		s.recheck(slices.Sorted(maps.Keys(s.open))...)
		s.recheck(slices.Sorted(maps.Keys(s.tracked))...)
		s.recheck(slices.Sorted(maps.Keys(s.published))...)
		return
	}
	above := s.ws.Above(path)
	for _, caller := range above {
		s.recheck(caller.File.Path)
	}
	// Most edits change nothing that another file can see.
	if before != nil && after != nil && slices.Equal(surface(before), surface(after)) {
		return
	}

	// Variables pass down to subflows, and outputs across to those of the callers.
	s.recheck(s.ws.Files(append(above, before, after)...)...)
	for _, f := range []*flow.Flow{before, after} {
		if f != nil {
			s.recheckSiblings(f)
		}
	}
	if before != nil || after != nil {
		s.recheckConfigs(path)
		s.refreshLenses()
	}
}

// flow returns nil unless path is a flow that the server follows. Reading it
// puts it in the include graph.
func (s *server) flow(path string) *flow.Flow {
	if !s.follows(path) || s.ws.Kind(path) != workspace.FlowFile {
		return nil
	}
	f, _ := s.ws.Flow(path)
	return f
}

// surface lists what other files can see of a flow: its name and tags, the
// files it names, and the variables it defines and reads.
func surface(f *flow.Flow) []string {
	words := []string{f.Name()}
	for _, slot := range f.Slots {
		switch {
		case slot.Ref != nil, slot.Shape.Role == flow.Variable, slot.Shape.Role == flow.Tag:
			words = append(words, slot.Node.Value)
		case slot.Shape.Role == flow.Variables:
			for _, pair := range slot.Node.Pairs {
				words = append(words, pair.Key.Value+":")
			}
		}
	}
	for _, placeholder := range f.Placeholders() {
		words = append(words, placeholder.Code)
	}
	return words
}

// recheckSiblings takes the other callers of what f names, which are judged by what f passes.
func (s *server) recheckSiblings(f *flow.Flow) {
	named := map[string]bool{}
	for slot := range f.Refs() {
		named[slot.Ref.Path] = true
	}
	for path := range named {
		for _, call := range s.ws.Callers(path) {
			s.recheck(call.Flow.File.Path)
		}
	}
}

// recheckConfigs takes the configs above a flow, whose globs and names may match it.
func (s *server) recheckConfigs(path string) {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		for _, name := range []string{"config.yaml", "config.yml"} {
			if config := filepath.Join(folder, name); s.ws.Stat(config) == nil {
				s.track(config)
				s.recheck(config)
			}
		}
	}
}
