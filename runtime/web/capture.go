package web

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/internal/devtools"
)

// snapshot is one document, as agent/capture.js writes it.
type snapshot struct {
	BadQuery *string
	TooLarge bool
	Viewport box
	Rows     string // a JSON list of row; text crosses the protocol far faster than objects do
}

// row is one element. Rows come in pre-order.
type row struct {
	Depth  int      `json:"d"`
	Tag    string   `json:"n"`
	Flags  int      `json:"f"`
	Text   string   `json:"t"`
	IDs    []string `json:"i"`
	CSS    []string `json:"c"`
	Bounds box      `json:"b"`
	Shown  box      `json:"s"`
	Frame  *struct {
		Index   int `json:"index"`
		Content box `json:"content"`
	} `json:"frame"`
}

// The bits of row.Flags, in the order of agent/describe.js.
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
	covered
)

// box is left, top, right and bottom.
type box [4]int

func (b box) rectangle() image.Rectangle { return image.Rect(b[0], b[1], b[2], b[3]) }

// placement maps a frame's coordinates to the tab's.
type placement struct {
	content  image.Rectangle // where the frame's viewport lies
	viewport image.Point     // its size as the frame sees it, which differs under a transform
	clip     image.Rectangle
}

func (p placement) place(b box) image.Rectangle {
	if b == (box{}) {
		return image.Rectangle{}
	}
	scale := func(v, to, from int) int { return int(math.Round(float64(v) * float64(to) / float64(max(from, 1)))) }
	x := func(v int) int { return scale(v, p.content.Dx(), p.viewport.X) }
	y := func(v int) int { return scale(v, p.content.Dy(), p.viewport.Y) }
	return image.Rect(x(b[0]), y(b[1]), x(b[2]), y(b[3])).Add(p.content.Min)
}

// capture joins the documents of one tab.
type capture struct {
	browser *browser
	tab     *tab
	css     []string
	bytes   int
}

func (b *browser) Capture(ctx context.Context, want device.Want) (screen *device.Screen, err error) {
	css := want.CSS
	err = b.read(ctx, func(ctx context.Context, t *tab, w world) error {
		b.update(func() { b.changed = false })
		c := &capture{browser: b, tab: t, css: append([]string{}, css...)}
		root, err := c.document(ctx, w, nil)
		if err == nil {
			screen = &device.Screen{Platform: device.Web, Viewport: root.Bounds, Root: root, Bytes: c.bytes}
		}
		return err
	})
	b.captured = time.Now()
	return screen, err
}

// document reads one document and the frames in it. at is nil for the tab's own.
func (c *capture) document(ctx context.Context, w world, at *placement) (*device.Node, error) {
	s, err := answer[snapshot](ctx, w.ask("capture", c.css, device.MaxCaptureBytes-c.bytes))
	if err != nil {
		return nil, err
	}
	if s.BadQuery != nil {
		return nil, fmt.Errorf("`%s` is not a CSS selector", *s.BadQuery)
	}
	if c.bytes += len(s.Rows); s.TooLarge || c.bytes > device.MaxCaptureBytes {
		return nil, fmt.Errorf("the page's hierarchy is larger than the limit of %d MiB", device.MaxCaptureBytes>>20)
	}
	var rows []row
	if err := jsonv2.Unmarshal([]byte(s.Rows), &rows, chromedp.DefaultUnmarshalOptions); err != nil {
		return nil, err
	}
	viewport := s.Viewport.rectangle()
	if at == nil {
		at = &placement{content: viewport, clip: viewport}
	}
	at.viewport = viewport.Size()

	var path []*device.Node
	for _, r := range rows {
		n := r.node(*at)
		if r.Depth > 0 {
			parent := path[r.Depth-1]
			parent.Children = append(parent.Children, n)
		}
		path = append(path[:r.Depth], n)
		if r.Frame == nil {
			continue
		}
		// A frame that is on its way in or out is left empty.
		if err := c.frame(ctx, w, r.Frame.Index, n, at.place(r.Frame.Content)); err != nil && !gone(err) {
			return nil, err
		}
	}
	return path[0], nil
}

// frame gives an iframe's node its document.
func (c *capture) frame(ctx context.Context, parent world, index int, owner *device.Node, content image.Rectangle) error {
	element, err := devtools.Call(ctx, parent.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("maestro.frame(%d)", index), UniqueContextID: parent.id})
	if err != nil {
		return err
	}
	described := devtools.Send(parent.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element.Result.ObjectID})
	devtools.Send(parent.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element.Result.ObjectID})
	about, err := described.Wait(ctx)
	if err != nil {
		return err
	}
	w := c.browser.worlds(c.tab)[about.Node.FrameID]
	if w.session == nil {
		return nil
	}
	root, err := c.document(ctx, w, &placement{content: content, clip: content.Intersect(owner.Shown)})
	if err == nil {
		owner.Children = append(owner.Children, root)
	}
	return err
}

func (r row) node(at placement) *device.Node {
	has := func(flag int) bool { return r.Flags&flag != 0 }
	n := &device.Node{
		Type: r.Tag, IDs: r.IDs, Text: r.Text, CSS: r.CSS,
		Bounds:     at.place(r.Bounds),
		Shown:      at.place(r.Shown).Intersect(at.clip),
		Hidden:     has(hidden),
		Clickable:  device.FlagOf(has(clickable)),
		Enabled:    device.FlagOf(!has(disabled)),
		Focused:    device.FlagOf(has(focused)),
		Checked:    device.FlagOf(has(checked)),
		Selected:   device.FlagOf(has(selected)),
		Covered:    has(covered),
		Password:   has(password),
		Scrollable: has(scrollable),
	}
	if has(control) {
		n.Role = device.Control
	}
	return n
}

func (b *browser) Viewport(ctx context.Context) (image.Rectangle, error) {
	var viewport box
	err := b.read(ctx, func(ctx context.Context, _ *tab, w world) (err error) {
		viewport, err = answer[box](ctx, w.ask("viewport"))
		return err
	})
	return viewport.rectangle(), err
}

func (b *browser) Screenshot(ctx context.Context) (png []byte, err error) {
	err = b.read(ctx, func(ctx context.Context, t *tab, _ world) error {
		shot, err := devtools.Call(ctx, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
		png = shot.Data
		return err
	})
	return png, err
}
