package engine

import (
	"slices"

	"maestro-tools/analysis/flow"
)

// AwaitedCSS lists the `css` values in some flows' assertions and conditions. Only the
// page can match one, so it must be asked before an input if a match is to count as new.
func AwaitedCSS(flows []*flow.Flow) (awaited []*flow.Template) {
	awaiting := []*flow.Command{flow.AssertVisible.Command, flow.ExtendedWaitUntil.Command, flow.RunFlow.Command, flow.RunScript.Command, flow.Repeat.Command}
	for _, f := range flows {
		for _, slot := range f.Slots {
			if slot.Template != nil && slot.Field != nil && slot.Field.Name == "css" && slot.Step != nil && slices.Contains(awaiting, slot.Step.Command) {
				awaited = append(awaited, slot.Template)
			}
		}
	}
	return awaited
}

// foresee gives the screen those values as they read now. It only looks names up, so it runs none of the flow's code.
func (r *run) foresee() {
	var queries []string
	for _, template := range r.AwaitedCSS {
		if query, err := template.Expand(r.vars.lookup); err == nil {
			queries = append(queries, query)
		}
	}
	slices.Sort(queries)
	r.screen.Foresee(slices.Compact(queries))
}
