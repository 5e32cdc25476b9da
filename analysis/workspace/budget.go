package workspace

import "maestro-tools/analysis/flow"

// A server or a check holds thousands of flows, and needs few of them whole at a
// time. Past a budget the workspace keeps only a flow's text and its digest, which
// is enough for the include graph, and parses it again when Flow asks for it.

// Budget keeps about a thousand flows of 60 lines whole, in 50 MB.
const Budget = 60_000

// SetBudget bounds the flows on disk that stay whole, by their number of slots. There is no bound by default.
func (w *Workspace) SetBudget(slots int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.budget = slots
}

// Trim goes back within the budget. Flows that are read afterwards are new
// values, so call it only when no question is half answered.
func (w *Workspace) Trim() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.spent <= w.budget {
		return
	}
	for e := range w.whole {
		e.flow = e.flow.Digest()
	}
	clear(w.whole)
	w.spent = 0
	w.version++
}

// Digest is Flow for those who need no more than flow.Digest holds. It may return the whole flow.
func (w *Workspace) Digest(path string) (*flow.Flow, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entry(path)
	if e.err == nil && e.flow == nil {
		w.adopt(e, w.affordable(flow.Parse(e.file)))
	}
	return e.flow, e.err
}

// affordable returns a flow that nobody has asked for whole, or else its digest.
func (w *Workspace) affordable(f *flow.Flow) *flow.Flow {
	if w.buffers[f.File.Path] == nil && len(f.Slots) > w.budget-w.spent {
		return f.Digest()
	}
	return f
}

func (w *Workspace) charge(e *entry) {
	if !e.flow.IsDigest && w.buffers[e.file.Path] == nil {
		w.whole[e] = true
		w.spent += len(e.flow.Slots)
	}
}

func (w *Workspace) refund(e *entry) {
	if w.whole[e] {
		delete(w.whole, e)
		w.spent -= len(e.flow.Slots)
	}
}
