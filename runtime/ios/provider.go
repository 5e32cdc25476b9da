// Package ios drives iPhones and iOS simulators through WebDriverAgent.
//
// The agent captures the screen and touches it. A host does the rest, such as
// installing apps: simctl for a simulator, go-ios for a phone, or an Appium
// server, which then also stands between us and the agent.
package ios

import (
	"context"
	"errors"
	"fmt"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/webdriver"
)

// Helper is the pinned source of WebDriverAgent.
var Helper = helper.Package{
	Name:      "appium-webdriveragent",
	Version:   "16.12.7",
	Integrity: "sha512-dmnH00b2Xe8Ssjwcpo603tFgM3UWtj2LOIH29S0jzDTKx1XkjkWEdH6my/TCsoMkLsF73V8VqmGi4kxZYT8ePA==",
}

// Options say where the agent comes from. With neither address, the provider
// offers the booted simulators and the attached phones.
type Options struct {
	WDAURL       string         // an agent that is already running
	WebDriverURL string         // an Appium server or a device cloud
	Capabilities map[string]any // for WebDriverURL
	// ExposeHelper accepts an agent that the network can reach, or may.
	ExposeHelper bool
}

// Provider is a device.Provider.
type Provider struct{ options Options }

// New starts nothing.
func New(options Options) *Provider { return &Provider{options} }

// candidate is a listed device, with the way to connect to it.
type candidate struct {
	device.Info
	shared  bool // each Open gets a device of its own
	connect func(context.Context, *iphone) error
}

func (p *Provider) candidates(ctx context.Context) ([]candidate, error) {
	if p.options.WebDriverURL == "" && p.options.WDAURL == "" {
		// Tools that are absent or broken list nothing; Doctor says why.
		simulators, _ := listSimulators(ctx)
		phones, _ := listPhones(ctx)
		return append(simulators, phones...), ctx.Err()
	}
	server, err := p.server()
	if err != nil {
		return nil, err
	}
	if p.options.WebDriverURL != "" {
		return []candidate{appiumCandidate(server, p.options.Capabilities)}, nil
	}
	return []candidate{runningAgentCandidate(server)}, nil
}

func (p *Provider) server() (*webdriver.Client, error) {
	if p.options.WebDriverURL != "" && p.options.WDAURL != "" {
		return nil, errors.New("give --wda-url or --webdriver-url, not both")
	}
	return webdriver.New(p.options.WebDriverURL+p.options.WDAURL, webdriver.Options{})
}

// List implements device.Provider.
func (p *Provider) List(ctx context.Context) ([]device.Info, error) {
	candidates, err := p.candidates(ctx)
	var list []device.Info
	for _, c := range candidates {
		list = append(list, c.Info)
	}
	return list, err
}

// Open implements device.Provider.
func (p *Provider) Open(ctx context.Context, id string) (device.Device, error) {
	candidates, err := p.candidates(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range candidates {
		if c.ID == id {
			return c.open(ctx, p.options.ExposeHelper)
		}
	}
	return nil, fmt.Errorf("%s is neither a booted simulator nor an attached iPhone", id)
}

func (c candidate) open(ctx context.Context, exposed bool) (device.Device, error) {
	if c.Problem != "" {
		return nil, fmt.Errorf("cannot use %s: %s", c.ID, c.Problem)
	}
	d := newIPhone(c.Info)
	d.exposed = exposed
	if err := c.start(ctx, d); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (c candidate) start(ctx context.Context, d *iphone) error {
	journal := "" // a shared candidate is another device each time
	if !c.shared {
		release, err := helper.Lock(c.ID)
		if err != nil {
			return err
		}
		d.undo.Defer(release)
		journal, err = helper.Journal(c.ID)
		if err != nil {
			return err
		}
	}
	if err := c.connect(ctx, d); err != nil {
		return err
	}
	return d.undo.Resume(ctx, journal, d.putBack)
}
