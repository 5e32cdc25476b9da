package maestro

import (
	"fmt"
	"strings"

	"maestro-tools/runtime/device"
)

// TreeNode is the node as Maestro's Android driver reports it.
func TreeNode(n *device.Node) map[string]any {
	var children []map[string]any
	for _, child := range n.Children {
		children = append(children, TreeNode(child))
	}
	return map[string]any{
		"attributes": map[string]any{
			"text": n.Text, "hintText": n.Hint, "accessibilityText": n.Label, "resource-id": strings.Join(n.IDs, ""),
			"bounds": fmt.Sprintf("[%d,%d][%d,%d]", n.Bounds.Min.X, n.Bounds.Min.Y, n.Bounds.Max.X, n.Bounds.Max.Y),
		},
		"clickable": n.Clickable == device.True, "enabled": n.Enabled == device.True, "focused": n.Focused == device.True,
		"checked": n.Checked == device.True, "selected": n.Selected == device.True, "children": children,
	}
}
