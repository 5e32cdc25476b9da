package selector

import (
	"image"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
)

// In these tests a node's Type is the name by which a result is checked.
type node = device.Node

var viewport = image.Rect(0, 0, 400, 800)

func box(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

// row is a stripe across the screen.
func row(y int) image.Rectangle { return box(0, y, 400, 40) }

func (f fixture) holding(children ...*node) *node {
	f.Children = children
	return (*node)(&f)
}

type fixture node

func label(name, text string, bounds image.Rectangle) *node {
	return &node{Type: name, Text: text, Bounds: bounds}
}

// screenOf clips as a driver does: to the viewport and, on the web, to scrolling boxes.
func screenOf(platform device.Platform, nodes ...*node) *device.Screen {
	var clip func(*node, image.Rectangle)
	clip = func(n *node, window image.Rectangle) {
		n.Shown = n.Bounds.Intersect(window)
		if n.Scrollable && platform == device.Web {
			window = n.Shown
		}
		for _, child := range n.Children {
			clip(child, window)
		}
	}
	root := &node{Type: "root", Bounds: viewport, Children: nodes}
	clip(root, viewport)
	return &device.Screen{Platform: platform, Viewport: viewport, Root: root}
}

func text(source string) *Query { return &Query{Text: &source} }
func id(source string) *Query   { return &Query{ID: &source} }

func find(t *testing.T, screen *device.Screen, q *Query) []Match {
	t.Helper()
	matches, err := Find(screen, q)
	if err != nil {
		t.Fatalf("%v: %v", q, err)
	}
	return matches
}

// expect checks the names of each query's matches, in order.
func expect(t *testing.T, screen *device.Screen, cases map[*Query]string) {
	t.Helper()
	for q, want := range cases {
		var names []string
		for _, m := range find(t, screen, q) {
			names = append(names, m.Node.Type)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%v finds %q, want %q", q, got, want)
		}
	}
}
