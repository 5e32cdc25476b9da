package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/variables"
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
		s.recheckSet(s.tracked)
		s.recheck(slices.Sorted(maps.Keys(s.published))...)
		return
	}
	above := s.ws.Above(path)
	for _, caller := range above {
		s.recheck(caller.File.Path)
	}
	if before == nil && after == nil {
		// A script's outputs reach all that runs with it.
		s.recheck(s.ws.Files(above...)...)
		return
	}

	// Most edits change nothing else that another file can see.
	was, is := surfaceOf(before), surfaceOf(after)
	if was.name != is.name {
		s.recheckConfigs(path)
	}
	if was.name != is.name || !slices.Equal(was.tags, is.tags) {
		s.flowsChanged()
	}
	if !slices.Equal(was.given, is.given) {
		s.recheck(s.ws.Files(before)...)
		s.recheck(s.ws.Files(append(above, after)...)...)
	}
	s.recheckSiblings(was, is)
	s.recheckSiblings(is, was)
	if !slices.Equal(was.calls, is.calls) {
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

// surface is what files other than its callers can see of a flow.
type surface struct {
	name string
	tags []string
	// given lists, in order, the files that it names and all that may give them a value.
	given []string
	// calls lists each named file with its line, as a lens shows it.
	calls  []string
	passed map[argument]bool
}

type argument struct{ path, variable string }

func surfaceOf(f *flow.Flow) surface {
	if f == nil {
		return surface{}
	}
	s := surface{name: "flow " + f.Name(), passed: map[argument]bool{}}
	s.tags = each(f.Header.Tags, func(tag flow.Literal[string]) string { return tag.Value })
	give := func(env flow.Env) {
		for _, entry := range env {
			s.given = append(s.given, entry.Name.Value, entry.Value.Authored())
		}
	}
	give(f.Header.Env)
	for step := range f.AllSteps() {
		if args := flow.ExtractTextWithAI.Args(step); args != nil {
			s.given = append(s.given, args.OutputVariable.Value)
		}
	}
	for slot := range f.Refs() {
		s.given = append(s.given, slot.Ref.Path)
		s.calls = append(s.calls, fmt.Sprint(slot.Ref.Path, ":", f.File.LineAt(slot.Ref.Span.Start)))
		for step := slot.Step; step != nil; step = step.Parent {
			give(step.Env())
		}
		for _, entry := range slot.Step.Env() {
			s.passed[argument{slot.Ref.Path, entry.Name.Value}] = true
		}
	}
	for _, p := range f.Placeholders() {
		if p.Kind != flow.PathLookup || slices.Equal(p.Path, []string{"output"}) {
			s.given = append(s.given, p.Code)
		}
	}
	return s
}

// recheckSiblings takes the other callers of each file that reads a variable
// which a passes and b does not. They are judged by what their siblings pass.
func (s *server) recheckSiblings(a, b surface) {
	for passed := range a.passed {
		if !b.passed[passed] && slices.ContainsFunc(s.linter.Variables().Inputs(passed.path), func(use *variables.Mention) bool {
			return use.Name == passed.variable
		}) {
			for _, call := range s.ws.Callers(passed.path) {
				s.recheck(call.Flow.File.Path)
			}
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
