package webdriver

import (
	"context"
	"image"
	"time"

	"maestro-tools/runtime/device"
)

const (
	// tapContact is how long a plain tap rests: some controls miss a shorter one.
	tapContact = 100 * time.Millisecond
	// leastLift is the least time between two taps that Android takes for a
	// double tap; it reads a shorter one as a bounce.
	leastLift = 40 * time.Millisecond
	// fastMove is the motion of a pan that then holds its end.
	fastMove = 100 * time.Millisecond
)

type action map[string]any

// Tap touches a point with W3C actions. Repeats go in the same chain: a second
// request would come too late for a double tap.
func (s *Session) Tap(ctx context.Context, tap device.Tap) error {
	rest := max(tap.Hold, tapContact)
	if tap.Repeats > 0 && tap.Hold == 0 {
		rest = min(rest, max(tap.Gap-leastLift, leastLift))
	}
	lifted := max(tap.Gap-rest, leastLift)
	actions := contact(tap.At, pause(rest))
	for range tap.Repeats {
		// No move comes first: WebDriverAgent would add it to the touch that has ended.
		actions = append(actions, pause(lifted))
		actions = append(actions, contact(tap.At, pause(rest))[1:]...)
	}
	return s.perform(ctx, rest+time.Duration(tap.Repeats)*(lifted+rest), actions)
}

// Pan drags a finger with W3C actions, by the pan's profile.
func (s *Session) Pan(ctx context.Context, pan device.Pan) error {
	if pan.Profile == device.EndpointHold {
		return s.perform(ctx, pan.Duration, contact(pan.Origin, move(pan.End(), fastMove), pause(pan.Duration)))
	}
	return s.perform(ctx, pan.Duration, contact(pan.Origin, move(pan.End(), pan.Duration)))
}

// contact puts a finger down, performs during, and lifts it.
func contact(at image.Point, during ...action) []action {
	actions := []action{move(at, 0), {"type": "pointerDown", "button": 0}}
	actions = append(actions, during...)
	return append(actions, action{"type": "pointerUp", "button": 0})
}

// perform sends the actions of one finger, which last about length.
func (s *Session) perform(ctx context.Context, length time.Duration, actions []action) error {
	finger := action{"type": "pointer", "id": "finger", "parameters": action{"pointerType": "touch"}, "actions": actions}
	return s.Within(s.timeout+length).Post(ctx, "/actions", action{"actions": []action{finger}}, nil)
}

func move(to image.Point, duration time.Duration) action {
	return action{"type": "pointerMove", "duration": duration.Milliseconds(), "x": to.X, "y": to.Y}
}

func pause(duration time.Duration) action {
	return action{"type": "pause", "duration": duration.Milliseconds()}
}
