package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// Most edits change nothing that another file can see. So a file's surface, all
// that the rules read of it while they judge other files, is compared before and
// after. A rule that reads more of another file must add that to the surface.

// Ripple is what a change to one file may have made stale.
type Ripple struct {
	// Files must be checked again. A path may come twice.
	Files []string
	// Everything is true if every file must be.
	Everything bool
	// Renamed is true if a flow came, went or has another name, which a config may match.
	Renamed bool
	// Relisted is true if the tests, or their names or tags, may differ.
	Relisted bool
	// CallsMoved is true if the steps that name files differ, or stand on other lines.
	CallsMoved bool
}

// Change makes a change to one file, by calling apply. It reads the file only
// while matters says so, since reading a flow makes it count as a caller.
func (l *Linter) Change(path string, matters func(path string) bool, apply func()) (r Ripple) {
	was := l.surfaceOf(path, matters(path))
	apply()
	is := l.surfaceOf(path, matters(path))

	r.Everything = filepath.Base(path) == workspace.SettingsName
	r.Renamed = was.name != is.name
	r.Relisted = r.Renamed || !slices.Equal(was.tags, is.tags) || slices.Contains(workspace.ConfigNames, filepath.Base(path))
	r.CallsMoved = !slices.Equal(was.calls, is.calls)

	above := l.ws.Above(path)
	runsDiffer := was.kind != is.kind || !slices.Equal(was.forRuns, is.forRuns)
	calleesDiffer := !slices.Equal(was.forCallees, is.forCallees)
	if runsDiffer || calleesDiffer {
		r.Files = slices.Concat(l.ws.Files(was.flow), l.ws.Files(is.flow))
	}
	if runsDiffer {
		r.Files = append(r.Files, l.ws.Files(above...)...)
	}
	// Nothing is known of a picture or a missing file but whether it is there now.
	changed := is.kind == workspace.Foreign || !slices.Equal(was.forCallers, is.forCallers)
	moved := !slices.Equal(was.places, is.places)
	defer l.lock()()
	for _, caller := range above {
		if changed || moved && l.cited[caller.File.Path][path] {
			r.Files = append(r.Files, caller.File.Path)
		}
	}
	if is.kind == workspace.Foreign {
		delete(l.cited, path)
		delete(l.weighing, path)
	}
	r.Files = slices.Concat(r.Files, l.siblings(was, is), l.siblings(is, was))
	for _, other := range slices.Sorted(maps.Keys(l.weighing)) {
		if runsDiffer || calleesDiffer || changed || slices.Contains(l.weighing[other], path) {
			r.Files = append(r.Files, other)
		}
	}
	return r
}

// cite remembers which other files the notes of a file's diagnostics lead to.
func (l *Linter) cite(path string, found source.Diagnostics) {
	cited := map[string]bool{}
	for _, d := range found {
		for _, note := range d.Notes {
			if other := note.Span.File.Path; other != path {
				cited[other] = true
			}
		}
	}
	l.cited[path] = cited
	if len(cited) == 0 {
		delete(l.cited, path)
	}
}

type surface struct {
	kind workspace.Kind
	flow *flow.Flow
	name string
	tags []string
	// forCallers is seen by the flows above the file, forCallees by the files
	// below it, and forRuns by all that runs together with it.
	forCallers, forCallees, forRuns []string
	// places are where a caller's notes may lead.
	places []source.Position
	// calls lists each named file with its line.
	calls  []string
	passed map[argument]bool
}

type argument struct{ path, variable string }

func (l *Linter) surfaceOf(path string, matters bool) (s surface) {
	if matters {
		s.kind = l.ws.Kind(path)
	}
	if s.kind != workspace.FlowFile && s.kind != workspace.ScriptFile {
		return s
	}
	defer l.lock()()
	p := l.open(path, s.kind, l.ws.SettingsIn(filepath.Dir(path)))
	if p.flow != nil {
		s.addFlow(p.flow)
	}
	if !l.ws.IsNamed(path) && s.calls == nil {
		return s // no other file runs with it
	}
	for _, m := range l.variables.In(path) {
		if m.Kind == variables.Result {
			s.forRuns = append(s.forRuns, m.Name)
		}
	}
	s.forRuns = append(s.forRuns, fmt.Sprint(l.variables.IsOpaque(path)))
	if l.ws.IsNamed(path) {
		s.addForCallers(p)
	}
	return s
}

func (s *surface) addFlow(f *flow.Flow) {
	s.flow, s.name, s.passed = f, "flow "+f.Name(), map[argument]bool{}
	for _, tag := range f.Header.Tags {
		s.tags = append(s.tags, tag.Value)
	}
	give := func(env flow.Env) {
		for _, entry := range env {
			s.forCallees = append(s.forCallees, entry.Name.Value, entry.Value.Authored())
		}
	}
	give(f.Header.Env)
	for slot := range f.Refs() {
		s.forRuns = append(s.forRuns, fmt.Sprint(slot.Shape.Role, slot.Ref.Path))
		s.forCallees = append(s.forCallees, slot.Ref.Path)
		s.calls = append(s.calls, fmt.Sprint(slot.Ref.Path, ":", f.File.LineAt(slot.Ref.Span.Start)))
		for step := slot.Step; step != nil; step = step.Parent {
			give(step.Env())
		}
		for _, entry := range slot.Step.Env() {
			s.passed[argument{slot.Ref.Path, entry.Name.Value}] = true
		}
	}
}

func (s *surface) addForCallers(p *pass) {
	add := func(at source.Span, facts ...any) {
		s.forCallers = append(s.forCallers, fmt.Sprintf("%#v", facts))
		s.places = append(s.places, at.File.Position(at.Start, source.UTF16), at.File.Position(at.End, source.UTF16))
	}
	// A caller's settings may set other severities, so none are applied.
	p.severities = nil
	for _, d := range p.masked(trim(p.echoed())) {
		add(d.Span, d.Code, d.Message)
	}
	for _, use := range p.variables.Inputs(p.file.Path) {
		add(use.Span, use.Span.File.Path, use.Name, use.Guarded, isLoneFlag(use))
	}
	if p.flow != nil {
		for _, entry := range p.flow.Header.Env {
			add(entry.Name.Span, entry.Name.Value, entry.Value.Authored())
		}
		for slot := range p.flow.Refs() {
			add(slot.Ref.Span, slot.Node.Value)
		}
	} else if p.script != nil && p.script.Program != nil {
		for _, name := range p.script.Program.TopLevel() {
			add(p.script.Locate(name.Start, name.End), name.Name)
		}
	}
}

// siblings returns the other callers of each file that reads a variable which
// a passes and b does not. They are judged by what their siblings pass.
func (l *Linter) siblings(a, b surface) (paths []string) {
	shared := map[string]bool{}
	for passed := range a.passed {
		reads := func(use *variables.Mention) bool { return use.Name == passed.variable }
		if !b.passed[passed] && slices.ContainsFunc(l.variables.Inputs(passed.path), reads) {
			shared[passed.path] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(shared)) {
		for _, call := range l.ws.Callers(path) {
			paths = append(paths, call.Flow.File.Path)
		}
	}
	return paths
}
