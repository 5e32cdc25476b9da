// Package screen owns the device while a flow runs. Every read and every action
// goes through a Screen, which decides when to wait and when a look at the app
// may be believed. A driver only reports facts.
//
// # Why waiting is hard
//
// An app answers an input late and by degrees: it may send a request, start a
// timer, fade one view out and slide the next in. Until it has finished, the
// screen shows a mix of the old and the new. An assertion that looks too early
// passes on the outgoing screen, and a tap lands where its target no longer is.
// Waiting for rest after every input is safe but slow, and it misses a toast.
// So we wait only where the answer depends on it.
//
// # Words
//
// A capture is one reading of the hierarchy. An action is anything that changes
// the device. Each action ends a generation, and a capture tells only of its own.
// An action that may set the app moving leaves a boundary: a debt that is paid by
// settling, which is waiting until the screen is at rest or a budget has run out.
// The boundary keeps the capture from just before its action.
//
// # Rules
//
//  1. No action overtakes a boundary. It settles first, so the wait for an action
//     is paid by the next one, and never after the last. (action.go)
//
//  2. New evidence counts at once; old evidence counts at rest. An assertion or a
//     condition looks at once. A match that the screen did not have before the
//     action is the action's result, and passes at no extra capture. A match that
//     was there before may be about to go, and what is absent may be about to
//     come, so those settle and look again. So does a match when nothing tells
//     whether it is new. (lookup.go)
//
//  3. Where a driver knows what the input started, its word decides what rest is:
//     equal hierarchies prove nothing while a request is under way. An action
//     need not wait for decoration, though an assertion does. (settle.go)
//
//  4. Elsewhere rest is two equal captures a poll apart, and a screen that has not
//     changed yet is not at rest: the app gets 750 ms to begin. A clock that
//     ticks is no such change, and a spinner that the input brought up stands for
//     a request, though only a verdict waits for it. (settle.go, answer.go, spinner.go)
//
//  5. A lookup that waits sees a change at its very start. That leaves a boundary
//     too, though no action did. (lookup.go)
//
//  6. A tap waits until its target is still, enabled and not covered, and typing
//     until a field has the focus. After the settle budget they go ahead, as
//     Maestro would, and the step is warned. Where an element lies is taken only
//     from a capture of the same step. (target.go, focus.go)
//
//  7. Observing changes nothing. A driver points out the button that answers a
//     system alert, and tapping it is an action like any other. (capture.go)
package screen

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

const (
	// PollInterval is the time between two looks at a screen.
	PollInterval = 200 * time.Millisecond
	// SettleBudget is how long a screen gets to come to rest.
	SettleBudget = 10 * PollInterval
	// AppDelay is how long an app gets to begin its answer to an input.
	AppDelay = 750 * time.Millisecond
	// LoadingBudget is how much longer a settle may last for requests.
	LoadingBudget = 5 * time.Second
	// shortestPoll keeps a screen that never stops changing from being captured back to back.
	shortestPoll = 16 * time.Millisecond
)

// Options configure a Screen for one flow.
type Options struct {
	// WebViews has Android read each WebView's page through DevTools.
	WebViews bool
	// Metrics is where captures, screenshots and settles are counted.
	Metrics *event.Metrics
	// Note and Warn add to the message of the step that is running.
	Note, Warn func(text string)
	// Yield, which may be nil, is asked during a long wait. Its error ends the wait.
	Yield func() error
	// Witness may be nil.
	Witness Witness
}

// Screen is a device and all that is known of what it shows.
type Screen struct {
	Options
	dev      device.Device
	platform device.Platform
	idler    device.Idler // nil unless the driver is one
	aimer    device.Aimer // likewise

	generation int
	newest     *Capture  // the last capture, of whichever generation
	pending    *boundary // nil while the screen is at rest
	clock      time.Time // what lookup timeouts count from
	lost       bool
	foreseen   []string // the CSS queries that later steps may await
	restless   restless
	loading    *loading

	step     int  // counts the steps that have ended
	answers  int  // the alerts that this step has answered
	thorough bool // this step's captures take in other processes' windows
	contact  Contact
}

// New takes over a device for one flow.
func New(dev device.Device, options Options) *Screen {
	s := &Screen{Options: options, dev: dev, platform: dev.Info().Platform, clock: time.Now(), restless: restless{}}
	s.idler, _ = dev.(device.Idler)
	s.aimer, _ = dev.(device.Aimer)
	if s.Witness == nil {
		s.Witness = noWitness{}
	}
	return s
}

// Info describes the device.
func (s *Screen) Info() device.Info { return s.dev.Info() }

// EndStep makes the geometry of every capture so far out of date, and
// returns what the step has dealt with.
func (s *Screen) EndStep() (contact Contact) {
	s.step++
	s.answers, s.thorough = 0, false
	contact, s.contact = s.contact, Contact{}
	return contact
}

// yield is never asked once the step has touched the screen.
func (s *Screen) yield() error {
	if s.Yield == nil || s.contact.Point != nil {
		return nil
	}
	return s.Yield()
}

// Forget ends the generation, for when something other than an action may have changed the app.
func (s *Screen) Forget() { s.generation++ }

// Foresee has every capture mark the matches of some CSS queries, so that it can tell later whether one is new.
func (s *Screen) Foresee(queries []string) { s.foreseen = queries }

// RestartClock marks an interaction. As in Maestro, lookup timeouts count from
// the last one, so assertions in a row share one timeout.
func (s *Screen) RestartClock() { s.clock = time.Now() }

// Lost reports whether any call found the device gone, whichever error the flow ended with.
func (s *Screen) Lost() bool { return s.lost }

// Lend gives the device to whoever reads it outside the flow's steps: a
// debugger, or the collector of a failure's evidence.
func (s *Screen) Lend() device.Device { return s.dev }

// Viewport gives the screen's size, once it is at rest. It takes no capture of its own.
func (s *Screen) Viewport(ctx context.Context) (image.Rectangle, error) {
	if err := s.Ready(ctx, nil); err != nil {
		return image.Rectangle{}, err
	}
	viewport, err := s.dev.Viewport(ctx)
	return viewport, s.noteLoss(err)
}

// AirplaneMode reports whether it is on, once the last action has taken effect.
func (s *Screen) AirplaneMode(ctx context.Context) (bool, error) {
	return s.isOn(ctx, s.dev.AirplaneMode)
}

// DarkMode reports whether it is on, once the last action has taken effect.
func (s *Screen) DarkMode(ctx context.Context) (bool, error) { return s.isOn(ctx, s.dev.DarkMode) }

func (s *Screen) isOn(ctx context.Context, read func(context.Context) (bool, error)) (bool, error) {
	if err := s.Ready(ctx, nil); err != nil {
		return false, err
	}
	on, err := read(ctx)
	return on, s.noteLoss(err)
}

// Record starts a video of the screen.
func (s *Screen) Record(ctx context.Context, file string) (stop func(context.Context) error, err error) {
	stop, err = s.dev.Record(ctx, file)
	return stop, s.noteLoss(err)
}

func (s *Screen) noteLoss(err error) error {
	s.lost = s.lost || is[*device.LostError](err)
	return err
}

// Failure says that the app is not as the flow expects.
type Failure struct {
	Message string
	// Screen and Query are those of a lookup that missed.
	Screen *device.Screen
	Query  *selector.Query
	// Passed are the screens that a search scrolled through before that one.
	Passed []*device.Screen
}

func (f *Failure) Error() string { return f.Message }

// Failf returns a Failure.
func Failf(format string, args ...any) error {
	return &Failure{Message: fmt.Sprintf(format, args...)}
}

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}
