package ios

import (
	"context"
	"time"

	"maestro-tools/runtime/webdriver"
)

// probeTimeout is how long an agent may take over a call that needs no snapshot.
const probeTimeout = 5 * time.Second

// agent is a session of WebDriverAgent, direct or through Appium.
type agent struct {
	*webdriver.Guard
	server    *webdriver.Client // for the routes that take no session; nil under Appium
	appium    bool
	simulated bool   // the device is a simulator
	system    string // the version of iOS, or "" if the server does not tell
	// launched holds the apps that it has started, which may thus hold the state of a flow.
	launched []string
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
		return a.Do(ctx, func(s *webdriver.Session) error { return s.Execute(ctx, c.script, body, value) })
	}
	return a.post(ctx, c.route, body, value)
}

func (a *agent) get(ctx context.Context, path string, value any) error {
	return a.Do(ctx, func(s *webdriver.Session) error { return s.Get(ctx, path, value) })
}

func (a *agent) post(ctx context.Context, path string, body fields, value any) error {
	return a.Do(ctx, func(s *webdriver.Session) error { return s.Post(ctx, path, body, value) })
}

func (a *agent) configure(ctx context.Context, settings fields) error {
	return a.post(ctx, "/appium/settings", fields{"settings": settings}, nil)
}

// withSetting runs work while a setting has another value. It puts the usual
// value back even if the run is interrupted, as a warm session goes on.
func (a *agent) withSetting(ctx context.Context, name string, value, usual any, work func() error) error {
	err := a.configure(ctx, fields{name: value})
	if err == nil {
		err = work()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	reset := a.configure(ctx, fields{name: usual})
	if err != nil {
		return err
	}
	return reset
}

// awaitingAnimations runs work with the agent's own wait for animations turned
// on, for the commands whose result shows only after one.
func (a *agent) awaitingAnimations(ctx context.Context, work func() error) error {
	return a.withSetting(ctx, "animationCoolOffTimeout", 2, 0, work)
}

// inApp runs work with the agent's queries aimed at an app other than the one
// that it would choose. If that app is not on the screen, the agent chooses as usual.
func (a *agent) inApp(ctx context.Context, app string, work func() error) error {
	return a.withSetting(ctx, "defaultActiveApplication", app, "auto", work)
}
