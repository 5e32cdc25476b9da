// Package android drives Android phones and emulators, through adb or through
// an Appium server. Either way Appium's UiAutomator2 server, on the device,
// reads the screen and injects input.
package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
)

// Options say how devices are reached.
type Options struct {
	// WebDriverURL is an Appium server or device cloud to use in place of adb.
	WebDriverURL string
	// Capabilities are asked of that server.
	Capabilities map[string]any
	// AdbHost and AdbPort name the adb server, where they are set, in place of the environment.
	AdbHost string
	AdbPort int
	// ExposeHelper allows a phone that is on a network, from which anyone can then reach the helper.
	ExposeHelper bool
}

// Provider finds and opens Android devices.
type Provider struct{ options Options }

// New returns a provider. It touches nothing until it is used.
func New(options Options) *Provider { return &Provider{options} }

// List returns the adb server's devices, and starts that server if need be.
// An Appium server counts as one device, which can be opened many times.
func (p *Provider) List(ctx context.Context) ([]device.Info, error) {
	if p.options.WebDriverURL != "" {
		return p.listAppium()
	}
	_, entries, err := p.attached(ctx)
	if errors.Is(err, adb.ErrNoProgram) {
		return nil, nil
	}
	var infos []device.Info
	for _, entry := range entries {
		infos = append(infos, describe(entry))
	}
	return infos, err
}

// Open starts the helper on a device, or a session on the Appium server.
func (p *Provider) Open(ctx context.Context, id string) (device.Device, error) {
	if p.options.WebDriverURL != "" {
		return p.openAppium(ctx)
	}
	client, entries, err := p.attached(ctx)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Serial == id {
			return openPhone(ctx, client, describe(entry), p.options.ExposeHelper)
		}
	}
	return nil, fmt.Errorf("no Android device %s is attached; `maestro-run devices` lists those that are", id)
}

func (p *Provider) attached(ctx context.Context) (*adb.Client, []adb.Entry, error) {
	client, err := adb.FromEnvironment()
	if err != nil {
		return nil, nil, err
	}
	client = client.At(p.options.AdbHost, p.options.AdbPort)
	if err := client.EnsureServer(ctx); err != nil {
		if p.options.AdbPort != 0 && !errors.Is(err, adb.ErrNoProgram) {
			err = fmt.Errorf("%w; if `--port` is a device's own, run `adb connect %s` and pass that as `--device`", err, client.Address())
		}
		return nil, nil, err
	}
	entries, err := client.Devices(ctx)
	return client, entries, err
}

func describe(entry adb.Entry) device.Info {
	info := device.Info{ID: entry.Serial, Name: cmp.Or(entry.Model, entry.Serial), Platform: device.Android}
	if state, fix := trouble(entry); state != "" {
		info.Problem = state + ": " + fix
	}
	return info
}

// trouble says what keeps a listed device from working, if anything, and what to do.
func trouble(entry adb.Entry) (state, fix string) {
	switch entry.State {
	case adb.Ready:
		return "", ""
	case adb.Unauthorized:
		return "unauthorised", "unlock the device and accept its USB debugging prompt"
	case adb.NoPermissions:
		return "closed to this user", "add a udev rule for the device and join the plugdev group"
	case adb.Offline:
		return "offline", "reconnect the device, or wait until it has started"
	}
	if strings.HasSuffix(entry.State, "ing") {
		return "still " + entry.State, "try again in a moment"
	}
	return "in " + entry.State + " mode", "start Android on the device"
}
