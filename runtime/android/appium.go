package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/undo"
	"maestro-tools/runtime/webdriver"
)

const (
	// sessionTimeout is long because a cloud may queue a session, then install the app.
	sessionTimeout = 10 * time.Minute
	// maxUnread limits the log that waits for a call of Log.
	maxUnread = 4 << 20
)

// appiumDefaults are asked for unless the user's capabilities name them.
var appiumDefaults = object{
	"platformName":             "Android",
	"appium:automationName":    "UiAutomator2",
	"appium:newCommandTimeout": 900, // a flow may sit at a breakpoint, or in a script
}

// helperLine matches the log lines that repeat our requests, and so every key that we type.
var helperLine = regexp.MustCompile(`^(\S+ +){4}[A-Z] (appium|adbd) *:|\b[A-Z]/(appium|adbd) *\(`)

// remote is a device behind an Appium server.
type remote struct {
	*automator
	info    device.Info
	changes undo.List
	closed  bool
	watched string // the app that we started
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
	began := time.Now()
	client, info, err := p.appium()
	if err != nil {
		return nil, err
	}
	session, err := client.Within(sessionTimeout).NewSession(ctx, withDefaults(p.options.Capabilities))
	if err != nil {
		return nil, fmt.Errorf("no Android session at %s: %w", client.Address(), err)
	}
	session = session.Within(commandTimeout)
	r := &remote{automator: &automator{session: session}}
	r.routes, r.explain = appiumRoutes{session}, r.diagnose
	if err := r.configure(ctx); err != nil {
		r.Close()
		return nil, fmt.Errorf("the session at %s does not work as UiAutomator2's does: %w", client.Address(), err)
	}
	var status struct{ Build struct{ Version string } }
	_ = client.Within(probeTimeout).Get(ctx, "/status", &status) // a cloud need not tell
	info.Name = cmp.Or(session.Capability("deviceModel"), session.Capability("deviceName"), info.Name)
	info.Helper, info.HelperVersion, info.Startup = "appium", status.Build.Version, time.Since(began)
	r.info = info
	return r, nil
}

func withDefaults(capabilities object) object {
	all := object{}
	grouped, _ := capabilities["appium:options"].(object)
	for name, value := range appiumDefaults {
		if bare := strings.TrimPrefix(name, "appium:"); grouped[bare] == nil && capabilities[bare] == nil {
			all[name] = value
		}
	}
	maps.Copy(all, capabilities)
	return all
}

func (r *remote) Info() device.Info { return r.info }

func (r *remote) Close() error {
	if r.closed {
		return nil
	}
	r.closed = true
	err := r.changes.Run()
	// The session may be paid for by the minute, so it ends however the restoring went.
	if endErr := r.session.Within(undo.Timeout).Close(context.Background()); !webdriver.Is(endErr, webdriver.InvalidSession) {
		return cmp.Or(err, endErr)
	}
	return err
}

// diagnose tells a lost session from a call that failed. It never repeats the call.
func (r *remote) diagnose(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	// This goes through the server and the helper to the device.
	if r.session.Within(2*probeTimeout).Get(ctx, "/window/rect", nil) != nil {
		return cmp.Or(ctx.Err(), device.Lost("lost the Android session at %s: %w", r.session.Address(), err))
	}
	if _, silent := errors.AsType[*webdriver.NoReplyError](err); silent {
		return webdriver.NotRepeated(err)
	}
	return err
}

// refusal is diagnose for a command that a healthy device may turn down.
func (r *remote) refusal(ctx context.Context, what string, err error) error {
	err = r.diagnose(ctx, err)
	if _, answered := errors.AsType[*webdriver.Error](err); answered && !isLoss(err) {
		return device.Refused("Appium refused %s: %v", what, err)
	}
	return err
}

// mobile runs one of Appium's `mobile:` commands.
func (r *remote) mobile(ctx context.Context, name string, argument object, value any) error {
	return r.refusal(ctx, name, r.session.Execute(ctx, "mobile: "+name, argument, value))
}

func (r *remote) Capture(ctx context.Context, _ device.Want) (*device.Screen, error) {
	source, err := r.source(ctx)
	if err != nil {
		return nil, err
	}
	if app := r.watched; app != "" && !source.packages[app] {
		log, err := r.fetchLog(ctx)
		if err != nil {
			return nil, err
		}
		if latest := findCrash(log, app); latest.line != "" {
			r.watched = ""
			return nil, latest.failure(app)
		}
	}
	return source.screen, nil
}

// watch reads the log up to now, so that only a later crash counts.
func (r *remote) watch(ctx context.Context, app string) error {
	r.watched = app
	_, err := r.fetchLog(ctx)
	return err
}

// fetchLog returns what is new in the log, which the server gives only once, and keeps it for Log.
func (r *remote) fetchLog(ctx context.Context) (string, error) {
	var entries []struct{ Message string }
	err := r.refusal(ctx, "the log", r.session.Post(ctx, "/se/log", object{"type": "logcat"}, &entries))
	if isRefusal(err) {
		return "", nil // not every server collects it
	}
	var log strings.Builder
	for _, entry := range entries {
		if !helperLine.MatchString(entry.Message) {
			log.WriteString(entry.Message + "\n")
		}
	}
	r.unread += log.String()
	r.unread = r.unread[max(len(r.unread)-maxUnread, 0):]
	return log.String(), err
}

func (r *remote) Log(ctx context.Context) (string, error) {
	_, err := r.fetchLog(ctx)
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
