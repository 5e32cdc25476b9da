package android

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/undo"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/webdriver"
)

// phone is a phone or emulator that is reached through adb.
type phone struct {
	*automator
	shell
	info    device.Info
	level   int // of the API
	helper  *server
	changes undo.List
	release func()
	watched watch
	logged  logMark
	removal removal
	pages   pages
	// stopFixes and stopGuard end what runs in the background.
	stopFixes, stopGuard func()
}

func openPhone(ctx context.Context, client *adb.Client, info device.Info, expose bool) (device.Device, error) {
	if info.Problem != "" {
		return nil, fmt.Errorf("device %s is %s", info.ID, info.Problem)
	}
	release, err := helper.Lock(info.ID)
	if err != nil {
		return nil, err
	}
	p := &phone{shell: newShell(client, info.ID), info: info, release: release, stopFixes: func() {}, stopGuard: func() {}}
	p.pages = pages{shell: p.shell, open: map[target]*devtools.Conn{}}
	if err := p.start(ctx, expose); err != nil {
		p.Close()
		return nil, err
	}
	p.info.Helper, p.info.HelperVersion = Helper.Name, Helper.Version
	return p, nil
}

func (p *phone) start(ctx context.Context, expose bool) (err error) {
	p.level, err = p.apiLevel(ctx)
	if err != nil {
		return err
	}
	// Putting airplane mode back may put the phone on a network, so this comes first.
	journal, err := helper.Journal(p.serial)
	if err != nil {
		return err
	}
	if err := p.changes.Resume(ctx, journal, func(ctx context.Context, command []string) error { return p.do(ctx, command...) }); err != nil {
		return err
	}
	guarded, err := p.checkExposure(ctx, expose)
	if err != nil {
		return err
	}
	if err := installHelper(ctx, p.shell); err != nil {
		return fmt.Errorf("cannot install the UiAutomator2 helper on device %s: %w", p.serial, err)
	}
	p.logged.since, err = p.clock(ctx)
	if err != nil {
		return err
	}
	p.helper, err = startHelper(ctx, p.shell, p.level)
	if err != nil {
		return err
	}
	session, err := p.helper.connect(ctx)
	if err != nil {
		return err
	}
	if guarded {
		p.stopGuard = device.Repeat(limits.repeat, p.helper.stopIfExposed)
	}
	// The helper keeps to a timetable within a request, so after the app has
	// stalled it would send the keys that are due with no pause between them.
	p.automator = &automator{session: session, routes: helperRoutes{session}, explain: p.helper.explain, typedAtOnce: 1}
	return p.configure(ctx, helperSettings)
}

func (p *phone) Info() device.Info { return p.info }

func (p *phone) Close() error {
	if p.release == nil {
		return nil
	}
	defer p.release()
	p.release = nil
	p.stopFixes()
	p.stopGuard()
	p.pages.close()
	var stopErr error
	if p.helper != nil {
		stopErr = p.helper.stop()
	}
	return cmp.Or(p.changes.Run(), stopErr)
}

func (p *phone) Capture(ctx context.Context, want device.Want) (*device.Screen, error) {
	source, err := p.source(ctx)
	if err != nil {
		return nil, err
	}
	// Only an app with no window can have crashed, so a capture of the app costs nothing more.
	if !source.shows(p.watched.app) {
		if err := p.newCrash(ctx); err != nil {
			return nil, err
		}
	}
	if want.WebViews {
		if err := p.readWebViews(ctx, source, want.CSS); err != nil {
			return nil, err
		}
	}
	return source.screen, nil
}

func (p *phone) HideKeyboard(ctx context.Context) error {
	dump, err := p.read(ctx, "dumpsys", "input_method")
	// With no keyboard to hide, Back would leave the screen.
	if err != nil || !strings.Contains(dump, "mInputShown=true") {
		return err
	}
	return p.Back(ctx)
}

// helperRoutes are the UiAutomator2 server's own names for its extensions.
type helperRoutes struct{ session *webdriver.Session }

func (r helperRoutes) pressKey(ctx context.Context, code int) error {
	return r.session.Post(ctx, "/appium/device/press_keycode", object{"keycode": code}, nil)
}

func (r helperRoutes) setClipboard(ctx context.Context, clip object) error {
	return r.session.Post(ctx, "/appium/device/set_clipboard", clip, nil)
}

func (r helperRoutes) deviceInfo(ctx context.Context, info any) error {
	return r.session.Get(ctx, "/appium/device/info", info)
}

func (r helperRoutes) windowSize(ctx context.Context, size any) error {
	return r.session.Get(ctx, "/window/current/size", size)
}
