package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/devices"
	"maestro-tools/runtime/device"
)

const browser = "chromium"

type deviceArguments struct {
	DeviceID string `json:"device_id" jsonschema:"an id from list_devices; the browser's is chromium"`
}

func (s *server) listDevices(ctx context.Context, _ struct{}) (sdk.Content, error) {
	_, table, err := s.list(ctx)
	return text(table), err
}

func (s *server) list(ctx context.Context) (all []device.Info, table string, err error) {
	secrets := secret.NewSet()
	providers, err := devices.New(s.Drivers, s.Devices, 0, secrets)
	if err != nil {
		return nil, "", err
	}
	defer providers.Close()
	all, fault := providers.List(ctx, devices.Platforms...)
	table = "device_id | platform | name | state\n"
	for _, d := range all {
		table += fmt.Sprintf("%s | %s | %s | %s\n", d.ID, d.Platform, d.Name, cmp.Or(d.Problem, "ready"))
	}
	if fault != nil {
		table += "warning: " + fault.Error()
	}
	return all, secrets.Mask(table), nil
}

// take waits for the turn, so that no call sees the screen of another's run, and sets s.device.
func (s *server) take(ctx context.Context, id string) (release func(), err error) {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release = func() { <-s.turn }
	if err := s.choose(ctx, id); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// choose refuses an unknown id. The runner would close the open device for it, and run a web flow regardless.
func (s *server) choose(ctx context.Context, id string) error {
	switch id {
	case "":
		return fmt.Errorf("give a `device_id` from list_devices, such as `%s`", browser)
	case browser:
		s.device = device.Info{ID: browser, Platform: device.Web}
		return nil
	case s.device.ID:
		return nil
	}
	all, table, err := s.list(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(d device.Info) bool { return strings.EqualFold(d.ID, id) })
	if i < 0 {
		return fmt.Errorf("no device has the `device_id` `%s`; these are attached:\n%s", id, table)
	}
	s.device = all[i]
	return nil
}

// isWeb is for a caller that has the turn.
func (s *server) isWeb() bool { return s.device.Platform == device.Web }
