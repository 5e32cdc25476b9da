package android

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"maestro-tools/runtime/device"
)

var rotations = map[device.Orientation]int{device.Portrait: 0, device.LandscapeLeft: 1, device.UpsideDown: 2, device.LandscapeRight: 3}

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
	turned, err := poll(ctx, limits.effect, func() (bool, error) {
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
		if before == "null" {
			p.changes.Remember(what, "settings", "delete", "system", name)
		} else {
			p.changes.Remember(what, "settings", "put", "system", name, before)
		}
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
	command := func(on bool) []string {
		return []string{"cmd", "connectivity", "airplane-mode", map[bool]string{true: "enable", false: "disable"}[on]}
	}
	err = p.do(ctx, command(on)...)
	if !answered(err) {
		p.changes.Remember("airplane mode", command(before)...)
	}
	return err
}
