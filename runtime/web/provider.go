// Package web drives Chrome, Chromium and Edge through the DevTools protocol.
//
// A Provider keeps one browser, and each device is a private context in it.
// Events from the browser keep a model of that context up to date: its tabs,
// their frames, and the work they have under way. In every frame the scripts
// of the agent folder read the tree and watch for change.
package web

import (
	"context"
	"fmt"
	"image"
	"os/exec"
	"strings"
	"sync"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/internal/chrome"
)

// Options say which browser to use, and how.
type Options struct {
	Browser       string // the program; empty to find one
	Headless      bool   // implied where there is no display
	Width, Height int    // of the viewport; 1024 by 768 if zero

	// WebDriverURL names a Selenium Grid, which then supplies a browser to each Open.
	WebDriverURL string
	Capabilities map[string]any
}

// deviceID is the name that Maestro gives its browser.
const deviceID = "chromium"

const (
	startLimit  = time.Minute
	quotedLines = 5 // of a browser that fails to start
)

// Provider is a device.Provider that is safe for concurrent use.
type Provider struct {
	options Options

	mu    sync.Mutex
	local *connection // started by the first Open
}

// New starts nothing.
func New(options Options) *Provider {
	if options.Width <= 0 || options.Height <= 0 {
		options.Width, options.Height = 1024, 768
	}
	if options.WebDriverURL == "" && !chrome.HasDisplay() {
		options.Headless = true
	}
	return &Provider{options: options}
}

// windowChrome is the height of a window's tabs and bars, and a little more.
const windowChrome = 150

func (o Options) flags() []string {
	return append(chrome.Flags(o.Headless), fmt.Sprintf("--window-size=%d,%d", o.Width, o.Height+windowChrome))
}

// List returns the one browser, with a Problem if it is missing.
func (p *Provider) List(context.Context) ([]device.Info, error) {
	info := device.Info{ID: deviceID, Name: "Chromium", Platform: device.Web}
	if p.options.WebDriverURL == "" {
		if _, err := chrome.Find(p.options.Browser); err != nil {
			info.Problem = fmt.Sprintf("%v; %s", err, chrome.HowToInstall())
		}
	}
	return []device.Info{info}, nil
}

// Doctor looks for a browser and for ffmpeg.
func (p *Provider) Doctor(context.Context) []device.Check {
	found := device.Check{Name: "browser", OK: true}
	path, err := chrome.Find(p.options.Browser)
	found.Detail = path
	if err != nil {
		found.OK, found.Detail, found.Fix = false, err.Error(), chrome.HowToInstall()
	}
	encoder := device.Check{Name: "ffmpeg", OK: true}
	encoder.Detail, err = exec.LookPath("ffmpeg")
	if err != nil {
		encoder.Detail = "not found; only startRecording needs it"
	}
	return []device.Check{found, encoder}
}

// Open returns a browser that shares no cookie, storage or tab with any other.
func (p *Provider) Open(ctx context.Context, _ string) (device.Device, error) {
	connect := p.connectLocal
	if p.options.WebDriverURL != "" {
		connect = p.connectGrid
	}
	c, release, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	b := newBrowser(c, image.Pt(p.options.Width, p.options.Height), release)
	if err := b.open(ctx); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// connectLocal starts the shared browser, unless it runs already.
func (p *Provider) connectLocal(ctx context.Context) (c *connection, release func() error, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.local == nil || p.local.lost() {
		p.local, err = p.start(ctx)
		if err != nil {
			return nil, nil, err
		}
	}
	return p.local, func() error { return nil }, nil
}

func (p *Provider) start(ctx context.Context) (*connection, error) {
	path, err := chrome.Find(p.options.Browser)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, chrome.HowToInstall())
	}
	c, said, err := startAndConnect(ctx, path, p.options.flags())
	if err != nil && chrome.LacksSandbox(said) {
		c, said, err = startAndConnect(ctx, path, append(p.options.flags(), chrome.NoSandbox))
	}
	if err != nil && said != "" {
		lines := strings.Split(said, "\n")
		return nil, fmt.Errorf("%w; it said:\n%s", err, strings.Join(lines[max(0, len(lines)-quotedLines):], "\n"))
	}
	return c, err
}

// startAndConnect returns what the browser printed, if it gives no answer.
func startAndConnect(ctx context.Context, path string, flags []string) (c *connection, said string, err error) {
	process, err := chrome.Start(path, flags)
	if err != nil {
		return nil, "", err
	}
	c, err = connect(ctx, process.Pipe, process.Close)
	if err != nil {
		defer process.Close()
		return nil, process.Output(), fmt.Errorf("%s did not start: %w", path, err)
	}
	return c, "", nil
}

// Close ends the browser that Open started.
func (p *Provider) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.local == nil {
		return nil
	}
	c := p.local
	p.local = nil
	return c.close()
}
