package android

import (
	"context"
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
	p.stopFixes()
	if err := p.mockProviders(ctx); err != nil {
		return err
	}
	fix := func(ctx context.Context) error {
		for _, provider := range locationProviders {
			if err := p.provider(ctx, "set-test-provider-location", provider, "--location", lat+","+lon, "--accuracy", "1"); err != nil {
				return err
			}
		}
		return nil
	}
	if err := fix(ctx); err != nil {
		return err
	}
	// An app that subscribes later waits for the next fix. If one is lost, another follows.
	p.stopFixes = device.Repeat(limits.repeat, func(ctx context.Context) { _ = fix(ctx) })
	return nil
}

func (p *phone) provider(ctx context.Context, words ...string) error {
	return p.do(ctx, append([]string{"cmd", "location", "providers"}, words...)...)
}

// mockProviders replaces the sources of locations until the device is closed.
func (p *phone) mockProviders(ctx context.Context) error {
	if err := p.allowMockLocation(ctx); err != nil {
		return err
	}
	for _, provider := range locationProviders {
		what := "the " + provider + " location provider"
		if p.changes.Has(what) {
			continue
		}
		if err := p.provider(ctx, "add-test-provider", provider); err != nil {
			return err
		}
		p.changes.Remember(what, "cmd", "location", "providers", "remove-test-provider", provider)
		if err := p.provider(ctx, "set-test-provider-enabled", provider, "true"); err != nil {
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
	p.changes.Remember(what, "appops", "set", shellUser, mockLocation, before)
	return nil
}
