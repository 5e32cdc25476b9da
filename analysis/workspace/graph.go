package workspace

import (
	"maps"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/syntax"
)

// The include graph holds the flows read so far, so scan a folder before asking
// who calls a file in it.

// Call is a step that names a file.
type Call struct {
	Flow *flow.Flow
	Slot *flow.Slot
}

// argument is a variable that is passed to a file.
type argument struct{ path, name string }

// adopt makes f an entry's flow, and part of the graph.
func (w *Workspace) adopt(e *entry, f *flow.Flow) {
	e.flow = f
	for slot := range f.Refs() {
		calls := inner(w.callers, slot.Ref.Path)
		calls[f.File.Path] = append(calls[f.File.Path], Call{f, slot})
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
	if delete(outer[key], path); len(outer[key]) == 0 {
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

// Callers returns the steps that name path, in order of file and position.
func (w *Workspace) Callers(path string) []Call {
	w.mu.Lock()
	defer w.mu.Unlock()
	var calls []Call
	for _, caller := range slices.Sorted(maps.Keys(w.callers[path])) {
		calls = append(calls, w.callers[path][caller]...)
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
			for _, caller := range slices.Sorted(maps.Keys(w.callers[path])) {
				if !seen[caller] {
					seen[caller] = true
					above, next = append(above, w.entries[caller].flow), append(next, caller)
				}
			}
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

// Reach returns flows and then every flow that they include, directly or not, each once.
func (w *Workspace) Reach(flows ...*flow.Flow) []*flow.Flow {
	var all []*flow.Flow
	seen := map[string]bool{}
	add := func(f *flow.Flow) {
		if f != nil && !seen[f.File.Path] {
			seen[f.File.Path], all = true, append(all, f)
		}
	}
	for _, f := range flows {
		add(f)
	}
	for i := 0; i < len(all); i++ {
		for slot := range all[i].Refs() {
			add(w.Included(slot))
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
