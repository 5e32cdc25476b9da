package engine

import (
	"fmt"
	"image"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
)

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
		return at, fmt.Errorf("the point %d,%d lies outside %s, which is %d×%d", p.X, p.Y, name, area.Dx(), area.Dy())
	}
	return at, nil
}

// towardsEdge is where a swipe from a point ends in an area: straight on, a tenth from the edge.
func towardsEdge(area image.Rectangle, from image.Point, direction string) image.Point {
	near, far := percentOf(area, image.Pt(nearEdge, nearEdge)), percentOf(area, image.Pt(farEdge, farEdge))
	switch direction {
	case "UP":
		from.Y = near.Y
	case "DOWN":
		from.Y = far.Y
	case "LEFT":
		from.X = near.X
	case "RIGHT":
		from.X = far.X
	}
	return from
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
	return r.screen.Do(r.ctx, screen.Pan(pan), budget(a.WaitToSettleTimeoutMs, year))
}

func (r *run) swipeEnds(a *flow.SwipeArgs) (viewport image.Rectangle, from, to image.Point, err error) {
	if a.From != nil {
		return r.swipeFromElement(a)
	}
	viewport, err = r.screen.Viewport(r.ctx)
	if err != nil {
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
	element, err := r.element(a.From)
	if err != nil {
		return viewport, from, to, err
	}
	viewport, from = element.In.Viewport, device.Centre(element.Node.Shown)
	if element.Node.Shown.Empty() {
		from = element.Point()
	}
	if a.From.Point.IsSet() {
		from, err = pointIn(element.Node.Bounds, point, "the element")
	}
	return viewport, from, towardsEdge(viewport, from, a.Direction.Value), err
}
