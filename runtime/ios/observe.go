package ios

import (
	"context"
	"fmt"
	"image"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// springBoard is the system's own app, which shows the permission alerts.
const springBoard = "com.apple.springboard"

func (d *iphone) Capture(ctx context.Context, _ device.Want) (*device.Screen, error) {
	screen, app, err := d.capture(ctx)
	if err != nil || app != springBoard {
		return screen, err
	}
	if button := d.answers.button(screen); button != nil {
		// Bound to the live button, the tap cannot land on what follows the alert.
		if _, err := d.TapTarget(ctx, button, button.Bounds.Min.Add(button.Bounds.Size().Div(2))); err != nil {
			return nil, err
		}
		screen, _, err = d.capture(ctx)
	}
	return screen, err
}

func (d *iphone) capture(ctx context.Context) (screen *device.Screen, app string, err error) {
	source, err := d.agent.source(ctx)
	if err != nil {
		return nil, "", d.blame(ctx, err)
	}
	if screen, app, err = parse(source); err != nil {
		return nil, "", err
	}
	if app == d.running {
		d.behind = false
	} else if err := d.noticeCrash(ctx); err != nil {
		return nil, "", err
	}
	return screen, app, d.markFocus(ctx, screen)
}

// noticeCrash fails, once, if the launched app has ended without our doing.
// In the background that is no crash: iOS ends apps there, as when Settings changes a permission.
func (d *iphone) noticeCrash(ctx context.Context) error {
	app := d.running
	if app == "" || d.behind {
		return nil
	}
	if state, err := d.agent.state(ctx, app); state.alive() || err != nil {
		d.behind = err == nil && !state.inFront()
		return err
	}
	d.running = ""
	return fmt.Errorf("the app %s has crashed or quit", app)
}

// blame returns a crash of the app in place of the error that it caused.
func (d *iphone) blame(ctx context.Context, err error) error {
	if webdriver.Reported(err) {
		if crash := d.noticeCrash(ctx); crash != nil {
			return crash
		}
	}
	return err
}

// markFocus costs a live query, so it asks only while a keyboard is up.
func (d *iphone) markFocus(ctx context.Context, screen *device.Screen) error {
	if first(screen.Root, "Keyboard") == nil {
		return nil
	}
	var active element
	if err := d.agent.get(ctx, "/element/active", &active); webdriver.Reported(err) {
		return nil // nothing has the focus, or it has just moved
	} else if err != nil {
		return err
	}
	// Of the elements that share the frame, a control, else the innermost.
	var focused *device.Node
	for n := range screen.Root.All() {
		if n.Bounds == active.Rect.bounds() && (focused == nil || focused.Role != device.Control || n.Role == device.Control) {
			focused = n
		}
	}
	if focused != nil {
		focused.Focused = device.True
	}
	return nil
}

func first(root *device.Node, kind string) *device.Node {
	for n := range root.All() {
		if n.Type == kind {
			return n
		}
	}
	return nil
}

func (d *iphone) Viewport(ctx context.Context) (image.Rectangle, error) {
	var window rect
	err := d.agent.get(ctx, "/window/rect", &window)
	return window.bounds(), err
}

func (d *iphone) Screenshot(ctx context.Context) (png []byte, err error) {
	err = d.agent.get(ctx, "/screenshot", &png)
	return png, err
}

func (d *iphone) Log(ctx context.Context) (string, error) { return d.host.log(ctx) }
