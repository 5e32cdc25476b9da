package ios

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// probeTimeout is how long an agent may take to show that it is alive.
const probeTimeout = 5 * time.Second

// agent is a session of WebDriverAgent, direct or through Appium.
type agent struct {
	session   *webdriver.Session
	appium    bool
	simulated bool // the device is a simulator
	name      string
	version   string
	lost      error
}

type fields = map[string]any

// command is a route of the agent, and the script by which Appium offers it.
// Both take the same fields.
type command struct{ route, script string }

var (
	launchApp    = command{"/wda/apps/launch", "mobile: launchApp"}
	terminateApp = command{"/wda/apps/terminate", "mobile: terminateApp"}
	appState     = command{"/wda/apps/state", "mobile: queryAppState"}
	openURL      = command{"/url", "mobile: deepLink"}
	pressButton  = command{"/wda/pressButton", "mobile: pressButton"}
	lockScreen   = command{"/wda/lock", "mobile: lock"}
	setLocation  = command{"/wda/simulatedLocation", "mobile: setSimulatedLocation"}
)

func (a *agent) send(ctx context.Context, c command, body fields, value any) error {
	if body == nil {
		body = fields{}
	}
	if a.appium {
		return a.check(ctx, a.session.Execute(ctx, c.script, body, value))
	}
	return a.post(ctx, c.route, body, value)
}

func (a *agent) get(ctx context.Context, path string, value any) error {
	return a.check(ctx, a.session.Get(ctx, path, value))
}

func (a *agent) post(ctx context.Context, path string, body fields, value any) error {
	return a.check(ctx, a.session.Post(ctx, path, body, value))
}

// check tells a reply that went missing from an agent that is gone. It never
// repeats the call, which may have run.
func (a *agent) check(ctx context.Context, err error) error {
	if !unanswered(err) {
		return err
	}
	if a.lost != nil {
		return a.lost
	}
	// Unlike /status, this waits behind a call that is stuck.
	probe := a.session.Within(probeTimeout).Get(ctx, "/window/rect", nil)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !unanswered(probe):
		return fmt.Errorf("%v; the command may have run, so it is not sent again", err)
	case webdriver.Is(probe, webdriver.InvalidSession):
		a.lost = device.Lost("the session of %s was ended, as happens when another tool connects to it: %v", a.name, err)
	default:
		a.lost = device.Lost("%s has stopped or the device is gone: %v", a.name, err)
	}
	return a.lost
}

func unanswered(err error) bool {
	if failure, ok := errors.AsType[*webdriver.Error](err); ok {
		return failure.Code == "" || failure.Code == webdriver.InvalidSession ||
			strings.Contains(failure.Message, "Could not proxy command") // Appium cannot reach the agent
	}
	_, silent := errors.AsType[*webdriver.NoReplyError](err)
	return silent
}

// refusal turns an error that the agent reported into a refusal of what was asked.
func refusal(err error, what string) error {
	if webdriver.Reported(err) {
		return device.Refused("cannot %s: %v", what, err)
	}
	return err
}

func (a *agent) configure(ctx context.Context, settings fields) error {
	return a.post(ctx, "/appium/settings", fields{"settings": settings}, nil)
}

// awaitingAnimations runs work with the agent's own wait for animations turned
// on, for the commands whose result shows only after one.
func (a *agent) awaitingAnimations(ctx context.Context, work func() error) error {
	if err := a.configure(ctx, fields{"animationCoolOffTimeout": 2}); err != nil {
		return err
	}
	err := work()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	if reset := a.configure(ctx, fields{"animationCoolOffTimeout": 0}); err == nil {
		return reset
	}
	return err
}

// rect is a frame in points, which the agent has rounded outward.
type rect struct{ X, Y, Width, Height float64 }

func (r rect) bounds() image.Rectangle {
	return image.Rect(int(r.X), int(r.Y), int(r.X+r.Width), int(r.Y+r.Height))
}

// element is a live element with its present frame.
type element struct {
	webdriver.Element
	Rect rect
}

func (a *agent) find(ctx context.Context, predicate string) (found []element, err error) {
	strategy := "predicate string"
	if a.appium {
		strategy = "-ios " + strategy
	}
	err = a.post(ctx, "/elements", fields{"using": strategy, "value": predicate}, &found)
	return found, err
}

func (a *agent) tap(ctx context.Context, e element, offset image.Point) error {
	body := fields{"x": offset.X, "y": offset.Y}
	if a.appium {
		body["elementId"] = e.ID
	}
	return a.send(ctx, command{"/wda" + e.Path() + "/tap", "mobile: tap"}, body, nil)
}

func (a *agent) source(ctx context.Context) (source string, err error) {
	// Each of these costs an accessibility call for every element.
	const slow = "visible,accessible"
	if a.appium {
		err = a.send(ctx, command{script: "mobile: source"}, fields{"format": "xml", "excludedAttributes": slow}, &source)
	} else {
		err = a.get(ctx, "/source?format=xml&excluded_attributes="+slow, &source)
	}
	return source, err
}

func (a *agent) keys(ctx context.Context, text string) error {
	const perByte = 100 * time.Millisecond // ample: the agent types 60 characters a second
	route := "/wda/keys"
	if a.appium {
		route = "/keys"
	}
	session := a.session.Within(time.Minute + time.Duration(len(text))*perByte)
	return a.check(ctx, session.Post(ctx, route, fields{"value": []string{text}}, nil))
}

// state is XCUIApplication.State.
type state int

func (s state) alive() bool   { return s > 1 }
func (s state) inFront() bool { return s == 4 }

func (a *agent) state(ctx context.Context, app string) (s state, err error) {
	err = a.send(ctx, appState, fields{"bundleId": app}, &s)
	return s, err
}
