package debugger

import (
	"fmt"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// edits finds a run's place again in files that were saved while it was paused.
type edits struct {
	ws *workspace.Workspace
	// replaced holds the versions that the run may still be in.
	replaced map[*source.File]*flow.Flow
}

func newEdits(ws *workspace.Workspace) *edits { return &edits{ws, map[*source.File]*flow.Flow{}} }

// reload reads again each file of a flow that differs on disk.
func (e *edits) reload(root string) (changed bool, err error) {
	paths, disk := []string{root}, workspace.New("")
	if f, err := e.ws.Flow(root); err == nil {
		for _, reached := range e.ws.Reach(f) {
			for slot := range reached.Refs() {
				if slot.Shape.Role != flow.MediaFile {
					paths = append(paths, slot.Ref.Path)
				}
			}
		}
	}
	for _, path := range paths {
		old, _ := e.ws.File(path)
		if now, _ := disk.File(path); old == now || old != nil && now != nil && old.Text == now.Text {
			continue
		}
		if f, err := e.ws.Flow(path); err == nil {
			e.replaced[old] = f
		}
		e.ws.Forget(path)
		changed = true
	}
	if fault := lint.New(e.ws).Blocking(root).FirstError(); fault != nil {
		return changed, fmt.Errorf("mend this first: %s: %s", fault.Span, fault.Message)
	}
	return changed, nil
}

// flowOf is the newest version of a step's file, or nil.
func (e *edits) flowOf(step *flow.Step) *flow.Flow {
	f, _ := e.ws.Flow(step.Span.File.Path)
	return f
}

// follow maps a place to the newest version of its file. If its step is gone,
// kept is false and the place is that of the next.
func (e *edits) follow(p place) (now place, kept bool) {
	if len(p.steps) == 0 || e.replaced[p.steps[0].Span.File] == nil {
		return p, true
	}
	list := e.newest(p.steps[0])
	index, kept := align(p.steps, list, p.index)
	return place{p.depth, list, index}, kept
}

// newest is the newest version of the list that holds a step.
func (e *edits) newest(step *flow.Step) []*flow.Step {
	old, now := e.replaced[step.Span.File], e.flowOf(step)
	if now == nil {
		return nil
	}
	if parent := step.Parent; parent != nil {
		siblings := e.newest(parent)
		if index, kept := align(listOf(parent, old, old), siblings, slices.Index(listOf(parent, old, old), parent)); kept {
			return siblings[index].Children
		}
		return nil
	}
	return listOf(step, old, now)
}

// listOf returns the list of `in` that answers to the one of `of` that holds a step.
func listOf(step *flow.Step, of, in *flow.Flow) []*flow.Step {
	switch {
	case step.Parent != nil:
		return step.Parent.Children
	case slices.Contains(of.Header.OnFlowStart, step):
		return in.Header.OnFlowStart
	case slices.Contains(of.Header.OnFlowComplete, step):
		return in.Header.OnFlowComplete
	}
	return in.Steps
}

// align finds old[index] in an edited list. Steps that read the same are paired
// in order, and a step that was rewritten keeps its distance from the pair before it.
func align(old, now []*flow.Step, index int) (at int, kept bool) {
	before, after := [2]int{-1, -1}, [2]int{len(old), len(now)}
	for _, pair := range commonSteps(old, now) {
		if pair[0] == index {
			return pair[1], true
		} else if pair[0] > index {
			after = pair
			break
		}
		before = pair
	}
	at = min(before[1]+index-before[0], after[1])
	return at, at < after[1]
}

// commonSteps is a longest common subsequence, as pairs of indexes.
func commonSteps(a, b []*flow.Step) (pairs [][2]int) {
	same := func(i, j int) bool { return a[i].Span.Text() == b[j].Span.Text() }
	start, end := 0, 0
	for ; start < min(len(a), len(b)) && same(start, start); start++ {
		pairs = append(pairs, [2]int{start, start})
	}
	for start+end < min(len(a), len(b)) && same(len(a)-1-end, len(b)-1-end) {
		end++
	}
	// An edit too wide for the table counts as one rewrite.
	const largestTable = 1 << 22
	if rows, columns := len(a)-start-end, len(b)-start-end; rows*columns <= largestTable {
		table := make([]int32, (rows+1)*(columns+1))
		longest := func(i, j int) *int32 { return &table[i*(columns+1)+j] }
		for i := rows - 1; i >= 0; i-- {
			for j := columns - 1; j >= 0; j-- {
				if *longest(i, j) = max(*longest(i+1, j), *longest(i, j+1)); same(start+i, start+j) {
					*longest(i, j) = *longest(i+1, j+1) + 1
				}
			}
		}
		for i, j := 0, 0; i < rows && j < columns; {
			if same(start+i, start+j) {
				pairs, i, j = append(pairs, [2]int{start + i, start + j}), i+1, j+1
			} else if *longest(i+1, j) >= *longest(i, j+1) {
				i++
			} else {
				j++
			}
		}
	}
	for ; end > 0; end-- {
		pairs = append(pairs, [2]int{len(a) - end, len(b) - end})
	}
	return pairs
}
