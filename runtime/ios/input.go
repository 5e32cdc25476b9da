package ios

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

// maxErase is about half an hour of key presses.
const maxErase = 100_000

func (d *iphone) Type(ctx context.Context, text string) error {
	if text == "" {
		return nil
	}
	return refusal(d.agent.keys(ctx, text), "type")
}

func (d *iphone) Erase(ctx context.Context, characters int) error {
	if characters > maxErase {
		return device.Refused("cannot erase more than %d characters at once", maxErase)
	}
	return d.Type(ctx, strings.Repeat("\b", max(characters, 0)))
}

var (
	typedKeys = map[device.Key]string{"enter": "\n", "backspace": "\b", "tab": "\t"}
	buttons   = map[device.Key]string{"home": "home", "volume up": "volumeUp", "volume down": "volumeDown"}
)

func (d *iphone) Press(ctx context.Context, key device.Key) error {
	switch {
	case typedKeys[key] != "":
		return d.Type(ctx, typedKeys[key])
	case key == "lock":
		return d.agent.send(ctx, lockScreen, nil, nil)
	case buttons[key] == "":
		return device.NoEffect("iOS has no %s key", key)
	case key != "home" && d.agent.simulated:
		return device.NoEffect("an iOS simulator has no volume buttons")
	}
	return d.agent.send(ctx, pressButton, fields{"name": buttons[key]}, nil)
}

func (d *iphone) Back(context.Context) error { return device.NoEffect("iOS has no back button") }

// HideKeyboard does what Maestro does, as iOS has no command for it: a short
// swipe up from the centre and then one to the left, which most apps take as a hint.
func (d *iphone) HideKeyboard(ctx context.Context) error {
	screen, err := d.Viewport(ctx)
	if err != nil {
		return err
	}
	if up, err := d.keyboardUp(ctx, screen); !up {
		return err
	}
	return d.agent.awaitingAnimations(ctx, func() error {
		for _, delta := range []image.Point{{Y: -screen.Dy() * 3 / 100}, {X: -screen.Dx() * 3 / 100}} {
			pan := device.Pan{Origin: screen.Size().Div(2), Delta: delta, Duration: 50 * time.Millisecond, Profile: device.EndpointHold}
			if err := d.Pan(ctx, pan); err != nil {
				return err
			}
			if up, err := d.keyboardUp(ctx, screen); !up {
				return err
			}
		}
		return device.Refused("the keyboard stays up; tap something that dismisses it, or press Enter")
	})
}

// keyboardUp overlooks a keyboard that waits below the screen.
func (d *iphone) keyboardUp(ctx context.Context, screen image.Rectangle) (bool, error) {
	found, err := d.agent.find(ctx, `type == "XCUIElementTypeKeyboard"`)
	return slices.ContainsFunc(found, func(e element) bool { return e.Rect.bounds().Overlaps(screen) }), err
}
