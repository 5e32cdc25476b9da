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
