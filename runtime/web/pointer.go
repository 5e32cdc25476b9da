package web

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"golang.org/x/sync/errgroup"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

// The twist marks our presses, so that the page's scripts leave a person's alone. See inpage/select.js.
const ownPress, ownExactPress = 1, 2

const (
	// dragStep is the time between two moves of a finger.
	dragStep = 16 * time.Millisecond
	// dragRest is how long the finger rests before it lifts, so that the content does not coast on.
	dragRest = 100 * time.Millisecond
)

// act is onPage for input, which may well close the tab that takes it.
func (b *browser) act(ctx context.Context, work func(context.Context, *tab) error) error {
	err := b.onPage(ctx, work)
	if errors.Is(err, devtools.ErrDetached) {
		return nil
	}
	return err
}

func mouse(t *tab, at image.Point, event input.DispatchMouseEventParams) devtools.Reply[cdp.Empty] {
	event.X, event.Y = float64(at.X), float64(at.Y)
	return devtools.Send(t.session, input.DispatchMouseEvent, event)
}

func (b *browser) Tap(ctx context.Context, tap device.Tap) error {
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	var next time.Time
	for earlier := range 1 + tap.Repeats {
		if err := device.Sleep(ctx, time.Until(next)); err != nil {
			return err
		}
		next = time.Now().Add(tap.Gap)
		// Every second tap makes a double click.
		if err := b.click(ctx, tap, int64(earlier%2+1)); err != nil {
			return err
		}
	}
	return nil
}

// click sends its events together: a move alone would wait for the next frame.
func (b *browser) click(ctx context.Context, tap device.Tap, clicks int64) error {
	down := input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: clicks, Force: 0.5, Twist: ownPress}
	if tap.Exact {
		down.Twist = ownExactPress
	}
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		move := mouse(t, tap.At, input.DispatchMouseEventParams{Type: "mouseMoved"})
		sent := []devtools.Reply[cdp.Empty]{move, mouse(t, tap.At, down)}
		if tap.Hold > 0 {
			if err := devtools.All(ctx, sent...); err != nil {
				return err
			}
			sent = nil
			device.Sleep(ctx, tap.Hold) // if cancelled, still let go
		}
		release := mouse(t, tap.At, input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: clicks})
		return devtools.All(ctx, append(sent, release)...)
	})
}

func (b *browser) Hover(ctx context.Context, at image.Point) error {
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		return devtools.All(ctx, mouse(t, at, input.DispatchMouseEventParams{Type: "mouseMoved"}))
	})
}

func (b *browser) Aim(ctx context.Context, node *device.Node, at image.Point, exact bool) (aim device.Aim, err error) {
	err = b.onPage(ctx, func(ctx context.Context, _ *tab) (err error) {
		aim, err = inpage.Aim(ctx, node, at, exact)
		return err
	})
	if inpage.Gone(err) { // the element has gone with its document
		return device.Aim{At: at, Moving: true}, nil
	}
	return aim, err
}

// Covered aims at many nodes at once, since on a page that animates each aim waits for two frames.
func (b *browser) Covered(ctx context.Context, nodes []*device.Node) ([]bool, error) {
	covered := make([]bool, len(nodes))
	return covered, b.onPage(ctx, func(ctx context.Context, _ *tab) error {
		var aiming errgroup.Group
		aiming.SetLimit(256)
		for i, node := range nodes {
			aiming.Go(func() error {
				aim, err := inpage.Aim(ctx, node, device.Centre(node.Shown), false)
				covered[i] = aim.Cover != ""
				return err
			})
		}
		return aiming.Wait()
	})
}

func (b *browser) Pan(ctx context.Context, pan device.Pan) error {
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	if pan.Scroll {
		return b.scroll(ctx, pan)
	}
	return b.drag(ctx, pan)
}

// turnWheel is untyped because the browser wants both deltas, and cdproto leaves out a zero.
var turnWheel = cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

// scroll turns the wheel, which also moves pages that draw and scroll for themselves.
func (b *browser) scroll(ctx context.Context, pan device.Pan) error {
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		turn := map[string]any{"type": "mouseWheel", "x": pan.Origin.X, "y": pan.Origin.Y, "deltaX": -pan.Delta.X, "deltaY": -pan.Delta.Y}
		if err := devtools.All(ctx, devtools.Send(t.session, turnWheel, turn)); err != nil {
			return err
		}
		// The compositor scrolls, and the page hears of it with a later frame.
		if _, _, err := b.pulses(ctx, true); err != nil && !inpage.Gone(err) {
			return err
		}
		return nil
	})
}

// drag moves a finger. Each event has a deadline of its own, as a drag may be long.
func (b *browser) drag(ctx context.Context, pan device.Pan) error {
	touch := func(ctx context.Context, kind input.DispatchTouchEventType, at ...image.Point) error {
		event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
		for _, p := range at {
			event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: float64(p.X), Y: float64(p.Y)})
		}
		return b.act(ctx, func(ctx context.Context, t *tab) error {
			return devtools.All(ctx, devtools.Send(t.session, input.DispatchTouchEvent, event))
		})
	}
	if err := touch(ctx, "touchStart", pan.Origin); err != nil {
		return err
	}
	began, steps := time.Now(), max(2, int((pan.Duration-dragRest)/dragStep))
	var err error
	for i := 1; i <= steps && err == nil; i++ {
		err = device.Sleep(ctx, dragStep*time.Duration(i)-time.Since(began))
		if err == nil {
			err = touch(ctx, "touchMove", pan.Origin.Add(pan.Delta.Mul(i).Div(steps)))
		}
	}
	if err == nil {
		err = device.Sleep(ctx, dragRest)
	}
	lifted := touch(context.WithoutCancel(ctx), "touchEnd")
	switch {
	case err != nil:
		return err
	case inpage.Gone(lifted): // the drag has led to another page
		return nil
	}
	return lifted
}
