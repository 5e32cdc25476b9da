package ios

import (
	"context"
	"errors"
	"fmt"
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
		return a.do(ctx, func(s *webdriver.Session) error { return s.Execute(ctx, c.script, body, value) })
	}
	return a.post(ctx, c.route, body, value)
}

func (a *agent) get(ctx context.Context, path string, value any) error {
	return a.do(ctx, func(s *webdriver.Session) error { return s.Get(ctx, path, value) })
}

func (a *agent) post(ctx context.Context, path string, body fields, value any) error {
	return a.do(ctx, func(s *webdriver.Session) error { return s.Post(ctx, path, body, value) })
}

// do makes a call, and tells a reply that went missing from an agent that is
// gone. It never repeats the call, which may have run.
func (a *agent) do(ctx context.Context, call func(*webdriver.Session) error) error {
	if a.lost != nil {
		return a.lost
	}
	err := call(a.session)
	if !unanswered(err) {
		return err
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
