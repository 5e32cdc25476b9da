// Package webdriver is the HTTP client that UiAutomator2, WebDriverAgent,
// Selenium Grid and Appium share. It sends each request at most once.
package webdriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

const defaultTimeout = time.Minute

// Options tune a Client.
type Options struct {
	// Dial replaces TCP, as with a stream through adb.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Timeout is the deadline of each call; a minute if zero.
	Timeout time.Duration
}

// Client sends commands to paths below one address. It is safe for concurrent use.
type Client struct {
	http    *http.Client
	address *url.URL // without credentials
	user    *url.Userinfo
	prefix  string
	timeout time.Duration
}

// New returns a client of the server at an http or https address. Credentials
// in the address are sent as basic authentication and appear in no error.
func New(address string, options Options) (*Client, error) {
	parsed, err := url.Parse(address)
	// An @ past the host means credentials that were not escaped.
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") ||
		strings.Contains(parsed.EscapedPath()+parsed.RawQuery+parsed.Fragment, "@") {
		return nil, errors.New("the address must look like http://HOST:PORT or https://USER:KEY@HOST/PATH, with USER and KEY percent-encoded")
	}
	transport := &http.Transport{
		DialContext: options.Dial,
		// A POST on a connection that went stale is lost for good, so only
		// connections that cost a handshake are kept, and not for long.
		DisableKeepAlives: parsed.Scheme == "http",
		IdleConnTimeout:   4 * time.Second,
	}
	if options.Dial == nil {
		transport.Proxy = http.ProxyFromEnvironment
	}
	user := parsed.User
	parsed.User = nil
	return &Client{
		http: &http.Client{
			Transport:     transport,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		address: parsed,
		user:    user,
		timeout: cmp.Or(options.Timeout, defaultTimeout),
	}, nil
}

// Address is the server's address without credentials, fit to print.
func (c *Client) Address() string {
	return c.address.Scheme + "://" + c.address.Host + strings.TrimRight(c.address.EscapedPath(), "/")
}

// Authorization is the header value for the address's credentials, or "".
func (c *Client) Authorization() string {
	if c.user == nil {
		return ""
	}
	request := http.Request{Header: http.Header{}}
	password, _ := c.user.Password()
	request.SetBasicAuth(c.user.Username(), password)
	return request.Header.Get("Authorization")
}

// Within returns a client whose calls have another deadline.
func (c *Client) Within(timeout time.Duration) *Client {
	other := *c
	other.timeout = timeout
	return &other
}

// Get decodes the reply's value into value, unless that is nil.
func (c *Client) Get(ctx context.Context, path string, value any) error {
	_, err := c.call(ctx, http.MethodGet, path, nil, value)
	return err
}

// Post sends body as JSON, or an empty object if it is nil, and decodes as Get does.
func (c *Client) Post(ctx context.Context, path string, body, value any) error {
	if body == nil {
		body = struct{}{}
	}
	_, err := c.call(ctx, http.MethodPost, path, body, value)
	return err
}

// Delete sends a DELETE. With an empty path it ends a Session.
func (c *Client) Delete(ctx context.Context, path string) error {
	_, err := c.call(ctx, http.MethodDelete, path, nil, nil)
	return err
}

type reply struct {
	SessionID string          `json:"sessionId"`
	Value     json.RawMessage `json:"value"`
}

func (c *Client) call(ctx context.Context, method, path string, body, value any) (reply, error) {
	command := method + " " + cmp.Or(path, "/session")
	status, data, err := c.exchange(ctx, method, path, body)
	switch {
	case ctx.Err() != nil:
		return reply{}, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return reply{}, &NoReplyError{Command: command, Timeout: c.timeout, Cause: err}
	case err != nil:
		return reply{}, &NoReplyError{Command: command, Cause: err}
	case len(data) > device.MaxCaptureBytes:
		return reply{}, fmt.Errorf("the reply to %s is over the limit of %d MiB", command, device.MaxCaptureBytes>>20)
	}
	var r reply
	err = json.Unmarshal(data, &r)
	if status/100 != 2 {
		return r, c.serverError(status, r.Value)
	}
	if err == nil && value != nil {
		err = json.Unmarshal(r.Value, value)
	}
	if err != nil {
		return r, fmt.Errorf("the reply to %s is not understood: %w", command, err)
	}
	return r, nil
}

func (c *Client) exchange(ctx context.Context, method, path string, body any) (status int, data []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var payload []byte
	if body != nil {
		payload, err = json.Marshal(body)
		if err != nil {
			return 0, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Address()+c.prefix+path, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	if c.user != nil {
		request.Header.Set("Authorization", c.Authorization())
	}
	if request.URL.RawQuery != "" && c.address.RawQuery != "" {
		request.URL.RawQuery += "&"
	}
	request.URL.RawQuery += c.address.RawQuery
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, errors.Unwrap(err) // the wrapper quotes the address, whose query may hold a key
	}
	defer response.Body.Close()
	data, err = io.ReadAll(io.LimitReader(response.Body, device.MaxCaptureBytes+1))
	return response.StatusCode, data, err
}
