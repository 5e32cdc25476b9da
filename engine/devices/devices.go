// Package devices turns the user's choice of devices into lanes for a suite.
package devices

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// Drivers makes a provider for each platform. The program supplies it, so that the engine imports no driver.
type Drivers func(choice session.Devices, capabilities map[string]any) map[device.Platform]device.Provider

// Platforms lists the platforms in the order that they are shown in.
var Platforms = []device.Platform{device.Android, device.IOS, device.Web}

// browserID is the only device of the web platform.
const browserID = "chromium"

// Providers holds the drivers for one choice.
type Providers struct {
	session.Devices
	// Platform is the one chosen, or else the one that the rest of the choice implies. It may be empty.
	Platform device.Platform
	// Count is how many flows may run at once; zero means one on each device named, or one.
	Count int
	// Secrets has the credentials in the choice.
	Secrets *secret.Set

	of map[device.Platform]device.Provider
}

// Validate gives errors of usage.
func Validate(c session.Devices) error {
	switch {
	case c.Platform != "" && !slices.Contains(Platforms, device.Platform(c.Platform)):
		return fmt.Errorf("`--platform` takes android, ios or web, not `%s`", c.Platform)
	case c.Capabilities != "" && c.WebDriverURL == "":
		return errors.New("`--capabilities` needs `--webdriver-url`")
	}
	return nil
}

// New starts nothing.
func New(drivers Drivers, c session.Devices, count int, secrets *secret.Set) (*Providers, error) {
	capabilities, err := readCapabilities(c.Capabilities)
	if err != nil {
		return nil, err
	}
	p := &Providers{Devices: c, Platform: device.Platform(c.Platform), Count: count, Secrets: secrets, of: drivers(c, capabilities)}
	secrets.AddCredentials(c.WebDriverURL, capabilities)
	secrets.AddCredentials(c.WDAURL, nil)
	named, _ := capabilities["platformName"].(string)
	switch named := device.Platform(strings.ToLower(named)); {
	case c.Platform != "":
	case c.WDAURL != "":
		p.Platform = device.IOS
	case c.IDs == browserID:
		p.Platform = device.Web
	case named == device.Android || named == device.IOS:
		p.Platform = named
	}
	return p, nil
}

func readCapabilities(file string) (capabilities map[string]any, err error) {
	if file == "" {
		return nil, nil
	}
	content, err := os.ReadFile(file)
	if err == nil {
		content, err = unicode.UTF8BOM.NewDecoder().Bytes(content)
	}
	if err != nil {
		return nil, fmt.Errorf("the capabilities cannot be read: %w", err)
	}
	if err := json.Unmarshal(content, &capabilities); err != nil {
		place := file
		if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
			place = fmt.Sprintf("%s:%d", file, 1+strings.Count(string(content[:fault.Offset]), "\n"))
		}
		return nil, fmt.Errorf("%s: the capabilities must be one JSON object: %w", place, err)
	}
	return capabilities, nil
}

// Of returns a platform's driver.
func (p *Providers) Of(platform device.Platform) device.Provider { return p.of[platform] }

// Close ends the browser, once its lanes are closed.
func (p *Providers) Close() error {
	if browser, ok := p.of[device.Web].(io.Closer); ok {
		return browser.Close()
	}
	return nil
}

// List asks the chosen platform, or else all of those given, at once. One that
// cannot answer does not hide the others' devices.
func (p *Providers) List(ctx context.Context, platforms ...device.Platform) (all []device.Info, err error) {
	if p.Platform != "" {
		platforms = []device.Platform{p.Platform}
	}
	lists, faults := make([][]device.Info, len(platforms)), make([]error, len(platforms))
	var asking sync.WaitGroup
	for i, platform := range platforms {
		asking.Go(func() { lists[i], faults[i] = p.of[platform].List(ctx) })
	}
	asking.Wait()
	for _, list := range lists {
		all = append(all, list...)
	}
	return all, errors.Join(faults...)
}

func describe(list []device.Info) string {
	var lines strings.Builder
	for _, d := range list {
		fmt.Fprintf(&lines, "\n  %s  %s, %s", d.ID, cmp.Or(d.Name, "unnamed"), d.Platform)
		if d.Problem != "" {
			fmt.Fprintf(&lines, ": %s", d.Problem)
		}
	}
	return lines.String()
}
