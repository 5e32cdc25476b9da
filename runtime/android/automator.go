package android

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

const (
	// windowTimeout is how long a capture waits for any window to be there.
	windowTimeout = 2 * time.Second
	// shortestPan leaves room for three of the helper's motion events.
	shortestPan = 80 * time.Millisecond
)

// patience is how long the screen may take to show a paste, a turn or a browser's next page.
var patience = 2 * time.Second

type object = map[string]any

// helperSettings turn the helper's own waits off and show it every window, as Maestro sees them.
var helperSettings = object{
	"waitForIdleTimeout":           0,
	"waitForSelectorTimeout":       0,
	"actionAcknowledgmentTimeout":  0,
	"enableMultiWindows":           true,
	"snapshotMaxDepth":             200,
	"alwaysTraversableViewClasses": "android.webkit.WebView",
	"shutdownOnPowerDisconnect":    false,
	// An obfuscated class name can make a tag that encoding/xml rejects.
	"normalizeTagNames": true,
}

// routes are the calls that the helper and an Appium server spell differently.
type routes interface {
	pressKey(ctx context.Context, code int) error
	setClipboard(ctx context.Context, clip object) error
	deviceInfo(ctx context.Context, info any) error
}

// automator reads the screen and injects input through a UiAutomator2 session,
// whether we started the helper or an Appium server did.
type automator struct {
	session *webdriver.Session
	routes  routes
	// explain turns a call's failure into the port's error; it keeps nil.
	explain func(context.Context, error) error

	// viewport holds while captures come with the same display.
	viewport image.Rectangle
	display  display
}

func (a *automator) configure(ctx context.Context) error {
	return a.explain(ctx, a.session.Post(ctx, "/appium/settings", object{"settings": helperSettings}, nil))
}

// source captures the hierarchy. Between two windows the helper finds none,
// or loses the one it is reading; that is not the screen, so it looks again.
func (a *automator) source(ctx context.Context) (*source, error) {
	var result *source
	var failure error
	_, err := poll(ctx, windowTimeout, func() (bool, error) {
		var text string
		failure = a.session.Get(ctx, "/source", &text)
		if webdriver.Is(failure, webdriver.StaleElement) {
			return false, nil
		}
		if failure != nil {
			return false, a.explain(ctx, failure)
		}
		result, failure = parseSource([]byte(text))
		return failure == nil && len(result.screen.Root.Children) > 0, failure
	})
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, failure
	}
	if a.viewport.Empty() || result.display != a.display {
		if a.viewport, err = a.Viewport(ctx); err != nil {
			return nil, err
		}
		a.display = result.display
	}
	result.place(a.viewport)
	return result, nil
}

// Viewport is the whole display: the size in a capture can leave the system bars out.
func (a *automator) Viewport(ctx context.Context) (image.Rectangle, error) {
	var info struct{ RealDisplaySize string }
	if err := a.routes.deviceInfo(ctx, &info); err != nil {
		return image.Rectangle{}, a.explain(ctx, err)
	}
	var size image.Point
	if _, err := fmt.Sscanf(info.RealDisplaySize, "%dx%d", &size.X, &size.Y); err != nil {
		return image.Rectangle{}, fmt.Errorf("the display size %q is not understood", info.RealDisplaySize)
	}
	return image.Rectangle{Max: size}, nil
}

func (a *automator) Screenshot(ctx context.Context) ([]byte, error) {
	png, err := a.session.Screenshot(ctx)
	if _, refused := errors.AsType[*webdriver.Error](err); refused && !webdriver.Is(err, webdriver.InvalidSession) {
		return nil, device.Refused("the device gave no screenshot, as when a window is marked secure: %v", err)
	}
	return png, a.explain(ctx, err)
}

func (a *automator) Tap(ctx context.Context, tap device.Tap) error {
	return a.injected(ctx, a.session.Tap(ctx, tap))
}

func (a *automator) Pan(ctx context.Context, pan device.Pan) error {
	pan.Profile, pan.Duration = device.TimedPan, max(pan.Duration, shortestPan)
	return a.injected(ctx, a.session.Pan(ctx, pan))
}

// injected explains the outcome of a call that injects events.
func (a *automator) injected(ctx context.Context, err error) error {
	if webdriver.Is(err, webdriver.InvalidElementState) {
		return device.Refused("Android did not take the input; some phones need \"USB debugging (Security settings)\" turned on: %v", err)
	}
	return a.explain(ctx, err)
}
