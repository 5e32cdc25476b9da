package webdriver

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"
	"time"

	"maestro-tools/runtime/device"
)

// probeTimeout is how long a session may take to show that it still works.
const probeTimeout = 10 * time.Second

// notProxied matches Appium's words for a helper on the device that it cannot reach.
var notProxied = regexp.MustCompile(`Could not proxy command|cannot be proxied`)

// Guard turns the failures of a session's calls into the device port's errors.
type Guard struct {
	Session *Session
	// Name is what the session is to the user, as in "lost WebDriverAgent".
	Name string

	lost atomic.Pointer[error]
}

// Abandon ends the use of the session: from now on each call fails with the
// first reason given, which it returns. Any goroutine may call it.
func (g *Guard) Abandon(reason error) error {
	g.lost.CompareAndSwap(nil, &reason)
	return *g.lost.Load()
}

// Do makes a call and explains its failure. Once the session is lost, it makes no more.
func (g *Guard) Do(ctx context.Context, call func(*Session) error) error {
	if lost := g.lost.Load(); lost != nil {
		return *lost
	}
	return g.Explain(ctx, call(g.Session))
}

// Explain tells a lost session from a call that failed, and keeps nil. It never
// repeats the call, which may have run.
func (g *Guard) Explain(ctx context.Context, err error) error {
	// Appium reports a device that is gone as an unknown error.
	if ctx.Err() != nil || !unanswered(err) && !Is(err, UnknownError) {
		return err
	}
	// Unlike /status, this goes through to the device, and waits behind a call that is stuck.
	probe := g.Session.Within(probeTimeout).Get(ctx, "/window/rect", nil)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case Is(probe, InvalidSession):
		return g.Abandon(device.Lost("lost %s: the session was ended, as happens when another tool connects: %v", g.Name, err))
	case unanswered(probe):
		return g.Abandon(device.Lost("lost %s: it has stopped or the device is gone: %v", g.Name, err))
	case unanswered(err):
		return NotRepeated(err)
	}
	return err
}

// unanswered reports whether the device's side gave no answer to a call.
func unanswered(err error) bool {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code == "" || failure.Code == InvalidSession || notProxied.MatchString(failure.Message)
	}
	_, silent := errors.AsType[*NoReplyError](err)
	return silent
}

// NotRepeated is the fault of a call whose reply was lost on a device that still works.
func NotRepeated(err error) error {
	return fmt.Errorf("%v; it may have taken effect, so it was not sent again", err)
}

// Refusal words an error that the server reported as "cannot WHAT: ...". It is a
// refusal, which `optional` forgives, only if its message matches known: servers
// report their own faults with the same codes. With a nil known it is always a
// fault. Any other error is returned as it is.
func Refusal(err error, what string, known *regexp.Regexp) error {
	switch {
	case !Reported(err):
		return err
	case known != nil && known.MatchString(err.Error()):
		return device.Refused("cannot %s: %v", what, err)
	}
	return fmt.Errorf("cannot %s: %w", what, err)
}
