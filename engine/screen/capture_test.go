package screen

import (
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func TestSignaturesIgnoreWhatMeansNothingToAFlow(t *testing.T) {
	capture := func(change func(*device.Node)) *Capture {
		n := &device.Node{Type: "View", Text: "a", Children: fake.Rows("b")}
		change(n)
		return &Capture{Screen: &device.Screen{Root: n}, want: device.Want{Focus: true}}
	}
	plain := capture(func(*device.Node) {})
	if !plain.Same(capture(func(n *device.Node) {
		n.Type, n.Checked, n.CSS, n.Clickable = "Box", device.False, []string{"a"}, device.True
	})) {
		t.Error("metadata changed the signature")
	}
	focus := func(n *device.Node) { n.Focused = device.True }
	for i, change := range []func(*device.Node){
		func(n *device.Node) { n.Children[0].Bounds.Max.X++ }, func(n *device.Node) { n.Children = nil }, func(n *device.Node) { n.Text = "" },
		focus, func(n *device.Node) { n.IDs = []string{"a"} }, func(n *device.Node) { n.Label = "a" },
	} {
		if plain.Same(capture(change)) {
			t.Errorf("change %d left the signature alone", i)
		}
	}
	plain.want.Focus = false
	if !plain.Same(capture(focus)) {
		t.Error("a focus that one capture did not ask for changed the signature")
	}
}
