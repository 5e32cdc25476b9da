package android

import (
	"context"
	"errors"
	"fmt"
	"image"
	"regexp"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// shortestPan leaves room for three of the helper's motion events.
const shortestPan = 80 * time.Millisecond

type object = map[string]any

// helperSettings turn the helper's own waits off and show it every window, as Maestro sees them.
var helperSettings = object{
	"waitForIdleTimeout":          0,
	"waitForSelectorTimeout":      0,
	"actionAcknowledgmentTimeout": 0,
	"enableMultiWindows":          true,
	"snapshotMaxDepth":            snapshotDepth,
	"shutdownOnPowerDisconnect":   false,
	// Otherwise each node asks the app for its ancestors, to be clipped to them.
	"simpleBoundsCalculation": true,
	// An obfuscated class name can make a tag that encoding/xml rejects.
	"normalizeTagNames": true,
}

// noScreenshot matches the helper's words for a screen that Android will not copy.
var noScreenshot = regexp.MustCompile(`(?i)'secure' flag`)

// routes are the calls that the helper and an Appium server spell differently.
type routes interface {
	pressKey(ctx context.Context, code int) error
	setClipboard(ctx context.Context, clip object) error
	deviceInfo(ctx context.Context, info any) error
	windowSize(ctx context.Context, size any) error
}

// automator reads the screen and injects input through a UiAutomator2 session,
// whether we started the helper or an Appium server did.
type automator struct {
	session *webdriver.Session
	routes  routes
	// explain turns a call's failure into the port's error; it keeps nil.
	explain func(context.Context, error) error
	// typedAtOnce is how many keys of a text go in one request.
	typedAtOnce int

	// viewport holds while the helper states the same size.
	viewport   image.Rectangle
	statedSize image.Point
	estimated  bool
	// listsInvisible says that the helper is set to list the nodes that Android calls invisible.
	listsInvisible bool
	// tookInput says that Android has accepted injected input at least once.
	tookInput bool
}

func (a *automator) configure(ctx context.Context, settings object) error {
	return a.explain(ctx, a.session.Post(ctx, "/appium/settings", object{"settings": settings}, nil))
}

func (a *automator) Screenshot(ctx context.Context) ([]byte, error) {
	png, err := a.session.Screenshot(ctx)
	return png, webdriver.Refusal(a.explain(ctx, err), "take a screenshot", noScreenshot)
}

func (a *automator) Tap(ctx context.Context, tap device.Tap) error {
	return a.injected(ctx, a.session.Tap(ctx, tap))
}

func (a *automator) Pan(ctx context.Context, pan device.Pan) error {
	pan.Profile, pan.Duration = device.TimedPan, max(pan.Duration, shortestPan)
	return a.injected(ctx, a.session.Pan(ctx, pan))
}

// injected explains the outcome of a call that injects events. The helper fails
// if Android turns down any one event, as when a tap closes its own window
// before the finger lifts. That is a fault only on a device that takes no input at all.
func (a *automator) injected(ctx context.Context, err error) error {
	switch {
	case err == nil:
		a.tookInput = true
		return nil
	case !webdriver.Is(err, webdriver.InvalidElementState):
		return a.explain(ctx, err)
	case a.tookInput:
		return device.Warning("Android turned down a part of the input, so it may not have taken effect")
	}
	return fmt.Errorf("the device has taken no input; some phones need \"USB debugging (Security settings)\" turned on: %w", err)
}

// warnings keeps the first warning of a series of calls, which goes on after it.
type warnings struct{ first error }

// fatal returns err unless it is a warning.
func (w *warnings) fatal(err error) error {
	if _, ok := errors.AsType[*device.WarningError](err); !ok {
		return err
	}
	if w.first == nil {
		w.first = err
	}
	return nil
}
