package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp/remote"

	"maestro-tools/runtime/webdriver"
)

const (
	queueLimit = 5 * time.Minute // a grid's own default for a request that waits for a free node
	// A grid ends a session that sends no WebDriver command for a while, whatever DevTools does.
	keepAlive = 30 * time.Second
)

// connectGrid asks a Selenium Grid for a browser and attaches to its DevTools address.
func (p *Provider) connectGrid(ctx context.Context) (c *connection, release func() error, err error) {
	grid, err := webdriver.New(p.options.WebDriverURL, webdriver.Options{Timeout: queueLimit})
	if err != nil {
		return nil, nil, err
	}
	session, err := grid.NewSession(ctx, gridCapabilities(p.options))
	if err != nil {
		return nil, nil, fmt.Errorf("the grid at %s gave no browser: %w", grid.Address(), err)
	}
	session = session.Within(callLimit)
	quit := func() error { return session.Close(context.Background()) }
	socket, err := dialGrid(ctx, grid, session.Capability("se:cdp"))
	if err == nil {
		stop := func() error { socket.Close(); return quit() }
		c, err = connect(ctx, socket, stop)
		if err != nil {
			socket.Close()
		}
	}
	if err != nil {
		quit()
		return nil, nil, fmt.Errorf("cannot attach to the browser from the grid at %s: %w", grid.Address(), err)
	}
	go func() {
		for !c.lost() {
			select {
			case <-c.Done():
			case <-time.After(keepAlive):
				session.Get(context.Background(), "/timeouts", nil)
			}
		}
	}()
	return c, c.close, nil
}

// dialGrid tries the DevTools address's path on the hub first: grids often name
// a host of their inner network there, and the hub forwards the socket to the
// node. Credentials go nowhere but to the address that they were given for.
func dialGrid(ctx context.Context, grid *webdriver.Client, devtoolsAddress string) (*remote.Conn, error) {
	named, err := url.Parse(devtoolsAddress)
	if err != nil || named.Path == "" {
		return nil, errors.New("the session has no `se:cdp` address; it takes Selenium 4 with Chrome, Chromium or Edge")
	}
	address, err := url.Parse(grid.Address())
	if err != nil {
		return nil, err
	}
	address.Scheme, address.Path = strings.Replace(address.Scheme, "http", "ws", 1), named.Path
	header := http.Header{}
	if authorization := grid.Authorization(); authorization != "" {
		header.Set("Authorization", authorization)
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	socket, err := remote.DialContext(ctx, address.String(), remote.WithConnHTTPHeader(header))
	if err != nil && named.Host != address.Host {
		// Its error is not shown, as such an address may hold a token.
		if direct, err := remote.DialContext(ctx, devtoolsAddress); err == nil {
			return direct, nil
		}
	}
	return socket, err
}

// gridCapabilities adds our switches, ahead of the user's so that theirs win.
func gridCapabilities(options Options) map[string]any {
	capabilities := map[string]any{"browserName": "chrome"}
	maps.Copy(capabilities, options.Capabilities)
	key := "goog:chromeOptions"
	if capabilities["browserName"] == "MicrosoftEdge" {
		key = "ms:edgeOptions"
	}
	given, _ := capabilities[key].(map[string]any)
	var flags []any
	for _, flag := range options.flags() {
		flags = append(flags, flag)
	}
	theirs, _ := given["args"].([]any)
	merged := map[string]any{}
	maps.Copy(merged, given)
	merged["args"] = slices.Concat(flags, theirs)
	capabilities[key] = merged
	return capabilities
}
