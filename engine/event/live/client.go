package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/engine/event"
)

// Client talks to one runner. It is safe for concurrent use.
type Client struct{ http *http.Client }

func dial(socket string) *Client {
	return &Client{&http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}}
}

// Found is a runner that answered, and what it said.
type Found struct {
	*Client
	Status Status
}

// Find lists all of this user's runners.
func Find(ctx context.Context) (found []Found) {
	folder, err := Folder()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	sockets, _ := os.ReadDir(folder)
	for _, socket := range sockets {
		client := dial(filepath.Join(folder, socket.Name()))
		if status, err := client.Status(ctx); err == nil {
			found = append(found, Found{client, status})
		}
	}
	return found
}

// Status never waits for the device.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, StatusRoute, nil)
}

// Screen fails at once unless the runner is warm or paused.
func (c *Client) Screen(ctx context.Context, request ScreenRequest) (Screen, error) {
	return call[Screen](ctx, c, ScreenRoute, request)
}

// Pick fails at once unless the runner is warm or paused.
func (c *Client) Pick(ctx context.Context, request PickRequest) (Pick, error) {
	return call[Pick](ctx, c, PickRoute, request)
}

// Release makes a warm runner stop any run and close its device. The runner lives on, cold.
func (c *Client) Release(ctx context.Context) error {
	_, err := call[struct{}](ctx, c, ReleaseRoute, nil)
	return err
}

// stopGrace is how long a stopped run may take to send its closing events.
const stopGrace = 10 * time.Second

// Run gives a run's events to observe. Cancelling ctx stops the run as Ctrl-C
// does: the closing events still come, and the device is released.
func (c *Client) Run(ctx context.Context, request RunRequest, observe event.Observer) (RunResult, error) {
	stream, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	body, err := c.post(stream, RunRoute, request)
	if err != nil {
		return RunResult{}, err
	}
	defer body.Close()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(stopGrace, abandon)
		_, _ = call[struct{}](stream, c, StopRoute, nil) // if this fails, so does the stream
	})()
	for lines := json.NewDecoder(body); ; {
		var reply RunReply
		switch err := lines.Decode(&reply); {
		case err != nil:
			return RunResult{}, fmt.Errorf("maestro-run went away in the middle of the run: %w", err)
		case reply.Result != nil:
			return *reply.Result, nil
		case reply.Event != nil:
			observe(*reply.Event)
		}
	}
}

func call[T any](ctx context.Context, c *Client, route string, request any) (reply T, err error) {
	body, err := c.post(ctx, route, request)
	if err != nil {
		return reply, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&reply)
	return reply, err
}

func (c *Client) post(ctx context.Context, route string, body any) (io.ReadCloser, error) {
	text, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://runner"+route, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("maestro-run does not answer: %w", errors.Unwrap(err))
	}
	if reply.StatusCode != http.StatusOK {
		defer reply.Body.Close()
		reason, _ := io.ReadAll(reply.Body)
		return nil, errors.New(strings.TrimSpace(string(reason)))
	}
	return reply.Body, nil
}
