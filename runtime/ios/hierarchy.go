package ios

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	typePrefix = "XCUIElementType"
	// snapshotDepth is how many levels the agent reads. Its default of 50 cuts many
	// React Native trees short, and XCTest fails a snapshot of more than about 62.
	snapshotDepth = 60
	maxDepth      = 1000
)

var (
	controls   = []string{"Button", "Link", "Switch", "SearchField", "TextField", "SecureTextField", "TextView"}
	checkables = []string{"Switch", "Toggle", "CheckBox"}
	scrollers  = []string{"ScrollView", "Table", "CollectionView"}
)

// ParseHierarchy reads WebDriverAgent's XML page source, with or without the
// wrapper that Appium asks for.
func ParseHierarchy(source []byte) (*device.Screen, error) {
	screen, _, err := parse(string(source))
	return screen, err
}

// parse also returns the bundle id of the app that the source shows, if it says.
func parse(source string) (screen *device.Screen, app string, err error) {
	screen = &device.Screen{Platform: device.IOS, Bytes: len(source)}
	var open []*device.Node
	decoder := xml.NewDecoder(strings.NewReader(source))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, "", fmt.Errorf("the iOS hierarchy is not understood: %w", err)
		}
		switch tag := token.(type) {
		case xml.StartElement:
			if !strings.HasPrefix(tag.Name.Local, typePrefix) {
				continue
			}
			n := newNode(strings.TrimPrefix(tag.Name.Local, typePrefix), tag.Attr)
			if len(open) > 0 {
				parent := open[len(open)-1]
				parent.Children = append(parent.Children, n)
			} else if screen.Root == nil {
				screen.Root, screen.Viewport, app = n, n.Bounds, attributes(tag.Attr).text("bundleId")
			}
			open = append(open, n)
			if len(open) > maxDepth {
				return nil, "", fmt.Errorf("the iOS hierarchy is deeper than the limit of %d", maxDepth)
			}
		case xml.EndElement:
			if strings.HasPrefix(tag.Name.Local, typePrefix) {
				open = open[:len(open)-1]
			}
		}
	}
	if screen.Root == nil {
		return nil, "", errors.New("the iOS hierarchy holds no element")
	}
	show(screen.Root, screen.Viewport)
	if mayBeCut(screen.Root, 1) {
		screen.Incomplete = fmt.Sprintf("the screen is nested deeper than the %d levels that WebDriverAgent reads", snapshotDepth)
	}
	return screen, app, nil
}

func newNode(kind string, a attributes) *device.Node {
	x, y := a.number("x"), a.number("y")
	n := &device.Node{
		Type:       kind,
		Text:       a.text("value"),
		Hint:       a.text("placeholderValue"),
		Label:      a.text("label"),
		Bounds:     image.Rect(x, y, x+a.number("width"), y+a.number("height")),
		Enabled:    device.FlagOf(a.text("enabled") == "true"),
		Password:   kind == "SecureTextField",
		Scrollable: slices.Contains(scrollers, kind),
		System:     kind == "StatusBar",
	}
	n.Spinner = kind == "ActivityIndicator" && n.Text != "0" // one that is halted may stay in sight
	// The name is the identifier, or the label for want of one. Apps often
	// make the two equal, so an equal name cannot be left out.
	if name := a.text("name"); name != "" {
		n.IDs = []string{name}
	}
	if kind == "Cell" {
		n.Role = device.Cell
	} else if slices.Contains(controls, kind) {
		n.Role = device.Control
	}
	n.Checked = device.FlagOf(n.Text == "1" && slices.Contains(checkables, kind))

	// The agent fills an empty value: with 1 for a selected button, and with a
	// field's placeholder. Older agents report no traits.
	traits := a.text("traits")
	filled := kind == "Button" && n.Text == "1"
	selected := slices.Contains(strings.Split(traits, ", "), "Selected") || filled && traits == ""
	n.Selected = device.FlagOf(selected)
	if filled && selected || n.Text == n.Hint {
		n.Text = ""
	}
	return n
}

// show works out Shown. A table does not lay out the cells that it has not
// scrolled to, and their content is reported at the table's top, in plain sight.
func show(n *device.Node, window image.Rectangle) {
	n.Shown = n.Bounds.Intersect(window)
	if n.Role == device.Cell && !n.Bounds.Empty() && n.Shown.Empty() {
		window = image.Rectangle{}
	}
	for _, child := range n.Children {
		show(child, window)
	}
}

// mayBeCut looks for an element at the depth limit that could hold others in
// sight. The agent drops what lies deeper and does not say so.
func mayBeCut(n *device.Node, level int) bool {
	if len(n.Children) > 0 {
		return slices.ContainsFunc(n.Children, func(child *device.Node) bool { return mayBeCut(child, level+1) })
	}
	offScreen := n.Shown.Empty() && !n.Bounds.Empty()
	return level >= snapshotDepth && !offScreen && n.Type != "StaticText" && n.Type != "Image"
}

type attributes []xml.Attr

func (a attributes) text(name string) string {
	for _, attribute := range a {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// number is zero for the huge values of a broken frame.
func (a attributes) number(name string) int {
	value, err := strconv.ParseInt(a.text(name), 10, 30)
	if err != nil {
		return 0
	}
	return int(value)
}
