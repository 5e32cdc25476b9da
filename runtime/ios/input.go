package ios

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"maestro-tools/runtime/device"
)

// keysPerSecond is Maestro's pace, at which iOS loses no characters.
const keysPerSecond = 30

// firstKeyRest lets the keyboard finish what the first key starts, such as
// autocorrection. It drops the keys that come meanwhile.
var firstKeyRest = 500 * time.Millisecond

// maxErase is about an hour of key presses.
const maxErase = 100_000

func (d *iphone) Type(ctx context.Context, text string) error {
	first, rest, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	if err := d.agent.keys(ctx, first); err != nil || rest == "" {
		return err
	}
	if err := device.Sleep(ctx, firstKeyRest); err != nil {
		return err
	}
	return d.agent.keys(ctx, rest)
}

func (d *iphone) Erase(ctx context.Context, characters int) error {
	if characters > maxErase {
		return fmt.Errorf("cannot erase more than %d characters at once", maxErase)
	}
	return d.Type(ctx, strings.Repeat("\b", max(characters, 0)))
}

func (d *iphone) Press(ctx context.Context, key device.Key) error {
	switch key {
	case "enter":
		return d.Type(ctx, "\n")
	case "backspace":
		return d.Type(ctx, "\b")
	case "tab":
		return d.Type(ctx, "\t")
	case "lock":
		return d.agent.send(ctx, lockScreen, nil, nil)
	case "home":
		return d.agent.send(ctx, pressButton, fields{"name": "home"}, nil)
	case "volume up":
		return d.pressVolume(ctx, "volumeUp")
	case "volume down":
		return d.pressVolume(ctx, "volumeDown")
	}
	return device.NoEffect("iOS has no %s key", key)
}

func (d *iphone) pressVolume(ctx context.Context, button string) error {
	if d.agent.simulated {
		return device.NoEffect("an iOS simulator has no volume buttons")
	}
	return d.agent.send(ctx, pressButton, fields{"name": button}, nil)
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
