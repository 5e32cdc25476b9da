package android

import (
	"context"
	"slices"
	"time"

	"maestro-tools/runtime/device"
)

const (
	pasteCode = 279
	// backspace is the W3C name of that key.
	backspace = '\uE003'
	// keysPerCall keeps a request under the helper's limit of 64 KiB.
	keysPerCall = 200
	// keyPause is Maestro's. It lets an app that rewrites its field after each key keep up.
	keyPause = 75 * time.Millisecond
)

var keyCodes = map[device.Key]int{
	"enter": 66, "backspace": 67, "back": 4, "home": 3, "lock": 276, "power": 26,
	"volume up": 24, "volume down": 25, "escape": 111, "tab": 61,

	"remote dpad up": 19, "remote dpad down": 20, "remote dpad left": 21, "remote dpad right": 22, "remote dpad center": 23,
	"remote media play pause": 85, "remote media stop": 86, "remote media next": 87,
	"remote media previous": 88, "remote media rewind": 89, "remote media fast forward": 90,
	"remote system navigation up": 280, "remote system navigation down": 281,
	"remote button a": 96, "remote button b": 97, "remote menu": 82,
	"tv input": 178, "tv input hdmi 1": 243, "tv input hdmi 2": 244, "tv input hdmi 3": 245,
}

func (a *automator) Press(ctx context.Context, key device.Key) error {
	code, ok := keyCodes[key]
	if !ok {
		return device.Refused("Android has no key %q", key)
	}
	return a.injected(ctx, a.routes.pressKey(ctx, code))
}

func (a *automator) Back(ctx context.Context) error { return a.Press(ctx, "back") }

func (a *automator) Erase(ctx context.Context, characters int) error {
	var warned warnings
	for ; characters > 0; characters -= keysPerCall {
		err := a.strike(ctx, slices.Repeat([]rune{backspace}, min(characters, keysPerCall)), 0)
		if err := warned.fatal(err); err != nil {
			return err
		}
	}
	return warned.first
}

// strike sends real key events in one request, with a pause after each key.
func (a *automator) strike(ctx context.Context, keys []rune, pause time.Duration) error {
	return a.injected(ctx, a.session.Strike(ctx, keys, pause))
}
