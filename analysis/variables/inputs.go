package variables

import "strings"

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
