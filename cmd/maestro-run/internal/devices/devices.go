// Package devices turns the user's choice of devices into lanes for a suite.
// It is the one place that knows the drivers.
package devices

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/ios"
	"maestro-tools/runtime/web"
)

// Choice is all that decides which devices a run gets. Equal choices can share them.
type Choice struct {
	Platform device.Platform
	IDs      string // with commas between
	// Count is how many flows may run at once; zero means one on each device named, or one.
	Count int
	App   string // a build to install first

	Browser       string
	Headless      bool
	Width, Height int

	WDAURL, WebDriverURL, Capabilities string
}

// Platforms lists the platforms in the order that they are shown in.
var Platforms = []device.Platform{device.Android, device.IOS, device.Web}

// browserID is the only device of the web platform.
const browserID = "chromium"

// Providers holds the drivers for one choice.
type Providers struct {
	Choice
	// Credentials must not be printed.
	Credentials []string

	of      map[device.Platform]device.Provider
	browser *web.Provider
}

// New starts nothing.
func New(c Choice) (*Providers, error) {
	capabilities, err := readCapabilities(c.Capabilities)
	if err != nil {
		return nil, err
	}
	named, _ := capabilities["platformName"].(string)
	switch named := device.Platform(strings.ToLower(named)); {
	case c.Platform != "":
	case c.WDAURL != "":
		c.Platform = device.IOS
	case c.IDs == browserID:
		c.Platform = device.Web
	case named == device.Android || named == device.IOS:
		c.Platform = named
	}
	browser := web.New(web.Options{
		Browser: c.Browser, Headless: c.Headless, Width: c.Width, Height: c.Height,
		WebDriverURL: c.WebDriverURL, Capabilities: capabilities,
	})
	return &Providers{c, slices.Concat(tokensIn(c.WebDriverURL), tokensIn(c.WDAURL), keysIn(capabilities)), map[device.Platform]device.Provider{
		device.Web:     browser,
		device.Android: android.New(android.Options{WebDriverURL: c.WebDriverURL, Capabilities: capabilities}),
		device.IOS:     ios.New(ios.Options{WDAURL: c.WDAURL, WebDriverURL: c.WebDriverURL, Capabilities: capabilities}),
	}, browser}, nil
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
func (p *Providers) Close() error { return p.browser.Close() }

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
