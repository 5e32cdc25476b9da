package host

import (
	"context"
	"slices"

	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/selector"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// maxOutlined is as many elements as a model should have to read.
const maxOutlined = 400

// outline lists the fields, and what has a text or an id, each with the selector that the recorder would write.
func (in Inspector) outline(ctx context.Context, screen *device.Screen) (outline session.Outline) {
	screen = in.nameable(screen)
	nodes := slices.DeleteFunc(slices.Collect(screen.Root.All()), func(n *device.Node) bool {
		return !hierarchy.InSight(n) || hierarchy.Name(n) == "" && len(n.IDs) == 0 && n.Editable != device.True
	})
	covered := make([]bool, len(nodes))
	if finder, able := in.Device.(device.CoverFinder); able {
		covered, _ = finder.Covered(ctx, nodes) // a page that leaves meanwhile is listed as it was
	}
	picker := selector.NewPicker(screen)
	for i, n := range nodes {
		if covered[i] && !isOpenOption(n) {
			outline.Covered++
			continue
		} else if len(outline.Elements) == maxOutlined {
			outline.More++
			continue
		}
		query := picker.For(n)
		if query == nil {
			continue
		}
		outline.Elements = append(outline.Elements, session.Outlined{Element: in.element(n), Selector: query.String(), States: hierarchy.States(n)})
	}
	return outline
}
