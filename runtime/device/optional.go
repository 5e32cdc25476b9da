package device

import (
	"context"
	"image"
	"time"
)

// Idler is a device that can tell when its screen rests and when it changes,
// so that the engine need not wait out a poll interval.
type Idler interface {
	// AwaitIdle returns true as soon as the screen is provably at rest, and
	// false if it is not within limit.
	AwaitIdle(ctx context.Context, limit time.Duration) (bool, error)
	// AwaitChange returns as soon as the screen may differ from the last
	// capture, and after limit at the latest.
	AwaitChange(ctx context.Context, limit time.Duration) error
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
