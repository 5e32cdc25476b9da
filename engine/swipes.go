package engine

import (
	"fmt"
	"image"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/runtime/device"
)

// viewport asks for the screen's size, once it is at rest.
func (r *run) viewport() (image.Rectangle, error) {
	if err := r.settle(); err != nil {
		return image.Rectangle{}, err
	}
	return r.dev.Viewport(r.ctx)
}

// percentOf truncates, and puts 100% on the last pixel.
func percentOf(area image.Rectangle, p image.Point) image.Point {
	return area.Min.Add(image.Pt(min(area.Dx()*p.X/100, area.Dx()-1), min(area.Dy()*p.Y/100, area.Dy()-1)))
}

func place(area image.Rectangle, p flow.Point) image.Point {
	if p.Percent {
		return percentOf(area, image.Pt(p.X, p.Y))
	}
	return area.Min.Add(image.Pt(p.X, p.Y))
}

// pointIn is place for a point that must lie in the area.
func pointIn(area image.Rectangle, p flow.Point, name string) (image.Point, error) {
	at := place(area, p)
	if !at.In(area) {
		return at, failf("the point %d,%d lies outside %s, which is %d×%d", p.X, p.Y, name, area.Dx(), area.Dy())
	}
	return at, nil
}

// towardsEdge is where a swipe from a point ends in an area: straight on, a tenth from the edge.
func towardsEdge(area image.Rectangle, from image.Point, direction string) image.Point {
	near, far := percentOf(area, image.Pt(nearEdge, nearEdge)), percentOf(area, image.Pt(farEdge, farEdge))
	return map[string]image.Point{
		"UP": {from.X, near.Y}, "DOWN": {from.X, far.Y}, "LEFT": {near.X, from.Y}, "RIGHT": {far.X, from.Y},
	}[direction]
}

// planPan checks a motion against the viewport before anything is touched.
func planPan(viewport image.Rectangle, from, to image.Point, duration time.Duration) (device.Pan, error) {
	for _, end := range []image.Point{from, to} {
		if !end.In(viewport) {
			return device.Pan{}, fmt.Errorf("the swipe leaves the screen, which is %d×%d, at %d,%d", viewport.Dx(), viewport.Dy(), end.X, end.Y)
		}
	}
	return device.Pan{Origin: from, Delta: to.Sub(from), Duration: min(max(duration, shortestPan), longestPan), Profile: device.EndpointHold}, nil
}

func (r *run) swipe(a *flow.SwipeArgs) error {
	viewport, from, to, err := r.swipeEnds(a)
	if err != nil {
		return err
	}
	pan, err := planPan(viewport, from, to, millisecondsOr(a.Duration, DefaultSwipeDuration))
	if err != nil {
		return err
	}
	return r.mutate(settleBudget(a.WaitToSettleTimeoutMs), func() error { return r.dev.Pan(r.ctx, pan) })
}

func (r *run) swipeEnds(a *flow.SwipeArgs) (viewport image.Rectangle, from, to image.Point, err error) {
	if a.From != nil {
		return r.swipeFromElement(a)
	}
	if viewport, err = r.viewport(); err != nil {
		return viewport, from, to, err
	}
	if a.Start.IsSet() {
		return viewport, place(viewport, a.Start.Value), place(viewport, a.End.Value), nil
	}
	ends := swipePresets[a.Direction.Value]
	if a.Direction.Value == "UP" && r.platform == device.IOS {
		ends = iosSwipeUp
	}
	inPage := func(percent image.Point) image.Point {
		p := percentOf(viewport, percent)
		if viewport.Dx() > 2*edgeMargin {
			p.X = min(max(p.X, viewport.Min.X+edgeMargin), viewport.Max.X-edgeMargin)
		}
		return p
	}
	return viewport, inPage(ends[0]), inPage(ends[1]), nil
}

// swipeFromElement takes the viewport from the capture that found the element.
func (r *run) swipeFromElement(a *flow.SwipeArgs) (viewport image.Rectangle, from, to image.Point, err error) {
	point, err := eval(r, a.From.Point)
	if err != nil {
		return viewport, from, to, err
	}
	element, err := r.targetOf(a.From)
	if err != nil {
		return viewport, from, to, err
	}
	viewport, from = element.in.Viewport, device.Centre(element.Node.Shown)
	if element.Node.Shown.Empty() {
		from = element.Point()
	}
	if a.From.Point.IsSet() {
		from, err = pointIn(element.Node.Bounds, point, "the element")
	}
	return viewport, from, towardsEdge(viewport, from, a.Direction.Value), err
}
