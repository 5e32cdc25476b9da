package ios

import (
	"context"
	"image"
	"regexp"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// snapshotPatience is how long snapshots may fail before a capture does. XCTest
// fails them while an app shows its splash screen, and when a tree changes under one.
var snapshotPatience = 10 * time.Second

// sessionAppGone is how the agent refuses every query once the app that Appium
// started its session with has ended, until it is told to stop that app.
var sessionAppGone = regexp.MustCompile(`bundle id '(.+)' is not running, possibly crashed`)

func (d *iphone) Capture(ctx context.Context, want device.Want) (*device.Screen, error) {
	source, err := d.patientSource(ctx)
	if err != nil {
		return nil, err
	}
	screen, app, err := parse(source)
	if err != nil {
		return nil, err
	}
	if app == d.running {
		d.behind = false
	} else if err := d.noticeCrash(ctx); err != nil {
		return nil, err
	}
	if app == springBoard {
		screen.Answer = d.answers.button(screen)
	}
	if err := d.addOverlays(ctx, screen, app, want.Thorough); err != nil {
		return nil, err
	}
	if want.Focus {
		if err := d.markFocus(ctx, screen); err != nil {
			return nil, err
		}
	}
	return screen, nil
}

// patientSource repeats a snapshot that fails, unless a crash of the app explains it.
func (d *iphone) patientSource(ctx context.Context) (string, error) {
	deadline := time.Now().Add(snapshotPatience)
	for {
		source, err := d.agent.source(ctx)
		if !webdriver.Reported(err) {
			return source, err
		}
		if gone := sessionAppGone.FindStringSubmatch(err.Error()); gone != nil {
			_ = d.agent.send(ctx, terminateApp, fields{"bundleId": gone[1]}, nil) // the next try shows a failure
		}
		if crash := d.noticeCrash(ctx); crash != nil && !webdriver.Reported(crash) {
			return "", crash
		}
		if time.Now().After(deadline) {
			return "", webdriver.Refusal(err, "read the screen after trying for "+snapshotPatience.String(), nil)
		}
		if err := device.Sleep(ctx, retryInterval); err != nil {
			return "", err
		}
	}
}

// noticeCrash fails, once, if the launched app has ended without our doing.
// In the background that is no crash: iOS ends apps there, as when Settings changes a permission.
func (d *iphone) noticeCrash(ctx context.Context) error {
	app := d.running
	if app == "" || d.behind {
		return nil
	}
	state, err := d.agent.state(ctx, app)
	if err != nil {
		return err
	}
	if state.alive() {
		d.behind = !state.inFront()
		return nil
	}
	d.running = ""
	return device.Crashed("the app %s has crashed or quit", app)
}

// markFocus costs a query that reads the whole tree again, as the source does not tell the focus.
func (d *iphone) markFocus(ctx context.Context, screen *device.Screen) error {
	var active element
	err := d.agent.get(ctx, "/element/active", &active)
	// The agent reports an error if nothing has the focus, or if it has just moved.
	if err != nil && !webdriver.Reported(err) {
		return err
	}
	// Of the elements that share the frame, a control, else the innermost.
	var focused *device.Node
	for n := range screen.Root.All() {
		n.Focused = device.False
		if err == nil && n.Bounds == active.Rect.bounds() && (focused == nil || focused.Role != device.Control || n.Role == device.Control) {
			focused = n
		}
	}
	if focused == nil {
		// The field may be moving, too deep, or in another process. A keyboard shows that there is one.
		focused = first(screen.Root, "Keyboard")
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
