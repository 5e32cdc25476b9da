package device

import (
	"context"
	"image"
	"time"
)

// Idler is a device that knows what work the last input started, so that the
// engine need not compare hierarchies to learn that the screen is at rest.
type Idler interface {
	// AwaitIdle returns the app's activity as soon as that is no more than
	// enough, and after limit at the latest.
	AwaitIdle(ctx context.Context, limit time.Duration, enough Activity) (Activity, error)
	// AwaitChange returns as soon as the screen may differ from the last
	// capture, and after limit at the latest.
	AwaitChange(ctx context.Context, limit time.Duration) error
}

// Activity is what an app still does about the last input or launch. Work that
// goes on regardless, such as a long poll or a clock, does not count.
type Activity int

const (
	Idle Activity = iota
	// Decorating is an effect, such as a ripple, that changes neither the
	// hierarchy nor what would take a tap.
	Decorating
	// Busy is a timer, an animation or a screen that is changing.
	Busy
	// Loading is a request or a navigation.
	Loading
)

// Aimer is a device that knows what a tap would hit, and whose pointer can
// move without pressing.
type Aimer interface {
	// Aim checks a tap at a point of node, which is part of the last capture.
	// Unless exact is set, it may choose another point that is not covered.
	Aim(ctx context.Context, node *Node, at image.Point, exact bool) (Aim, error)
	Hover(ctx context.Context, at image.Point) error
}

// CoverFinder is an Aimer that can check a whole screen in about the time of one element.
type CoverFinder interface {
	// Covered says of each node of the last capture whether another element would take its taps.
	Covered(ctx context.Context, nodes []*Node) ([]bool, error)
}

// Aim says what stands between a tap and its element.
type Aim struct {
	At image.Point
	// Moving says that the element is on the move, or has left its captured place.
	Moving bool
	// Unreachable says that the element lets taps pass through it.
	Unreachable bool
	// Cover describes the element that would take the tap instead, if any does.
	Cover       string
	CoverBounds image.Rectangle
}

// Resetter is a device whose settings last only as long as the flow that made them.
type Resetter interface {
	// Reset undoes the launch arguments and the emulation of earlier flows.
	Reset(ctx context.Context) error
}

// TargetTapper is a device that can bind a tap to a live element.
type TargetTapper interface {
	// TapTarget taps the one live element that still equals node, a node of an
	// earlier capture, at the given point. Unless the outcome is Tapped,
	// nothing was touched.
	TapTarget(ctx context.Context, node *Node, at image.Point) (TargetOutcome, error)
}

// TargetOutcome is the answer of TapTarget.
type TargetOutcome int

const (
	Tapped TargetOutcome = iota + 1
	Missing
	Ambiguous
	Moved
)

// Journal is a device that hears, without asking, what its app is doing.
// Neither method makes a round trip.
type Journal interface {
	// Address is that of the page in front.
	Address() string
	// Entries returns what has happened since the last call, oldest first.
	Entries() []Entry
}

// Entry is one thing that an app did.
type Entry struct {
	Time time.Time
	// Kind is one of the constants below, or the level of a console message.
	Kind string
	Text string
	// Request pairs the two entries of a request. The second has its Outcome, such as "404".
	Request, Outcome string
	Failed           bool
}

const (
	UncaughtEntry = "uncaught"
	RequestEntry  = "request"
	AddressEntry  = "address"
)
