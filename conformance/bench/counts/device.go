package main

import (
	"bytes"
	"context"
	"image"
	"image/png"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

var viewport = image.Rect(0, 0, 1080, 2400)

// phone is an Android device that counts its calls. Each input brings up the next screen at once.
type phone struct {
	device.Device // the suites need no more than is below
	screens       []*device.Node
	shown         int
	captures      int
	calls         int
}

func (p *phone) screen() *device.Node {
	for len(p.screens) <= p.shown {
		// The label tells the screens apart, as those of a real app differ.
		p.screens = append(p.screens, &device.Node{Label: string(rune('一' + len(p.screens))), Bounds: viewport, Shown: viewport})
	}
	return p.screens[p.shown]
}

// show adds to the present screen an element that q finds, unless it has one.
func (p *phone) show(q *selector.Query) {
	root := p.screen()
	if found, _ := selector.Find(&device.Screen{Platform: device.Android, Viewport: viewport, Root: root}, q); len(found) > 0 {
		return
	}
	bounds := image.Rect(100, 100, 900, 160).Add(image.Pt(0, 60*len(root.Children)))
	n := &device.Node{Bounds: bounds, Shown: bounds, Enabled: q.Enabled, Selected: q.Selected, Checked: q.Checked, Focused: q.Focused}
	if q.Text != nil {
		n.Text = *q.Text // a pattern matches the text that equals it
	}
	if q.ID != nil {
		n.IDs = []string{*q.ID}
	}
	root.Children = append(root.Children, n)
}

func (p *phone) call() error    { p.calls++; return nil }
func (p *phone) advance() error { p.shown++; return p.call() }

func (p *phone) Info() device.Info { return device.Info{Platform: device.Android} }

func (p *phone) Capture(context.Context, device.Want) (*device.Screen, error) {
	p.captures++
	return &device.Screen{Platform: device.Android, Viewport: viewport, Root: p.screen()}, p.call()
}

func blankPicture() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8)))
	return file.Bytes()
}

func (p *phone) Screenshot(context.Context) ([]byte, error)                      { return blankPicture(), p.call() }
func (p *phone) Viewport(context.Context) (image.Rectangle, error)               { return viewport, p.call() }
func (p *phone) Log(context.Context) (string, error)                             { return "", nil }
func (p *phone) Stop(context.Context, string) error                              { return p.call() }
func (p *phone) SetPermissions(context.Context, string, map[string]string) error { return p.call() }

func (p *phone) Launch(context.Context, string, []device.Argument) error { return p.advance() }
func (p *phone) OpenLink(context.Context, device.Link) error             { return p.advance() }
func (p *phone) Tap(context.Context, device.Tap) error                   { return p.advance() }
func (p *phone) Pan(context.Context, device.Pan) error                   { return p.advance() }
func (p *phone) Back(context.Context) error                              { return p.advance() }
func (p *phone) Type(context.Context, string) error                      { return p.advance() }
func (p *phone) Erase(context.Context, int) error                        { return p.advance() }
func (p *phone) Press(context.Context, device.Key) error                 { return p.advance() }
