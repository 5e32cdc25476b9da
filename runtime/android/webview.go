package android

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
)

var errNotDebuggable = errors.New("the app does not open it to DevTools; it must call WebView.setWebContentsDebuggingEnabled(true)")

// webView is a WebView of a capture, and the package whose window it is in.
type webView struct {
	node  *device.Node
	owner string
}

// unread says why a screen lacks what DevTools would have shown.
func unread(screen *device.Screen, reason error) {
	if screen.Incomplete == "" {
		screen.Incomplete = fmt.Sprintf("a WebView was read through accessibility alone: %v", reason)
	}
}

// readWebViews grafts each WebView's page into a capture. One that cannot be
// read keeps what accessibility shows of it, and the screen says so.
func (p *phone) readWebViews(ctx context.Context, source *source, css []string) error {
	for _, view := range source.webViews {
		if view.node.Shown.Empty() {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, limits.page)
		page, err := p.pages.read(limited, view, css)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case isLoss(err):
			return err
		case errors.Is(err, context.DeadlineExceeded):
			unread(source.screen, fmt.Errorf("its page did not answer within %s", limits.page))
		case err != nil:
			unread(source.screen, err)
		default:
			graft(view.node, page)
			source.screen.Bytes += page.screen.Bytes
		}
	}
	return nil
}

// page is a WebView's document, in CSS pixels, and where it lies on the display.
type page struct {
	screen *device.Screen
	origin image.Point
	// left and top are how far a zoomed page is panned; scale is the display's pixels to one of its own.
	left, top, scale float64
}

func (p page) place(box image.Rectangle) image.Rectangle {
	if box.Empty() {
		return image.Rectangle{}
	}
	point := func(at image.Point) image.Point {
		x, y := (float64(at.X)-p.left)*p.scale, (float64(at.Y)-p.top)*p.scale
		return p.origin.Add(image.Pt(int(math.Round(x)), int(math.Round(y))))
	}
	return image.Rectangle{Min: point(box.Min), Max: point(box.Max)}
}

// graft makes a page's elements the children of its WebView. Of accessibility's
// own nodes it keeps what the page does not repeat in the same place, such as a
// computed label. So nothing is lost, and nothing counts twice under `index`.
func graft(view *device.Node, p page) {
	places := map[string][]image.Rectangle{}
	for node := range p.screen.Root.All() {
		node.Bounds, node.Shown, node.Handle = p.place(node.Bounds), p.place(node.Shown).Intersect(view.Shown), nil
		if node.Hidden {
			continue
		}
		for _, name := range append([]string{node.Text, node.Sentence}, node.IDs...) {
			places[name] = append(places[name], node.Shown)
		}
	}
	children := []*device.Node{p.screen.Root}
	for node := range view.All() {
		if node == view || node.Shown.Empty() {
			continue
		}
		repeated := func(name string) bool {
			return slices.ContainsFunc(places[strings.TrimSpace(name)], node.Shown.Overlaps)
		}
		rest := *node
		rest.Children, rest.IDs = nil, slices.DeleteFunc(slices.Clone(node.IDs), repeated)
		for _, text := range []*string{&rest.Text, &rest.Hint, &rest.Label} {
			if *text != "" && repeated(*text) {
				*text = ""
			}
		}
		if len(rest.IDs) > 0 || rest.Text+rest.Hint+rest.Label != "" {
			children = append(children, &rest)
		}
	}
	view.Children = children
}
