package android

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	// shellUser is the user id that adb's commands run as.
	shellUser    = "2000"
	mockLocation = "android:mock_location"
)

var (
	locationProviders = []string{"gps", "network", "fused"}
	rotations         = map[device.Orientation]int{device.Portrait: 0, device.LandscapeLeft: 1, device.UpsideDown: 2, device.LandscapeRight: 3}
	operationMode     = regexp.MustCompile(`MOCK_LOCATION: (\w+)`)
)

func (p *phone) SetLocation(ctx context.Context, latitude, longitude float64) error {
	lat, lon := strconv.FormatFloat(latitude, 'f', -1, 64), strconv.FormatFloat(longitude, 'f', -1, 64)
	if p.level < 31 {
		if !strings.HasPrefix(p.serial, "emulator-") {
			return device.Refused("setting the location needs an emulator, or Android 12 or later; this device has API level %d", p.level)
		}
		return p.within(ctx, commandTimeout, "setting the emulator's location", func(ctx context.Context) error {
			return p.adb.Console(ctx, "geo", "fix", lon, lat)
		})
	}
	if err := p.allowMockLocation(ctx); err != nil {
		return err
	}
	for _, provider := range locationProviders {
		command := func(ctx context.Context, verb string, rest ...string) error {
			return p.do(ctx, append([]string{"cmd", "location", "providers", verb, provider}, rest...)...)
		}
		if what := "the " + provider + " location provider"; !p.changes.Has(what) {
			if err := command(ctx, "add-test-provider"); err != nil {
				return err
			}
			p.changes.Add(what, func(ctx context.Context) error { return command(ctx, "remove-test-provider") })
			if err := command(ctx, "set-test-provider-enabled", "true"); err != nil {
				return err
			}
		}
		if err := command(ctx, "set-test-provider-location", "--location", lat+","+lon, "--accuracy", "1"); err != nil {
			return err
		}
	}
	return nil
}

func (p *phone) allowMockLocation(ctx context.Context) error {
	const what = "the right to mock locations"
	if p.changes.Has(what) {
		return nil
	}
	output, err := p.read(ctx, "appops", "get", shellUser, mockLocation)
	if err != nil {
		return err
	}
	before := "deny"
	if match := operationMode.FindStringSubmatch(output); match != nil {
		before = match[1]
	}
	if err := p.do(ctx, "appops", "set", shellUser, mockLocation, "allow"); err != nil {
		return err
	}
	p.changes.Add(what, func(ctx context.Context) error { return p.do(ctx, "appops", "set", shellUser, mockLocation, before) })
	return nil
}

func (p *phone) SetOrientation(ctx context.Context, orientation device.Orientation) error {
	rotation, ok := rotations[orientation]
	if !ok {
		return device.Refused("Android has no orientation %q", orientation)
	}
	if err := p.putSetting(ctx, "accelerometer_rotation", "0"); err != nil {
		return err
	}
	if err := p.putSetting(ctx, "user_rotation", strconv.Itoa(rotation)); err != nil {
		return err
	}
	turned, err := poll(ctx, patience, func() (bool, error) {
		source, err := p.source(ctx)
		return err == nil && source.display.rotation == strconv.Itoa(rotation), err
	})
	if err == nil && !turned {
		return device.NoEffect("the device is set to turn, but the app in front keeps its own orientation")
	}
	return err
}

// putSetting changes a system setting until the device is closed.
func (p *phone) putSetting(ctx context.Context, name, value string) error {
	if what := "the setting " + name; !p.changes.Has(what) {
		before, err := p.read(ctx, "settings", "get", "system", name)
		if err != nil {
			return err
		}
		p.changes.Add(what, func(ctx context.Context) error {
			if before == "null" {
				return p.do(ctx, "settings", "delete", "system", name)
			}
			return p.do(ctx, "settings", "put", "system", name, before)
		})
	}
	return p.do(ctx, "settings", "put", "system", name, value)
}

func (p *phone) AirplaneMode(ctx context.Context) (bool, error) {
	value, err := p.read(ctx, "settings", "get", "global", "airplane_mode_on")
	if err == nil && value != "0" && value != "1" && value != "null" {
		err = fmt.Errorf("the airplane mode %q is not understood", gist(value))
	}
	return value == "1", err
}

func (p *phone) SetAirplaneMode(ctx context.Context, on bool) error {
	before, err := p.AirplaneMode(ctx)
	switch {
	case err != nil || before == on:
		return err
	case p.level < 28:
		return device.Refused("airplane mode can be switched from Android 9 on; this device has API level %d", p.level)
	case on && strings.Contains(p.serial, "._adb-tls-connect."):
		return device.Refused("airplane mode would cut off this device, which is attached over Wi-Fi; use a cable")
	}
	set := func(ctx context.Context, on bool) error {
		return p.do(ctx, "cmd", "connectivity", "airplane-mode", map[bool]string{true: "enable", false: "disable"}[on])
	}
	if err = set(ctx, on); !isRefusal(err) {
		p.changes.Add("airplane mode", func(ctx context.Context) error { return set(ctx, before) })
	}
	return err
}
