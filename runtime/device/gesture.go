package device

import (
	"image"
	"time"
)

// Centre is the middle of an area, rounded towards its top left.
func Centre(area image.Rectangle) image.Point { return area.Min.Add(area.Size().Div(2)) }

// Tap puts the pointer down at a point and lifts it.
type Tap struct {
	At image.Point
	// Exact says that the flow chose the point, as it does to place a caret.
	Exact bool
	// Hold is how long a long press rests; zero for a plain tap.
	Hold time.Duration
	// Repeats is how many more taps follow in the same gesture, each one Gap
	// after the start of the one before, so that the app sees a double tap.
	Repeats int
	Gap     time.Duration
}

// Pan is a straight one-finger motion. The engine has checked that both ends
// lie in the viewport.
type Pan struct {
	Origin   image.Point
	Delta    image.Point
	Duration time.Duration
	Profile  Profile
	// Scroll says that only the effect matters: the content under Origin moves
	// by Delta. A browser turns the wheel instead, by any distance.
	Scroll bool
}

// End is where the finger lifts.
func (p Pan) End() image.Point { return p.Origin.Add(p.Delta) }

// Profile says how a pan spends its duration.
type Profile int

const (
	// TimedPan spreads the motion over the duration.
	TimedPan Profile = iota
	// EndpointHold moves fast and rests at the end for the duration. Only iOS
	// tells it from TimedPan.
	EndpointHold
)
