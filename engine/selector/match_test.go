package selector

import (
	"image"
	"testing"

	"maestro-tools/runtime/device"
)

func webPage(children ...*device.Node) *device.Screen {
	viewport := image.Rect(0, 0, 100, 100)
	root := &device.Node{Children: children}
	for n := range root.All() {
		n.Bounds, n.Shown = viewport, viewport
	}
	return &device.Screen{Platform: device.Web, Viewport: viewport, Root: root}
}

func TestWhatAMatchOnAPageCopies(t *testing.T) {
	screen := webPage(&device.Node{IDs: []string{"card"}, Children: []*device.Node{
		{IDs: []string{"line"}, Text: "Pay now", Sentence: "Pay 12 € now", Children: []*device.Node{{Text: "12 €", Inline: true}}},
		{Text: "Hidden", Hidden: true},
		{Text: "Tea", Editable: device.True, Children: []*device.Node{{Text: "Tea"}, {Text: "Coffee"}}},
	}})
	for want, q := range map[string]*Query{
		"Pay 12 € now Tea": {ID: new("card")},
		"Pay 12 € now":     {Text: new("Pay \\d+ € now")},
		"Pay now":          {Text: new("Pay.*")},
		"12 €":             {Text: new("12\u00a0€")},
	} {
		if matches, _ := Find(screen, q); len(matches) != 1 || matches[0].Text() != want {
			t.Errorf("%s: got %+v, want %q", q, matches, want)
		}
	}
}

func TestASentenceCountsOnlyWhereNoOwnTextMatches(t *testing.T) {
	sentence := &device.Node{Text: "Save", Sentence: "Save all"}
	own := &device.Node{Text: "Save all"}
	if matches, _ := Find(webPage(sentence, own), &Query{Text: new("Save all")}); len(matches) != 1 || matches[0].Node != own {
		t.Errorf("got %+v", matches)
	}
}
