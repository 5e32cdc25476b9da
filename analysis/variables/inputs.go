package variables

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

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
	// What is found through a cycle would depend on where the search came in, so
	// a file that leads to one adds nothing. It counts as such until it is done.
	x.inputs[path], x.leadsToCycle[path] = nil, true
	leadsToCycle := false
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
		theirs := x.inputsOf(call.Ref.Path)
		if x.leadsToCycle[call.Ref.Path] {
			leadsToCycle = true
			continue
		}
		for _, use := range theirs {
			if f.scopes[call.Step][use.Name] == nil && f.find(use.Name, call.Step) == nil {
				add(use)
			}
		}
	}
	x.inputs[path], x.leadsToCycle[path] = inputs, leadsToCycle
	return inputs
}

// Given returns the entries of `env` that a flow itself gives to a file that it names, nearest first.
func (x *Index) Given(call *flow.Slot) []*Mention {
	defer x.lock()()
	f := x.file(call.Ref.Span.File.Path)
	given := f.scopes[call.Step].all()
	for _, s := range f.around(call.Step) {
		given = append(given, s.all()...)
	}
	return given
}

// IsRead is true if the flow that has an entry of `env`, or a file that it runs, reads that name.
func (x *Index) IsRead(entry *Mention) bool {
	defer x.lock()()
	f := x.file(entry.path())
	reads := func(m *Mention) bool { return m.Kind == Use && m.Name == entry.Name }
	return slices.ContainsFunc(f.mentions, reads) ||
		slices.ContainsFunc(f.calls, func(call *flow.Slot) bool { return slices.ContainsFunc(x.inputsOf(call.Ref.Path), reads) })
}
