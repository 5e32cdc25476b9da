package trace

import (
	"cmp"
	"encoding/json"
	"image"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/picture"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// The newest frames are served first from these budgets.
const (
	elementBudget = 6 << 20
	pictureBudget = 16 << 20
	// selectorBudget keeps a failure on a huge page from holding up the run.
	selectorBudget = 2 * time.Second
	// maxElements is more than a screen can show legibly.
	maxElements = 3000
)

type frameView struct {
	At       float64      `json:"at"`
	Viewport event.Bounds `json:"viewport"`
	// Elements index the attempt's, in the order of painting. Picture is -1 if there is none.
	Elements []int `json:"elements"`
	Picture  int   `json:"picture"`
	// Unpicked says that there was no time to work out all of its selectors.
	Unpicked bool `json:"unpicked,omitzero"`
}

// elementView is an element in sight. Frames share those that are equal.
type elementView struct {
	Type     string   `json:"type"`
	IDs      []string `json:"ids,omitempty"`
	Text     string   `json:"text,omitzero"`
	Sentence string   `json:"sentence,omitzero"`
	Inline   bool     `json:"inline,omitzero"`
	// Solid is true if it or anything in it is text, and so may hide what lies under it.
	Solid    bool     `json:"solid,omitzero"`
	Hint     string   `json:"hint,omitzero"`
	Label    string   `json:"label,omitzero"`
	Error    string   `json:"error,omitzero"`
	States   []string `json:"states,omitempty"`
	Box      [4]int   `json:"box"` // the part that shows: x, y, width and height
	Selector string   `json:"selector,omitzero"`
}

// darkroom turns frames into what the viewer draws.
type darkroom struct {
	*attempt
	secrets                    *secret.Set
	elements, pictures         map[string]int
	elementBytes, pictureBytes int
	pickUntil                  time.Time
}

// develop fills in a's frames, and returns the place of each, from 1.
func (r *Recorder) develop(a *attempt, secrets *secret.Set) map[*frame]int {
	d := darkroom{attempt: a, secrets: secrets, elements: map[string]int{}, pictures: map[string]int{}, pickUntil: time.Now().Add(selectorBudget)}
	a.Frames, a.Elements, a.Pictures = []frameView{}, []elementView{}, []string{}
	frames := r.film.frames
	for _, f := range slices.Backward(frames) {
		if d.elementBytes > elementBudget {
			break
		}
		view := frameView{At: r.since(f.at), Elements: []int{}, Picture: d.picture(f.picture)}
		if f.screen != nil {
			d.draw(&view, mask.Screen(secrets, f.screen))
		}
		a.Frames = append(a.Frames, view)
	}
	slices.Reverse(a.Frames)
	places := map[*frame]int{}
	for i, f := range frames[len(frames)-len(a.Frames):] {
		places[f] = i + 1
	}
	return places
}

func (d *darkroom) picture(png []byte) int {
	if index, known := d.pictures[string(png)]; known {
		return index
	}
	if png == nil || d.pictureBytes > pictureBudget {
		return -1
	}
	url, err := picture.DataURL(png)
	if err != nil {
		return -1
	}
	d.pictures[string(png)], d.Pictures, d.pictureBytes = len(d.Pictures), append(d.Pictures, url), d.pictureBytes+len(url)
	return len(d.Pictures) - 1
}

func (d *darkroom) draw(view *frameView, screen *device.Screen) {
	view.Viewport = hierarchy.Bounds(screen.Viewport)
	if screen.Root == nil {
		return
	}
	picker := selector.NewPicker(screen)
	solid := map[*device.Node]bool{}
	markSolid(screen.Root, solid)
	var outer image.Rectangle
	for _, n := range inPaintOrder(screen) {
		e := elementView{
			Type: n.Type, IDs: n.IDs, Text: clip(n.Text), Sentence: clip(n.Sentence), Inline: n.Inline, Solid: solid[n], Hint: clip(n.Hint), Label: clip(n.Label),
			Error: clip(n.Error), States: hierarchy.States(n), Box: [4]int{n.Shown.Min.X, n.Shown.Min.Y, n.Shown.Dx(), n.Shown.Dy()},
		}
		telling := hierarchy.IsTelling(n)
		if !telling && n.Shown == outer && e.States == nil && e.Sentence == "" {
			continue // one wrapper of many
		}
		outer = n.Shown
		view.Unpicked = time.Now().After(d.pickUntil)
		if telling && !view.Unpicked {
			// What is masked would select nothing.
			if q := picker.For(n); q != nil && !strings.Contains(strings.ReplaceAll(q.String(), `\`, ""), secret.Hidden) {
				e.Selector = q.Step("tapOn")
			}
		}
		view.Elements = append(view.Elements, d.intern(e))
	}
}

func markSolid(n *device.Node, solid map[*device.Node]bool) bool {
	holdsText := n.Text != "" && hierarchy.InSight(n)
	for _, child := range n.Children {
		holdsText = markSolid(child, solid) || holdsText
	}
	solid[n] = holdsText
	return holdsText
}

func (d *darkroom) intern(e elementView) int {
	const referenceBytes = 6
	key, _ := json.Marshal(e)
	index, known := d.elements[string(key)]
	if !known {
		index = len(d.Elements)
		d.elements[string(key)], d.Elements, d.elementBytes = index, append(d.Elements, e), d.elementBytes+len(key)
	}
	d.elementBytes += referenceBytes
	return index
}

// inPaintOrder lists the elements in sight, each after those that it may lie over.
func inPaintOrder(screen *device.Screen) (nodes []*device.Node) {
	layers := []*device.Node{screen.Root}
	if screen.Platform == device.Android {
		// Its windows come topmost first, but for the keyboard and the bars, which are smaller.
		layers = slices.Clone(screen.Root.Children)
		slices.Reverse(layers)
		slices.SortStableFunc(layers, func(a, b *device.Node) int { return cmp.Compare(area(b.Shown), area(a.Shown)) })
	}
	for _, layer := range layers {
		for n := range layer.All() {
			if hierarchy.InSight(n) && len(nodes) < maxElements {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
