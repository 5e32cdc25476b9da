// Package adb is a client of the adb server: devices and their states, shell
// commands with exit codes, files, packages and streams to a device's ports.
package adb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	// maxRequest is what a request's four hex digits of length can say.
	maxRequest = 0xffff
	// handshakeTimeout bounds the opening of a service; its use is bounded by the caller.
	handshakeTimeout = 10 * time.Second
)

var (
	// ErrNoServer says that the adb server cannot be reached.
	ErrNoServer = errors.New("no adb server answers")
	// ErrCutOff says that a reply ended early, as when the device is pulled.
	ErrCutOff = errors.New("the adb connection ended early")
	// ErrUnsendable says that a command was not sent, as adb cannot carry it.
	ErrUnsendable = errors.New("adb cannot send this")
)

// FailError is a refusal by the server or the device, in their words.
type FailError struct{ Message string }

func (e *FailError) Error() string { return e.Message }

// Client talks to one adb server. It is safe for concurrent use.
type Client struct{ host, port string }

// FromEnvironment returns a client of the server that the adb program would use.
func FromEnvironment() (*Client, error) {
	c := &Client{
		host: strings.Trim(os.Getenv("ANDROID_ADB_SERVER_ADDRESS"), "[]"),
		port: cmp.Or(os.Getenv("ANDROID_ADB_SERVER_PORT"), "5037"),
	}
	if socket := os.Getenv("ADB_SERVER_SOCKET"); socket != "" {
		address, ok := strings.CutPrefix(socket, "tcp:")
		if !strings.Contains(address, ":") {
			address = ":" + address
		}
		var err error
		c.host, c.port, err = net.SplitHostPort(address)
		if !ok || err != nil {
			return nil, fmt.Errorf("ADB_SERVER_SOCKET is %q; it must be tcp:PORT or tcp:HOST:PORT", socket)
		}
	}
	if port, err := strconv.ParseUint(c.port, 10, 16); err != nil || port == 0 {
		return nil, fmt.Errorf("the adb server's port is %q; check ADB_SERVER_SOCKET and ANDROID_ADB_SERVER_PORT", c.port)
	}
	c.host = cmp.Or(c.host, "127.0.0.1")
	return c, nil
}

// At returns a client of another host or port. One that is zero stays as it is.
func (c *Client) At(host string, port int) *Client {
	other := &Client{cmp.Or(strings.Trim(host, "[]"), c.host), c.port}
	if port != 0 {
		other.port = strconv.Itoa(port)
	}
	return other
}

// Address is the server's host and port.
func (c *Client) Address() string { return net.JoinHostPort(c.host, c.port) }

// open connects and makes each request in turn: the server hangs if one is
// sent before the last was answered. ctx bounds the opening only.
func (c *Client) open(ctx context.Context, requests ...string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.Address())
	if err != nil {
		return nil, fmt.Errorf("%w at %s: %w", ErrNoServer, c.Address(), err)
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	for _, text := range requests {
		err = request(conn, text)
		if err != nil {
			break
		}
	}
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// use opens a service and runs talk on it until that returns or ctx ends.
func (c *Client) use(ctx context.Context, talk func(io.ReadWriter) error, requests ...string) error {
	conn, err := c.open(ctx, requests...)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := talk(conn); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// query asks the server itself for one text.
func (c *Client) query(ctx context.Context, text string) (answer string, err error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	err = c.use(ctx, func(conn io.ReadWriter) (err error) {
		answer, err = readText(conn)
		return err
	}, text)
	return answer, err
}

func request(conn io.ReadWriter, text string) error {
	if len(text) > maxRequest {
		return fmt.Errorf("%w: the command is over the limit of %d bytes", ErrUnsendable, maxRequest)
	}
	if strings.ContainsRune(text, 0) {
		return fmt.Errorf("%w: the command holds a NUL character", ErrUnsendable)
	}
	if _, err := fmt.Fprintf(conn, "%04x%s", len(text), text); err != nil {
		return ErrCutOff
	}
	return readStatus(conn)
}

func readStatus(r io.Reader) error {
	status, err := readBytes(r, 4)
	switch {
	case err != nil:
		return err
	case string(status) == "OKAY":
		return nil
	case string(status) != "FAIL":
		return notAdb(status)
	}
	message, err := readText(r)
	if err != nil {
		return err
	}
	return &FailError{message}
}

// readText reads four hex digits of length, then that much.
func readText(r io.Reader) (string, error) {
	digits, err := readBytes(r, 4)
	if err != nil {
		return "", err
	}
	length, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil {
		return "", notAdb(digits)
	}
	text, err := readBytes(r, int(length))
	return string(text), err
}

func readBytes(r io.Reader, n int) ([]byte, error) {
	data := make([]byte, n)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, ErrCutOff
	}
	return data, nil
}

func notAdb(got []byte) error { return fmt.Errorf("the reply %q is not adb's protocol", got) }
