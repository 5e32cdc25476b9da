package android

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
)

const installAdb = "Install Android's platform tools (`apt install adb`, `brew install android-platform-tools` or Android Studio), or set ANDROID_HOME."

// Doctor checks adb, each device and the helper; or else the Appium server.
func (p *Provider) Doctor(ctx context.Context) []device.Check {
	if p.options.WebDriverURL != "" {
		return []device.Check{p.checkAppium(ctx)}
	}
	return append(p.checkAdb(ctx), Helper.Check())
}

func (p *Provider) checkAdb(ctx context.Context) []device.Check {
	client, entries, err := p.attached(ctx)
	if errors.Is(err, adb.ErrNoProgram) {
		return []device.Check{{Name: "adb", Detail: err.Error(), Fix: installAdb}}
	}
	if err != nil {
		return []device.Check{{Name: "adb", Detail: err.Error(),
			Fix: "See what `adb devices` says, and check ADB_SERVER_SOCKET, ANDROID_ADB_SERVER_ADDRESS and ANDROID_ADB_SERVER_PORT."}}
	}
	checks := []device.Check{{Name: "adb", OK: true, Detail: "server at " + client.Address()}}
	if len(entries) == 0 {
		return append(checks, device.Check{Name: "Android device", Detail: "none is attached",
			Fix: "Start an emulator, or plug in a phone with USB debugging turned on."})
	}
	for _, entry := range entries {
		checks = append(checks, p.checkDevice(ctx, client, entry))
	}
	return checks
}

func (p *Provider) checkDevice(ctx context.Context, client *adb.Client, entry adb.Entry) device.Check {
	check := device.Check{Name: "Android device " + entry.Serial}
	check.Detail, check.Fix = trouble(entry)
	if check.Detail != "" {
		check.Fix = "To use it, " + check.Fix + "."
		return check
	}
	s := newShell(client, entry.Serial)
	level, err := s.apiLevel(ctx)
	if err != nil {
		check.Detail, check.Fix = err.Error(), "Use a device that has finished starting and runs Android 8 or later."
		return check
	}
	if _, err := s.checkExposure(ctx, p.options.ExposeHelper); err != nil {
		check.Detail, check.Fix = strings.TrimSuffix(err.Error(), "; "+waysOn), "To use it, "+waysOn+"."
		return check
	}
	check.OK, check.Detail = true, fmt.Sprintf("%s, API level %d", describe(entry).Name, level)
	return check
}
