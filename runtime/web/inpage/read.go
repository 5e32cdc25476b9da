package inpage

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

// snapshot is one document, as capture.js writes it.
type snapshot struct {
	BadQuery *string
	TooLarge bool
	Unmarked []string
	Viewport box
	Rows     string // a JSON list of row; text crosses the protocol far faster than objects do
}

// row is one element. Rows come in pre-order.
type row struct {
	Depth    int      `json:"d"`
	Tag      string   `json:"n"`
	Flags    int      `json:"f"`
	Text     string   `json:"t"`
	Sentence string   `json:"w"`
	Handle   int      `json:"h"`
	IDs      []string `json:"i"`
	CSS      []string `json:"c"`
	Bounds   box      `json:"b"`
	Shown    box      `json:"s"`
	Frame    *struct {
		Index   int `json:"index"`
		Content box `json:"content"`
	} `json:"frame"`
}

// The bits of row.Flags, in the order of describe.js.
const (
	hidden = 1 << iota
	clickable
	disabled
	focused
	checked
	selected
	password
	scrollable
	control
	transparent
	editable
	inline
)

// box is left, top, right and bottom.
type box [4]int

func (b box) rectangle() image.Rectangle { return image.Rect(b[0], b[1], b[2], b[3]) }

// placement maps a frame's coordinates to the tab's. It is nil for the tab's own document.
type placement struct {
	owner    *device.Node    // the iframe
	content  image.Rectangle // where the frame's viewport lies
	viewport image.Point     // its size as the frame sees it, which differs under a transform
}

func scale(p, to, from image.Point) image.Point {
	one := func(v, to, from int) int { return int(math.Round(float64(v) * float64(to) / float64(max(from, 1)))) }
	return image.Pt(one(p.X, to.X, from.X), one(p.Y, to.Y, from.Y))
}

func (p *placement) outward(at image.Point) image.Point {
	if p == nil {
		return at
	}
	return scale(at, p.content.Size(), p.viewport).Add(p.content.Min)
}

func (p *placement) inward(at image.Point) image.Point {
	if p == nil {
		return at
	}
	return scale(at.Sub(p.content.Min), p.viewport, p.content.Size())
}

func (p *placement) place(b box) image.Rectangle {
	if b == (box{}) {
		return image.Rectangle{}
	}
	return image.Rectangle{p.outward(b.rectangle().Min), p.outward(b.rectangle().Max)}
}

// Frames gives the world of a frame's document, or the zero World if it has none yet.
type Frames func(context.Context, cdp.FrameID) (World, error)

// capture joins the documents of one page.
type capture struct {
	frames        Frames
	css, foreseen []string
	unmarked      []string
	bytes         int
}

// Read captures a document with the frames in it, and marks the matches of CSS queries.
func Read(ctx context.Context, main World, frames Frames, want device.Want) (*device.Screen, error) {
	c := &capture{frames: frames, css: append([]string{}, want.CSS...), foreseen: append([]string{}, want.ForeseenCSS...)}
	root, err := c.document(ctx, main, nil)
	if err != nil {
		return nil, err
	}
	return &device.Screen{Platform: device.Web, Viewport: root.Bounds, Root: root, Bytes: c.bytes, UnmarkedCSS: c.unmarked}, nil
}

// document reads one document and the frames in it.
func (c *capture) document(ctx context.Context, w World, at *placement) (*device.Node, error) {
	s, err := Answer[snapshot](ctx, w.Ask("capture", c.css, c.foreseen, device.MaxCaptureBytes-c.bytes))
	if err != nil {
		return nil, err
	}
	if s.BadQuery != nil {
		return nil, fmt.Errorf("`%s` is not a CSS selector", *s.BadQuery)
	}
	c.bytes += len(s.Rows)
	c.unmarked = append(c.unmarked, s.Unmarked...)
	if s.TooLarge || c.bytes > device.MaxCaptureBytes {
		return nil, fmt.Errorf("the page's hierarchy is larger than the limit of %d MiB", device.MaxCaptureBytes>>20)
	}
	var rows []row
	if err := jsonv2.Unmarshal([]byte(s.Rows), &rows, chromedp.DefaultUnmarshalOptions); err != nil {
		return nil, err
	}
	clip := s.Viewport.rectangle()
	if at != nil {
		at.viewport, clip = clip.Size(), at.content.Intersect(at.owner.Shown)
	}

	var path []*device.Node
	for _, r := range rows {
		n := r.node(at, clip)
		if r.Handle != 0 {
			n.Handle = handle{w, r.Handle, at}
		}
		if r.Depth > 0 {
			parent := path[r.Depth-1]
			parent.Children = append(parent.Children, n)
		}
		path = append(path[:r.Depth], n)
		if r.Frame == nil {
			continue
		}
		// A frame that is on its way in or out is left empty.
		if err := c.frame(ctx, w, r.Frame.Index, n, at.place(r.Frame.Content)); err != nil && !Gone(err) {
			return nil, err
		}
	}
	return path[0], nil
}

// frame gives an iframe's node its document.
func (c *capture) frame(ctx context.Context, parent World, index int, owner *device.Node, content image.Rectangle) error {
	element, err := parent.evaluate(fmt.Sprintf("maestro.frame(%d)", index), false).reply.Wait(ctx)
	if err != nil {
		return err
	}
	described := devtools.Send(parent.Session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element.Result.ObjectID})
	devtools.Send(parent.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element.Result.ObjectID})
	about, err := described.Wait(ctx)
	if err != nil {
		return err
	}
	w, err := c.frames(ctx, about.Node.FrameID)
	if w.Session == nil || err != nil {
		return err
	}
	root, err := c.document(ctx, w, &placement{owner: owner, content: content})
	if err == nil {
		owner.Children = append(owner.Children, root)
	}
	return err
}

func (r row) node(at *placement, clip image.Rectangle) *device.Node {
	has := func(flag int) bool { return r.Flags&flag != 0 }
	n := &device.Node{
		Type: r.Tag, IDs: r.IDs, Text: r.Text, Sentence: r.Sentence, CSS: r.CSS,
		Bounds:      at.place(r.Bounds),
		Shown:       at.place(r.Shown).Intersect(clip),
		Hidden:      has(hidden),
		Clickable:   device.FlagOf(has(clickable)),
		Enabled:     device.FlagOf(!has(disabled)),
		Focused:     device.FlagOf(has(focused)),
		Checked:     device.FlagOf(has(checked)),
		Selected:    device.FlagOf(has(selected)),
		Editable:    device.FlagOf(has(editable)),
		Transparent: has(transparent),
		Inline:      has(inline),
		Password:    has(password),
		Scrollable:  has(scrollable),
	}
	if has(control) {
		n.Role = device.Control
	}
	return n
}

// Viewport asks a document for its size.
func Viewport(ctx context.Context, w World) (image.Rectangle, error) {
	viewport, err := Answer[box](ctx, w.Ask("viewport"))
	return viewport.rectangle(), err
}
