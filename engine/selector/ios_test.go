package selector

import (
	"image"
	"testing"

	"maestro-tools/runtime/device"
)

func wrapped(name string, role device.Role, y int) *node {
	return fixture{Type: name + "-outer", Label: "Save", Bounds: row(y)}.holding(
		fixture{Type: name, Role: role, Label: "Save", Bounds: box(0, y, 300, 40)}.holding(
			&node{Type: name + "-text", Label: "Save", Bounds: box(10, y+10, 50, 20)},
		),
	)
}

func TestAControlStandsForItsWrappersOnIOS(t *testing.T) {
	nodes := func() []*node {
		return []*node{
			wrapped("button", device.Control, 0), wrapped("cell", device.Cell, 100), wrapped("plain", device.Plain, 200),
			fixture{Type: "row", Role: device.Control, IDs: []string{"wifi"}, Bounds: row(300)}.holding(
				&node{Type: "switch", Role: device.Control, IDs: []string{"wifi"}, Bounds: box(300, 305, 60, 30)},
			),
		}
	}
	nth := func(i int) *Query { return &Query{Text: new("Save"), Index: &i} }
	expect(t, screenOf(device.IOS, nodes()...), map[*Query]string{
		text("Save"): "button cell-text plain-text", nth(0): "button", nth(1): "cell-text", nth(3): "", id("wifi"): "row switch",
	})
	expect(t, screenOf(device.Android, nodes()...), map[*Query]string{text("Save"): "button-text cell-text plain-text", id("wifi"): "switch"})
}

func TestInteractiveBoundsAndAtomicTaps(t *testing.T) {
	screen := screenOf(device.IOS,
		wrapped("cell", device.Cell, 0),
		fixture{Role: device.Cell, Label: "Tea, £2", Bounds: row(100)}.holding(&node{Label: "Tea", IDs: []string{"tea"}, Bounds: box(0, 100, 50, 40)}),
		fixture{Scrollable: true, Bounds: box(0, 200, 400, 100)}.holding(&node{Role: device.Control, Label: "Cut", Bounds: row(280)}),
		&node{Label: "Twin", Bounds: row(400)}, &node{Label: "Twin", Bounds: row(500)},
	)
	tea := box(0, 100, 50, 40)
	for q, want := range map[*Query]struct {
		target image.Rectangle
		atomic bool
	}{
		text("Save"): {box(0, 0, 300, 40), false}, text("Cut"): {box(0, 280, 400, 20), false}, text("Twin"): {row(400), false},
		text("Tea"): {tea, true}, id("tea"): {tea, true}, text("Te."): {tea, false},
		{ID: new("tea"), Index: new(0)}: {tea, false}, {ID: new("tea"), Text: new("Tea")}: {tea, false}, {ID: new("tea"), Below: text("Save")}: {tea, false},
	} {
		if got := find(t, screen, q)[0]; got.Target != want.target || got.Atomic != want.atomic {
			t.Errorf("%v: aims at %v, atomic %v", q, got.Target, got.Atomic)
		}
	}
	screen.Platform = device.Android
	if find(t, screen, id("tea"))[0].Atomic {
		t.Error("a tap on Android is atomic")
	}
}
