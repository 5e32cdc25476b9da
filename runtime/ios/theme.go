package ios

import (
	"context"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

var appearances = map[bool]string{true: "dark", false: "light"}

func (d *iphone) DarkMode(ctx context.Context) (bool, error) {
	name, err := d.host.appearance(ctx)
	if err == nil && name != "dark" && name != "light" {
		err = device.Refused("the device gives its theme as %q, not as dark or light", name)
	}
	return name == "dark", err
}

func (d *iphone) SetDarkMode(ctx context.Context, on bool) error {
	if !d.undo.Has(themeSetting) {
		before, err := d.host.appearance(ctx)
		if err != nil {
			return err
		}
		// No other appearance can be set, so one that is not known goes back to the default.
		d.undo.Remember(themeSetting, themeSetting, appearances[before == "dark"])
	}
	return d.host.setAppearance(ctx, appearances[on])
}

func (s *simctl) appearance(ctx context.Context) (string, error) {
	output, err := s.output(ctx, toolTimeout, "ui", "appearance")
	return strings.TrimSpace(output), toolFailure(err, "read the theme", nil)
}

func (s *simctl) setAppearance(ctx context.Context, name string) error {
	return s.do(ctx, "set the theme", "ui", "appearance", name)
}

func (h agentHost) appearance(ctx context.Context) (string, error) {
	var reply struct{ Style, UserInterfaceStyle string }
	if h.agent.appium {
		err := h.agent.send(ctx, command{script: "mobile: getAppearance"}, nil, &reply)
		return reply.Style, err
	}
	err := h.agent.get(ctx, "/wda/device/info", &reply)
	return reply.UserInterfaceStyle, err
}

func (h agentHost) setAppearance(ctx context.Context, name string) error {
	if h.agent.appium {
		return h.agent.send(ctx, command{script: "mobile: setAppearance"}, fields{"style": name}, nil)
	}
	return h.agent.Do(ctx, func(*webdriver.Session) error {
		return h.agent.server.Post(ctx, "/wda/device/appearance", fields{"name": name}, nil)
	})
}
