package variables

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/source"
)

// Symbol is one variable, or one key of an object under `output`.
type Symbol struct {
	// Mentions must all change if it is renamed. They are in order of file and position.
	Mentions []*Mention
	// Files holds every file that can see it.
	Files []string
	// FromOutside is true if some run takes its value from `-e`, the shell or the settings.
	FromOutside bool
	// Computed, unless it is the zero Span, is code that may use the name without spelling it out.
	Computed source.Span
	// Rivals holds, for each name that it cannot take, a place where that is in use.
	Rivals map[string]source.Span
}

// Symbol returns what a mention stands for.
func (x *Index) Symbol(m *Mention) *Symbol {
	defer x.lock()()
	s := &Symbol{Rivals: map[string]source.Span{}}
	if m.IsOutput() && m.code != nil {
		x.findKey(s, m)
	} else {
		x.findVariable(s, m)
	}
	s.Mentions = slices.DeleteFunc(s.Mentions, func(m *Mention) bool { return m.Span.Start == m.Span.End })
	slices.SortFunc(s.Mentions, func(a, b *Mention) int {
		return cmp.Or(strings.Compare(a.path(), b.path()), a.Span.Start-b.Span.Start)
	})
	s.Mentions = slices.CompactFunc(s.Mentions, func(a, b *Mention) bool { return a.Span == b.Span })
	return s
}

func (x *Index) findVariable(s *Symbol, m *Mention) {
	s.Mentions, s.FromOutside = x.linked(m)
	var own []string
	for _, mention := range s.Mentions {
		own = append(own, mention.path())
	}
	s.Files = x.below(own)
	var given []*Mention
	if s.FromOutside {
		s.Files = x.runsOf(own)
		// All flows share the names that come from outside.
		for _, path := range x.paths(m.path()) {
			for _, other := range x.file(path).mentions {
				if other.Kind == Setting || other.Kind == Use && x.definitions(other) == nil {
					given = append(given, other)
				}
			}
		}
	}
	var rivals []*Mention
	for _, path := range s.Files {
		rivals = append(rivals, x.file(path).mentions...)
		for _, c := range x.file(path).code {
			if at, found := c.ComputesNames(); found {
				s.Computed = c.locate(at.Start, at.End)
			}
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(own))) {
		rivals = append(rivals, x.inheritedBy(path).all()...)
	}
	for _, path := range x.runsOf(own) {
		for _, other := range x.file(path).mentions {
			if other.access.InFunction() {
				rivals = append(rivals, other)
			}
		}
	}
	for _, rival := range slices.Concat(rivals, given) {
		if _, known := s.Rivals[rival.Name]; !known {
			s.Rivals[rival.Name] = rival.Span
		}
	}
}

// linked joins each use of a name to its definitions, and returns all that is joined to m.
func (x *Index) linked(m *Mention) (all []*Mention, fromOutside bool) {
	outside := &Mention{}
	links := map[*Mention][]*Mention{}
	link := func(a *Mention, others ...*Mention) {
		for _, b := range others {
			links[a], links[b] = append(links[a], b), append(links[b], a)
		}
	}
	var queue []*Mention
	open := map[string]bool{}
	for _, path := range x.paths(m.path()) {
		f := x.file(path)
		for _, other := range f.named(m.Name) {
			if path == m.path() && other.Span.Start == m.Span.Start {
				queue = append(queue, other)
			}
			if other.Kind == Setting {
				link(other, outside)
			}
			if other.code == nil {
				continue
			}
			// An assignment, as in `USER = USER.trim()`, is to the variable that a use there would read.
			local := x.local(other)
			link(other, slices.Concat(local, x.inheritedBy(path)[m.Name])...)
			if local == nil && x.isLeftOpen(path, m.Name, open) {
				link(other, outside)
			}
			// `USER: ${USER}` hands one variable on.
			if entry := f.entries[other.Slot]; entry != nil && entry.Name == m.Name {
				link(other, entry)
			}
			// A function that is kept in `output` reads the variables of whichever step calls it.
			if other.access.InFunction() && f.mentionsOutput() {
				for _, path := range x.runsOf([]string{path}) {
					link(other, slices.DeleteFunc(x.file(path).named(m.Name), (*Mention).IsDeclared)...)
				}
			}
		}
	}
	found := map[*Mention]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, links[queue[0]]...)
		}
	}
	fromOutside = found[outside]
	delete(found, outside)
	all = slices.Collect(maps.Keys(found))
	return all, fromOutside
}

func (f *file) named(name string) (found []*Mention) {
	for _, m := range f.mentions {
		if m.Name == name {
			found = append(found, m)
		}
	}
	return found
}

func (f *file) mentionsOutput() bool {
	return f.opaque || slices.ContainsFunc(f.mentions, (*Mention).IsOutput)
}

// isLeftOpen is true if some run reaches a file with no flow having defined the name.
func (x *Index) isLeftOpen(path, name string, known map[string]bool) bool {
	if open, ok := known[path]; ok {
		return open
	}
	calls := x.ws.Callers(path)
	known[path] = len(calls) == 0 // which also ends a cycle
	for _, call := range calls {
		caller, step := call.Flow.File.Path, call.Slot.Step
		if f := x.file(caller); f.scopes[step][name] == nil && f.find(name, step) == nil && x.isLeftOpen(caller, name, known) {
			known[path] = true
		}
	}
	return known[path]
}

// below returns some files and all that they run, sorted.
func (x *Index) below(paths []string) []string {
	found := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			for _, call := range x.file(queue[0]).calls {
				queue = append(queue, call.Ref.Path)
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// runsOf returns the files of each run that any of some files is part of, sorted.
func (x *Index) runsOf(paths []string) []string {
	all := slices.Clone(paths)
	for _, above := range x.ws.Above(paths...) {
		all = append(all, above.File.Path)
	}
	return x.below(all)
}

// paths lists first, every flow read so far, their scripts and their settings.
func (x *Index) paths(first string) []string {
	paths := append(x.ws.Files(x.ws.Flows()...), first)
	for _, path := range paths {
		if settings := x.ws.Settings(path); settings.File != nil {
			paths = append(paths, settings.File.Path)
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	// Mentions are compared by identity, so no definition may come from a digest.
	for _, path := range paths {
		x.file(path)
	}
	return paths
}
