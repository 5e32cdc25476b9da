package host

import (
	"context"
	"slices"

	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/selector"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// outline lists the fields, and what has a text or an id, each with the selector that the recorder would write.
func (in Inspector) outline(ctx context.Context, screen *device.Screen) (all []session.Outlined, covered int) {
	screen = in.nameable(screen)
	picker := selector.NewPicker(screen)
	for n := range screen.Root.All() {
		if !hierarchy.InSight(n) || hierarchy.Name(n) == "" && len(n.IDs) == 0 && n.Editable != device.True {
			continue
		}
		if in.isCovered(ctx, n, device.Centre(n.Shown), false) {
			covered++
			continue
		}
		query := picker.For(n)
		if query == nil {
			continue
		}
		e := session.Outlined{Element: in.element(n), Selector: query.String()}
		for state, holds := range map[string]bool{
			"checked": n.Checked == device.True, "selected": n.Selected == device.True,
			"focused": n.Focused == device.True, "disabled": n.Enabled == device.False,
		} {
			if holds {
				e.States = append(e.States, state)
			}
		}
		slices.Sort(e.States)
		all = append(all, e)
	}
	return all, covered
}
