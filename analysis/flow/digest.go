package flow

import "slices"

// Digest returns the part of a flow that other files depend on: its header, and
// the steps that name a file, define a variable or run code. A whole flow takes
// about sixty times the memory of its text, and most of that is in other steps.
// The digest shares its steps and slots with f, and has no documents or diagnostics.
func (f *Flow) Digest() *Flow {
	digest := &Flow{Header: f.Header, Parsed: Parsed{File: f.File}, IsDigest: true}
	kept := map[*Step]bool{}
	keep := func(step *Step) {
		for ; step != nil && !kept[step]; step = step.Parent {
			kept[step] = true
		}
	}
	for _, slot := range f.Slots {
		inHeader := slot.Step == nil && slot.Shape.Kind != Commands
		if inHeader || slot.Ref != nil || slot.IsEnvEntry() || slot.Shape.Role == Variable || slot.Template.mayAssign() {
			digest.Slots = append(digest.Slots, slot)
			keep(slot.Step)
		}
	}
	for step := range f.AllSteps() {
		if step.Command == ExtractTextWithAI.Command {
			keep(step)
		}
	}
	for _, step := range f.Steps {
		if kept[step] {
			digest.Steps = append(digest.Steps, step)
		}
	}
	return digest
}

// mayAssign is true if some code does more than read a value. `output` itself may be handed on, and changed.
func (t *Template) mayAssign() bool {
	return t != nil && slices.ContainsFunc(t.Placeholders, func(p *Placeholder) bool {
		return p.Kind != PathLookup || slices.Equal(p.Path, []string{"output"})
	})
}
