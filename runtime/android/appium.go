package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/undo"
	"maestro-tools/runtime/webdriver"
)

// maxUnread limits the log that waits for a call of Log.
const maxUnread = 4 << 20

// helperLine matches the log lines that repeat our requests, and so every key that we type.
var helperLine = regexp.MustCompile(`^(\S+ +){4}[A-Z] (appium|adbd) *:|\b[A-Z]/(appium|adbd) *\(`)

// remote is a device behind an Appium server.
type remote struct {
	*automator
	server  *webdriver.Appium
	info    device.Info
	level   int // of the API
	removal removal
	changes undo.List
	closed  bool
	watched string // the app that we started
	crash   crash  // of that app, as far as the log has come
	unread  string // log
}

func (p *Provider) appium() (*webdriver.Client, device.Info, error) {
	client, err := webdriver.New(p.options.WebDriverURL, webdriver.Options{})
	if err != nil {
		return nil, device.Info{}, err
	}
	return client, device.Info{ID: "appium-android", Name: "Android at " + client.Address(), Platform: device.Android}, nil
}

func (p *Provider) listAppium() ([]device.Info, error) {
	_, info, err := p.appium()
	if err != nil {
		return nil, err
	}
	return []device.Info{info}, nil
}

func (p *Provider) checkAppium(ctx context.Context) device.Check {
	client, _, err := p.appium()
	if err == nil {
		err = client.Within(callTimeout).Get(ctx, "/status", nil)
	}
	if err != nil {
		return device.Check{Name: "Appium server", Detail: err.Error(), Fix: "Check --webdriver-url; some servers want /wd/hub at its end."}
	}
	return device.Check{Name: "Appium server", OK: true, Detail: client.Address()}
}

func (p *Provider) openAppium(ctx context.Context) (device.Device, error) {
	client, info, err := p.appium()
	if err != nil {
		return nil, err
	}
	server, err := client.StartAppium(ctx, webdriver.UiAutomator2, p.options.Capabilities)
	if err != nil {
		return nil, err
	}
	session := server.Session
	r := &remote{server: server, level: taskTimerLevel}
	if level, ok := session.Capabilities["deviceApiLevel"].(float64); ok {
		r.level = int(level)
	}
	// A request to a cloud takes too long to spend one on each key.
	r.automator = &automator{session: session, routes: appiumRoutes{session}, explain: server.Explain, typedAtOnce: keysPerCall}
	if err := r.configure(ctx, helperSettings); err != nil {
		r.Close()
		return nil, fmt.Errorf("the session at %s does not work as UiAutomator2's does: %w", client.Address(), err)
	}
	info.Name = cmp.Or(session.Capability("deviceModel"), session.Capability("deviceName"), info.Name)
	info.Helper, info.HelperVersion = "appium", server.Version
	r.info = info
	return r, nil
}

func (r *remote) Info() device.Info { return r.info }

func (r *remote) Close() error {
	if r.closed {
		return nil
	}
	r.closed = true
	err := r.changes.Run()
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	return cmp.Or(err, r.server.Close(ctx))
}

// mobile runs one of Appium's `mobile:` commands.
func (r *remote) mobile(ctx context.Context, name string, argument object, value any) error {
	return failed(name, r.server.Mobile(ctx, name, argument, value))
}

// failed names the command that a server reported an error for.
func failed(command string, err error) error {
	switch {
	case !answered(err):
		return err
	case webdriver.Is(err, "unknown method") || webdriver.Is(err, webdriver.UnknownCommand):
		return fmt.Errorf("the Appium server lacks %s; choose Appium 3 with version 8 of its UiAutomator2 driver: %w", command, err)
	}
	return fmt.Errorf("%s failed in Appium: %w", command, err)
}

func (r *remote) Capture(ctx context.Context, want device.Want) (*device.Screen, error) {
	source, err := r.source(ctx)
	if err != nil {
		return nil, err
	}
	if app := r.watched; app != "" && !source.shows(app) {
		// The server may have only the start of a report.
		_, err := poll(ctx, limits.window, func() (bool, error) {
			err := r.fetchLog(ctx)
			return !r.crash.lacksCause(), err
		})
		if err != nil {
			return nil, err
		}
		if r.crash.line != "" {
			r.watched = ""
			return nil, r.crash.failure(app)
		}
	}
	if want.WebViews && len(source.webViews) > 0 {
		unread(source.screen, errors.New("DevTools cannot be reached through Appium"))
	}
	return source.screen, nil
}

// watch reads the log up to now, so that only a later crash counts.
func (r *remote) watch(ctx context.Context, app string) error {
	err := r.fetchLog(ctx)
	r.watched, r.crash = app, crash{}
	return err
}

// fetchLog takes what is new in the log, which the server gives only once, and keeps it for Log.
func (r *remote) fetchLog(ctx context.Context) error {
	lines, err := r.server.Log(ctx)
	var log strings.Builder
	for _, line := range lines {
		if !helperLine.MatchString(line) {
			log.WriteString(line + "\n")
		}
	}
	r.unread += log.String()
	r.unread = r.unread[max(len(r.unread)-maxUnread, 0):]
	r.crash = r.crash.after(log.String(), r.watched)
	return err
}

func (r *remote) Log(ctx context.Context) (string, error) {
	err := r.fetchLog(ctx)
	log := r.unread
	r.unread = ""
	return log, err
}

// appiumRoutes are the Appium driver's names for the helper's extensions.
type appiumRoutes struct{ session *webdriver.Session }

func (r appiumRoutes) pressKey(ctx context.Context, code int) error {
	return r.session.Execute(ctx, "mobile: pressKey", object{"keycode": code}, nil)
}

func (r appiumRoutes) setClipboard(ctx context.Context, clip object) error {
	return r.session.Execute(ctx, "mobile: setClipboard", clip, nil)
}

func (r appiumRoutes) deviceInfo(ctx context.Context, info any) error {
	return r.session.Execute(ctx, "mobile: deviceInfo", nil, info)
}

func (r appiumRoutes) windowSize(ctx context.Context, size any) error {
	return r.session.Get(ctx, "/window/rect", size)
}
