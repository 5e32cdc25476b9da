package android

import (
	"context"
	"strings"

	"maestro-tools/runtime/device"
)

// nightMode is Android's setting for the theme: "yes", "no", or the name of a schedule, such as "auto".
type nightMode struct {
	get func(context.Context) (string, error)
	set func(ctx context.Context, mode string) error
	// keep notes the mode to go back to.
	keep func(mode string)
}

func (n nightMode) isDark(ctx context.Context) (bool, error) {
	mode, err := n.get(ctx)
	if err == nil && mode != "yes" && mode != "no" {
		err = device.Refused("the theme follows a schedule (%q), so it is not known; use `setDarkMode` first", gist(mode))
	}
	return mode == "yes", err
}

func (n nightMode) setDark(ctx context.Context, on bool) error {
	before, err := n.get(ctx)
	if err != nil {
		return err
	}
	n.keep(before)
	return n.set(ctx, map[bool]string{true: "yes", false: "no"}[on])
}

func (p *phone) nightMode() nightMode {
	get := func(ctx context.Context) (string, error) {
		if p.level < 29 {
			return "", device.Refused("the dark theme came with Android 10; this device has API level %d", p.level)
		}
		answer, err := p.read(ctx, "cmd", "uimode", "night")
		return strings.TrimPrefix(answer, "Night mode: "), err
	}
	set := func(ctx context.Context, mode string) error { return p.do(ctx, "cmd", "uimode", "night", mode) }
	keep := func(mode string) { p.changes.Remember("the theme", "cmd", "uimode", "night", mode) }
	return nightMode{get, set, keep}
}

func (r *remote) nightMode() nightMode {
	get := func(ctx context.Context) (mode string, err error) {
		err = r.mobile(ctx, "getUiMode", object{"mode": "night"}, &mode)
		return mode, err
	}
	set := func(ctx context.Context, mode string) error {
		return r.mobile(ctx, "setUiMode", object{"mode": "night", "value": mode}, nil)
	}
	keep := func(mode string) {
		r.changes.Add("the theme", func(ctx context.Context) error { return set(ctx, mode) })
	}
	return nightMode{get, set, keep}
}

func (p *phone) DarkMode(ctx context.Context) (bool, error) { return p.nightMode().isDark(ctx) }
func (p *phone) SetDarkMode(ctx context.Context, on bool) error {
	return p.nightMode().setDark(ctx, on)
}
func (r *remote) DarkMode(ctx context.Context) (bool, error) { return r.nightMode().isDark(ctx) }
func (r *remote) SetDarkMode(ctx context.Context, on bool) error {
	return r.nightMode().setDark(ctx, on)
}
