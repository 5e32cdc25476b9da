package trace

import (
	"slices"
	"testing"

	"maestro-tools/runtime/device"
)

func TestAFilmDropsItsOldestFrames(t *testing.T) {
	var f film
	var first *frame
	root, png := &device.Node{Children: slices.Repeat([]*device.Node{{}}, 500)}, make([]byte, 300<<10)
	for i := range 2000 {
		f.beginStep()
		f.capture(&device.Screen{Root: root}, true)
		f.photograph(png)
		if i == 0 {
			first = f.last()
		}
	}
	nodes, bytes := 0, 0
	for _, kept := range f.frames {
		nodes, bytes = nodes+kept.nodes, bytes+len(kept.picture)
	}
	if nodes > maxNodes || nodes < maxNodes/2 || bytes > maxPictureBytes || f.last().picture == nil || first.screen != nil {
		t.Errorf("it holds %d nodes and %d bytes of pictures", nodes, bytes)
	}
}

func TestAnAnimationDoesNotPushOutEarlierSteps(t *testing.T) {
	var f film
	last := &device.Screen{}
	for range 1000 {
		last = &device.Screen{}
		f.capture(last, true)
	}
	if len(f.frames) != maxStepFrames || f.last().screen != last {
		t.Errorf("%d frames", len(f.frames))
	}
}
