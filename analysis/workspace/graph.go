package workspace

import (
	"maps"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/syntax"
)

// The include graph holds the flows read so far, so scan a folder before asking
// who calls a file in it. Under a budget, Callers, Above and Flows may give digests.

// Call is a step that names a file.
type Call struct {
	Flow *flow.Flow
	Slot *flow.Slot
}

// argument is a variable that is passed to a file.
type argument struct{ path, name string }

// adopt makes f an entry's flow, and part of the graph, in place of any digest of it.
func (w *Workspace) adopt(e *entry, f *flow.Flow) {
	e.flow = f
	w.charge(e)
	for slot := range f.Refs() {
		delete(w.callers[slot.Ref.Path], f.File.Path)
	}
	for slot := range f.Refs() {
		calls := inner(w.callers, slot.Ref.Path)
		calls[f.File.Path] = append(calls[f.File.Path], slot)
		for _, variable := range slot.Step.Env() {
			inner(w.passed, argument{slot.Ref.Path, variable.Name.Value})[f.File.Path] = true
		}
	}
}

func (w *Workspace) unlink(f *flow.Flow) {
	for slot := range f.Refs() {
		remove(w.callers, slot.Ref.Path, f.File.Path)
		// Each half-typed path would otherwise be remembered as missing for ever.
		if e := w.entries[slot.Ref.Path]; e != nil && e.err != nil && w.callers[slot.Ref.Path] == nil {
			delete(w.entries, slot.Ref.Path)
		}
		for _, variable := range slot.Step.Env() {
			remove(w.passed, argument{slot.Ref.Path, variable.Name.Value}, f.File.Path)
		}
	}
}

func inner[K comparable, V any](outer map[K]map[string]V, key K) map[string]V {
	if outer[key] == nil {
		outer[key] = map[string]V{}
	}
	return outer[key]
}

func remove[K comparable, V any](outer map[K]map[string]V, key K, path string) {
	delete(outer[key], path)
	if len(outer[key]) == 0 {
		delete(outer, key)
	}
}

// IsPassed is true if some step that names path has the variable in its `env`.
// It costs the same however many steps do.
func (w *Workspace) IsPassed(path, variable string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.passed[argument{path, variable}] != nil
}

// IsNamed is true if path has Callers. It costs the same however many there are.
func (w *Workspace) IsNamed(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.callers[path] != nil
}

// Callers returns the steps that name path, in order of file and position.
func (w *Workspace) Callers(path string) []Call {
	w.mu.Lock()
	defer w.mu.Unlock()
	var calls []Call
	for _, caller := range slices.Sorted(maps.Keys(w.callers[path])) {
		for _, slot := range w.callers[path][caller] {
			calls = append(calls, Call{w.entries[caller].flow, slot})
		}
	}
	return calls
}

// Above returns the flows that lead to any of paths, directly or not, nearest first.
// It goes no higher than includes may nest.
func (w *Workspace) Above(paths ...string) []*flow.Flow {
	w.mu.Lock()
	defer w.mu.Unlock()
	var above []*flow.Flow
	seen := map[string]bool{}
	for range syntax.MaxNesting + 1 {
		var next []string
		for _, path := range paths {
			first := len(next)
			for caller := range w.callers[path] {
				if !seen[caller] {
					seen[caller], next = true, append(next, caller)
				}
			}
			slices.Sort(next[first:])
		}
		for _, caller := range next {
			above = append(above, w.entries[caller].flow)
		}
		paths = next
	}
	return above
}

// Flows returns every flow read so far, by path.
func (w *Workspace) Flows() []*flow.Flow {
	w.mu.Lock()
	defer w.mu.Unlock()
	var flows []*flow.Flow
	for _, path := range slices.Sorted(maps.Keys(w.entries)) {
		if f := w.entries[path].flow; f != nil {
			flows = append(flows, f)
		}
	}
	return flows
}

// Reach returns flows and then every flow that they include, directly or not, each once and whole.
func (w *Workspace) Reach(flows ...*flow.Flow) []*flow.Flow { return reach(flows, w.Flow) }

func reach(flows []*flow.Flow, read func(path string) (*flow.Flow, error)) []*flow.Flow {
	var all []*flow.Flow
	seen := map[string]bool{}
	add := func(path string, f *flow.Flow) {
		if seen[path] {
			return
		}
		seen[path] = true
		if f == nil || f.IsDigest {
			f, _ = read(path)
		}
		if f != nil {
			all = append(all, f)
		}
	}
	for _, f := range flows {
		if f != nil {
			add(f.File.Path, f)
		}
	}
	for i := 0; i < len(all); i++ {
		for slot := range all[i].Refs() {
			if slot.Shape.Role == flow.FlowFile {
				add(slot.Ref.Path, nil)
			}
		}
	}
	return all
}

// Included returns the flow that a slot names, and nil if it names none that can be read.
func (w *Workspace) Included(slot *flow.Slot) *flow.Flow {
	if slot.Ref == nil || slot.Shape.Role != flow.FlowFile {
		return nil
	}
	f, _ := w.Flow(slot.Ref.Path)
	return f
}
