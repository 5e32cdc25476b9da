// Package hierarchy writes a captured screen for people and for programs.
package hierarchy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"strings"

	"maestro-tools/engine/event"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

type dump struct {
	Platform device.Platform `json:"platform"`
	Viewport event.Bounds    `json:"viewport"`
	Root     *element        `json:"root"`
}

type element struct {
	Type     string       `json:"type"`
	IDs      []string     `json:"ids,omitempty"`
	Text     string       `json:"text,omitempty"`
	Hint     string       `json:"hint,omitempty"`
	Error    string       `json:"error,omitempty"`
	Label    string       `json:"label,omitempty"`
	Bounds   event.Bounds `json:"bounds"`
	InSight  bool         `json:"inSight"`
	States   []string     `json:"states,omitempty"`
	Selector string       `json:"selector,omitempty"`
	Children []*element   `json:"children,omitempty"`
}

// Bounds converts a rectangle for an event.
func Bounds(r image.Rectangle) event.Bounds {
	return event.Bounds{X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
}

// JSON is the whole tree, with a selector for each element if there is a picker.
func JSON(screen *device.Screen, picker *selector.Picker) []byte {
	text, _ := json.Marshal(dump{screen.Platform, Bounds(screen.Viewport), describe(screen.Root, picker)})
	return append(text, '\n')
}

func describe(n *device.Node, picker *selector.Picker) *element {
	if n == nil {
		return nil
	}
	e := &element{
		Type: n.Type, IDs: n.IDs, Text: n.Text, Hint: n.Hint, Label: n.Label, Error: n.Error,
		Bounds: Bounds(n.Bounds), InSight: InSight(n), States: States(n),
	}
	if picker != nil && e.InSight && IsTelling(n) {
		if q := picker.For(n); q != nil {
			e.Selector = q.String()
		}
	}
	for _, child := range n.Children {
		e.Children = append(e.Children, describe(child, picker))
	}
	return e
}

// InSight is true if any of an element shows.
func InSight(n *device.Node) bool { return !n.Hidden && !n.Shown.Empty() }

// IsTelling is true of an element that a flow might select.
func IsTelling(n *device.Node) bool {
	return len(n.IDs) > 0 || Name(n) != "" || n.Clickable == device.True
}

// Name is what a person would call an element.
func Name(n *device.Node) string {
	if n.Password {
		return cmp.Or(n.Hint, n.Label)
	}
	return cmp.Or(n.Text, n.Label, n.Hint)
}

// States names the states that an element is in.
func States(n *device.Node) (list []string) {
	for _, state := range []struct {
		name string
		on   bool
	}{
		{"clickable", n.Clickable == device.True}, {"disabled", n.Enabled == device.False}, {"focused", n.Focused == device.True},
		{"checked", n.Checked == device.True}, {"selected", n.Selected == device.True}, {"password", n.Password},
		{"scrollable", n.Scrollable}, {"hidden", n.Hidden},
	} {
		if state.on {
			list = append(list, state.name)
		}
	}
	return list
}

// Print writes the elements in sight as a tree, without the containers that say nothing.
func Print(w io.Writer, screen *device.Screen) {
	fmt.Fprintf(w, "%s, %d×%d\n", screen.Platform, screen.Viewport.Dx(), screen.Viewport.Dy())
	if screen.Root != nil {
		describe(screen.Root, selector.NewPicker(screen)).print(w, 0)
	}
}

func (e *element) print(w io.Writer, depth int) {
	name := cmp.Or(e.Text, e.Label, e.Hint)
	if e.InSight && (name != "" || len(e.IDs) > 0 || len(e.States) > 0) {
		line := []string{e.Type[strings.LastIndexByte(e.Type, '.')+1:]}
		if name != "" {
			line = append(line, fmt.Sprintf("%q", name))
		}
		if len(e.IDs) > 0 {
			line = append(line, fmt.Sprintf("id=%q", e.IDs[0]))
		}
		line = append(append(line, e.States...), fmt.Sprintf("[%d,%d %d×%d]", e.Bounds.X, e.Bounds.Y, e.Bounds.Width, e.Bounds.Height))
		if e.Selector != "" {
			line = append(line, " →  "+e.Selector)
		}
		fmt.Fprintf(w, "%s%s\n", strings.Repeat("  ", depth), strings.Join(line, " "))
		depth++
	}
	for _, child := range e.Children {
		child.print(w, depth)
	}
}
