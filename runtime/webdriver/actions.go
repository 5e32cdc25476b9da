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
	// fastMove is the motion of a pan that then holds its end.
	fastMove = 100 * time.Millisecond
)

type action map[string]any

// Tap touches a point with W3C actions.
func (s *Session) Tap(ctx context.Context, tap device.Tap) error {
	rest := max(tap.Hold, tapContact)
	return s.touch(ctx, tap.At, rest, pause(rest))
}

// Pan drags a finger with W3C actions, by the pan's profile.
func (s *Session) Pan(ctx context.Context, pan device.Pan) error {
	if pan.Profile == device.EndpointHold {
		return s.touch(ctx, pan.Origin, pan.Duration, move(pan.End(), fastMove), pause(pan.Duration))
	}
	return s.touch(ctx, pan.Origin, pan.Duration, move(pan.End(), pan.Duration))
}

// touch puts a finger down, performs contact, which lasts about length, and lifts it.
func (s *Session) touch(ctx context.Context, at image.Point, length time.Duration, contact ...action) error {
	actions := []action{move(at, 0), {"type": "pointerDown", "button": 0}}
	actions = append(actions, contact...)
	actions = append(actions, action{"type": "pointerUp", "button": 0})
	finger := action{"type": "pointer", "id": "finger", "parameters": action{"pointerType": "touch"}, "actions": actions}
	return s.Within(s.timeout+length).Post(ctx, "/actions", action{"actions": []action{finger}}, nil)
}

func move(to image.Point, duration time.Duration) action {
	return action{"type": "pointerMove", "duration": duration.Milliseconds(), "x": to.X, "y": to.Y}
}

func pause(duration time.Duration) action {
	return action{"type": "pause", "duration": duration.Milliseconds()}
}
