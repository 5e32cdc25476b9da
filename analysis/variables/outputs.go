package variables

import "maestro-tools/analysis/syntax"

// `output` is one object for a whole run, so it has no scopes: a file sees what
// is assigned anywhere in the runs that it is part of.

type outputs struct {
	assigned scope
	opaque   bool
}

type outputKey struct {
	path        string
	withCallers bool
}

// Outputs returns the assignments under `output` in the runs that a file is part of.
func (x *Index) Outputs(path string) []*Mention {
	defer x.lock()()
	return x.outputsAround(path).assigned.all()
}

// KnowsOutputs is false if those runs may assign more than Outputs shows: a
// script is missing, empty or broken, or computes its keys.
func (x *Index) KnowsOutputs(path string) bool {
	defer x.lock()()
	return !x.outputsAround(path).opaque
}

// IsOpaque is true if the file itself may assign under `output` where we cannot see.
func (x *Index) IsOpaque(path string) bool {
	defer x.lock()()
	return x.file(path).opaque
}

func (x *Index) outputsBelow(path string) *outputs  { return x.gather(outputKey{path, false}) }
func (x *Index) outputsAround(path string) *outputs { return x.gather(outputKey{path, true}) }

func (x *Index) gather(key outputKey) *outputs {
	if o := x.outputs[key]; o != nil {
		return o
	}
	queue := []string{key.path}
	if key.withCallers {
		for _, above := range x.ws.Above(key.path) {
			queue = append(queue, above.File.Path)
		}
	}
	o, seen := &outputs{assigned: scope{}}, map[string]bool{}
	for range syntax.MaxNesting + 2 {
		var next []string
		for _, path := range queue {
			if !seen[path] {
				seen[path], next = true, append(next, o.take(x.definitionsIn(path))...)
			}
		}
		queue = next
	}
	x.outputs[key] = o
	return o
}

// take adds a file's assignments, and returns the files that it runs.
func (o *outputs) take(f *file) (paths []string) {
	o.opaque = o.opaque || f.opaque
	for _, m := range f.mentions {
		if m.Kind == Result && m.IsOutput() {
			o.assigned.add(m)
		}
	}
	for _, call := range f.calls {
		paths = append(paths, call.Ref.Path)
	}
	return paths
}
