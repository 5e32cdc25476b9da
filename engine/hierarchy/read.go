package hierarchy

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// Read takes back what JSON wrote. A state that is off comes back as not known.
func Read(r io.Reader) (*device.Screen, error) {
	var saved dump
	err := json.NewDecoder(io.LimitReader(r, 2*device.MaxCaptureBytes)).Decode(&saved)
	if err != nil {
		return nil, fmt.Errorf("it is not a saved capture: %w", err)
	}
	if saved.Platform == "" {
		return nil, errors.New("it is not a saved capture: it names no `platform`")
	}
	screen := &device.Screen{Platform: saved.Platform, Viewport: rectangle(saved.Viewport)}
	screen.Root = saved.Root.node(screen.Viewport)
	return screen, nil
}

func rectangle(b event.Bounds) image.Rectangle {
	return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height)
}

func (e *element) node(viewport image.Rectangle) *device.Node {
	if e == nil {
		return nil
	}
	is := func(state string) bool { return slices.Contains(e.States, state) }
	flag := func(state string, value device.Flag) device.Flag {
		if is(state) {
			return value
		}
		return device.Unknown
	}
	n := &device.Node{
		Type: e.Type, IDs: e.IDs, Text: e.Text, Hint: e.Hint, Label: e.Label, Error: e.Error, Bounds: rectangle(e.Bounds),
		Clickable: flag("clickable", device.True), Enabled: flag("disabled", device.False), Focused: flag("focused", device.True),
		Checked: flag("checked", device.True), Selected: flag("selected", device.True),
		Password: is("password"), Scrollable: is("scrollable"), Hidden: is("hidden"),
	}
	if e.InSight {
		n.Shown = n.Bounds.Intersect(viewport)
	}
	for _, child := range e.Children {
		if child != nil {
			n.Children = append(n.Children, child.node(viewport))
		}
	}
	return n
}
