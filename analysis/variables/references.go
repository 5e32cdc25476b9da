package variables

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// References returns the mentions that must change if m is renamed, m among
// them, by file and position. Uses that nothing defines are of one variable,
// given from outside.
func (x *Index) References(m *Mention) []*Mention {
	defer x.lock()()
	outside := &Mention{}
	links := map[*Mention][]*Mention{}
	link := func(a, b *Mention) { links[a], links[b] = append(links[a], b), append(links[b], a) }
	var queue []*Mention
	for _, path := range x.paths(m.path()) {
		f := x.file(path)
		for _, other := range f.mentions {
			if other.Name != m.Name {
				continue
			}
			if path == m.path() && other.Span.Start == m.Span.Start {
				queue = append(queue, other)
			}
			definitions := x.definitions(other)
			if definitions == nil || other.Kind == Setting {
				link(other, outside)
			}
			for _, definition := range definitions {
				link(other, definition)
			}
			// `USER: ${USER}` hands one variable on.
			if entry := f.entries[other.Slot]; entry != nil && entry.Name == m.Name {
				link(other, entry)
			}
		}
	}
	found := map[*Mention]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, links[queue[0]]...)
		}
	}
	maps.DeleteFunc(found, func(m *Mention, _ bool) bool { return m.Span.Start == m.Span.End })
	return slices.SortedFunc(maps.Keys(found), func(a, b *Mention) int {
		return cmp.Or(strings.Compare(a.path(), b.path()), a.Span.Start-b.Span.Start)
	})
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
	return slices.Compact(paths)
}

// Inputs returns what a flow or script needs from whoever runs it: for each
// name that it or a file it runs reads without defining, one use, unguarded if
// there is such a one.
func (x *Index) Inputs(path string) []*Mention {
	defer x.lock()()
	return x.inputsOf(path)
}

func (x *Index) inputsOf(path string) []*Mention {
	if inputs, ok := x.inputs[path]; ok {
		return inputs
	}
	x.inputs[path] = nil // ends a cycle
	var inputs []*Mention
	index := map[string]int{}
	add := func(use *Mention) {
		if i, ok := index[use.Name]; !ok {
			index[use.Name], inputs = len(inputs), append(inputs, use)
		} else if inputs[i].Guarded && !use.Guarded {
			inputs[i] = use
		}
	}
	f := x.file(path)
	for _, m := range f.mentions {
		if m.Kind == Use && !strings.Contains(m.Name, ".") && Builtins[m.Name] == "" && x.local(m) == nil {
			add(m)
		}
	}
	for _, call := range f.calls {
		for _, use := range x.inputsOf(call.Ref.Path) {
			if f.scopes[call.Step][use.Name] == nil && f.find(use.Name, call.Step) == nil {
				add(use)
			}
		}
	}
	x.inputs[path] = inputs
	return inputs
}
