package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"maestro-tools/engine/event"
)

// Client talks to one runner. It is safe for concurrent use.
type Client struct {
	peer    *peer
	status  atomic.Pointer[Status]
	observe atomic.Pointer[event.Observer] // of the run under way
}

// listener hears what a runner sends unasked, one message at a time.
type listener interface {
	statusChanged(*Client)
	observed(*Client, event.Event)
	buffers(*Client) map[string]string
}

// connect waits for the runner's first status. The listener may be nil.
func connect(ctx context.Context, stream io.ReadWriteCloser, l listener) (*Client, error) {
	c, greeted := &Client{peer: newPeer(stream)}, make(chan struct{})
	handlers := methods{
		statusMethod: method(func(status Status) (any, error) {
			if before := c.status.Swap(&status); before == nil {
				close(greeted)
			}
			if l != nil {
				l.statusChanged(c)
			}
			return nil, nil
		}),
		runEventMethod: method(func(e event.Event) (any, error) {
			(*c.observe.Load())(e)
			return nil, nil
		}),
	}
	if l != nil {
		handlers[buffersMethod] = method(func(none) (any, error) { return l.buffers(c), nil })
		handlers[eventMethod] = method(func(e event.Event) (any, error) {
			l.observed(c, e)
			return nil, nil
		})
	}
	c.peer.serve(handlers)
	select {
	case <-greeted:
		return c, nil
	case <-c.Done():
	case <-ctx.Done():
	}
	c.Close()
	return nil, errors.New("maestro-run does not answer")
}

// Find connects to the user's runners that work in the same project as a folder. Close each.
func Find(ctx context.Context, folder string) (found []*Client) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	for _, socket := range dialAll(runnerSocket) {
		c, err := connect(ctx, socket, nil)
		if err == nil && Near(c.Status().Dir, folder) {
			found = append(found, c)
		} else {
			socket.Close()
		}
	}
	return found
}

// TakeBack frees a phone that another runner in this project keeps idle, since a phone serves one runner.
func TakeBack(ctx context.Context, phone string) {
	folder, _ := os.Getwd()
	for _, other := range Find(ctx, folder) {
		if status := other.Status(); status.State == Warm && slices.Contains(status.Held, phone) {
			_ = other.Release(ctx) // if it keeps the phone, opening that says so
		}
		other.Close()
	}
}

// Status is what the runner last said.
func (c *Client) Status() Status { return *c.status.Load() }

// Done is closed once the runner has gone.
func (c *Client) Done() <-chan struct{} { return c.peer.ctx.Done() }

// Close hangs up, which stops a run that this client asked for.
func (c *Client) Close() { c.peer.Close() }

// Screen fails at once unless the runner is warm or paused.
func (c *Client) Screen(ctx context.Context, request ScreenRequest) (Screen, error) {
	return call[Screen](ctx, c.peer, screenMethod, request)
}

// Pick fails at once unless the runner is warm or paused.
func (c *Client) Pick(ctx context.Context, request PickRequest) (Pick, error) {
	return call[Pick](ctx, c.peer, pickMethod, request)
}

// Input fails at once unless the runner is warm or paused.
func (c *Client) Input(ctx context.Context, input Input) (Field, error) {
	return call[Field](ctx, c.peer, inputMethod, input)
}

// Release makes a warm runner close its device, unless it has begun a run.
func (c *Client) Release(ctx context.Context) error {
	_, err := call[none](ctx, c.peer, releaseMethod, none{})
	return err
}

// stopGrace is how long a runner may take to stop and to let go of its device.
const stopGrace = 10 * time.Second

// Run gives a run's events to observe. Cancelling ctx stops the run as Ctrl-C
// does: the closing events still come, and the device is released.
func (c *Client) Run(ctx context.Context, request Request, observe event.Observer) (Result, error) {
	waiting, abandon := context.WithCancel(context.Background())
	defer abandon()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(stopGrace, abandon)
		c.peer.notify(stopMethod, none{})
	})()
	c.observe.Store(new(event.Observer(func(e event.Event) {
		// A stop that overtook the request found no run to end.
		if ctx.Err() != nil && e.Kind == event.RunStart {
			c.peer.notify(stopMethod, none{})
		}
		observe(e)
	})))
	result, err := call[Result](waiting, c.peer, runMethod, request)
	if err != nil && c.peer.ctx.Err() != nil {
		err = fmt.Errorf("maestro-run went away in the middle of the run: %w", err)
	}
	return result, err
}
