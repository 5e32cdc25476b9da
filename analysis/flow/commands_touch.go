package flow

import (
	"errors"
	"strconv"
	"time"

	"maestro-tools/analysis/syntax"
)

var TapOn = define(Spec{
	Name: "tapOn", Since: "1.0.0", Doc: "Taps an element, or a point on the screen.",
	Example: "- tapOn: Sign in", mistaken: []string{"tap", "click", "clickon", "press"},
}, own(tapSelector))

var DoubleTapOn = define(Spec{
	Name: "doubleTapOn", Since: "1.29.0", Doc: "Taps an element or a point twice.",
	Example: "- doubleTapOn:\n    id: photo",
}, own(tapSelector))

var LongPressOn = define(Spec{
	Name: "longPressOn", Since: "1.3.6", Doc: "Holds a finger on an element or a point for three seconds.",
	Example: "- longPressOn: Woollen socks",
}, own(tapSelector))

var Scroll = define(Spec{
	Name: "scroll", Since: "1.0.0", Doc: "Scrolls down by part of a screen.",
	Example: "- scroll", Bare: true, mistaken: []string{"scrolldown"},
}, command[NoArgs](text).advise(map[string]string{
	"direction": "`scroll` only goes down; use `swipe` or `scrollUntilVisible`",
}).codec())

type ScrollUntilVisibleArgs struct {
	Element *Selector
	// Direction is "UP", "DOWN", "RIGHT" or "LEFT".
	Direction                                   Literal[string]
	Timeout                                     Value[time.Duration]
	Speed                                       Value[int]
	VisibilityPercentage, WaitToSettleTimeoutMs Literal[int]
	CenterElement                               Literal[bool]
}

var ScrollUntilVisible = define(Spec{
	Name: "scrollUntilVisible", Since: "1.20.0", Doc: "Scrolls until an element is in view.",
	Example: "- scrollUntilVisible:\n    element: Woollen socks\n    direction: DOWN", mistaken: []string{"scrollto"},
}, func() codec[ScrollUntilVisibleArgs] {
	type A = ScrollUntilVisibleArgs
	direction := choices{values: []string{"UP", "DOWN", "RIGHT", "LEFT"}, same: enumerated}.codec()
	speed := evaluated(Integer, func(text string) (int, error) {
		value, err := strconv.Atoi(text)
		if err != nil {
			return 0, errors.New("is not a whole number from 0 to 100")
		}
		return value, nil
	})
	return command(text,
		req("element", selector.pointer(), func(a *A) **Selector { return &a.Element }, "The element to bring into view."),
		opt("direction", direction, func(a *A) *Literal[string] { return &a.Direction }, "Where the element lies.").or("DOWN").notNull(),
		opt("timeout", milliseconds, func(a *A) *Value[time.Duration] { return &a.Timeout }, "How long to keep scrolling, in milliseconds.").or("20000").notNull(),
		opt("speed", speed, func(a *A) *Value[int] { return &a.Speed }, "How fast each swipe is, from 0 to 100.").or("40").notNull(),
		opt("visibilityPercentage", integer, func(a *A) *Literal[int] { return &a.VisibilityPercentage }, "How much of the element must show, from 0 to 100.").or("100"),
		opt("centerElement", boolean, func(a *A) *Literal[bool] { return &a.CenterElement }, "Keeps scrolling until the element is near the middle.").or("false"),
		opt("waitToSettleTimeoutMs", integer, func(a *A) *Literal[int] { return &a.WaitToSettleTimeoutMs }, settleDoc),
	).check(func(d *decoder, a *A, n *syntax.Node) {
		d.inheritOptional(a.Element)
		if pair, ok := n.Pair("visibilityPercentage"); ok {
			a.VisibilityPercentage = Literal[int]{pair.Value.Span, min(max(a.VisibilityPercentage.Value, 0), 100)}
		}
	}).codec()
}())

var Back = define(Spec{
	Name: "back", Since: "1.0.0", Doc: "Goes back, as Android's back button or a browser's does.",
	Example: "- back", Bare: true, mistaken: []string{"goback", "pressback"},
}, command[NoArgs](text).codec())

var HideKeyboard = define(Spec{
	Name: "hideKeyboard", Since: "1.6.0", Doc: "Puts the on-screen keyboard away.",
	Example: "- hideKeyboard", Bare: true, mistaken: []string{"dismisskeyboard", "closekeyboard"},
}, command[NoArgs](text).codec())

type PressKeyArgs struct {
	// Key is spelt as in the list of keys, such as "Volume Up".
	Key Literal[string]
}

var keys = choices{
	values: []string{
		"Enter", "Backspace", "Back", "Home", "Escape", "Tab", "Lock", "Power", "Volume Up", "Volume Down",
		"Remote Dpad Up", "Remote Dpad Down", "Remote Dpad Left", "Remote Dpad Right", "Remote Dpad Center",
		"Remote Media Play Pause", "Remote Media Stop", "Remote Media Next", "Remote Media Previous",
		"Remote Media Rewind", "Remote Media Fast Forward", "Remote System Navigation Up", "Remote System Navigation Down",
		"Remote Button A", "Remote Button B", "Remote Menu", "TV Input", "TV Input HDMI 1", "TV Input HDMI 2", "TV Input HDMI 3",
	},
	same:     anyCase,
	mistaken: map[string]string{"return": "Enter", "done": "Enter", "go": "Enter", "delete": "Backspace", "del": "Backspace"},
}

var PressKey = define(Spec{
	Name: "pressKey", Since: "1.4.1", Doc: "Presses a key or a hardware button.",
	Example: "- pressKey: Enter",
}, command(verbatim,
	req("key", keys.codec(), func(a *PressKeyArgs) *Literal[string] { return &a.Key }, "The key's name, in any case."),
).short(asWritten).codec())

var actions = choices{values: []string{"back", "hideKeyboard", "scroll", "clearKeychain", "pasteText"}, same: exactly}.codec()

var _ = define(Spec{
	Name: "action", Since: "1.0.0", Doc: "An older spelling of five commands that take no value.",
	Example: "- action: back", ParseOnly: true,
}, codec[NoArgs]{actions.shape, func(d *decoder, n *syntax.Node) NoArgs {
	if name := actions.read(d, n); name.IsSet() {
		d.start(Lookup(name.Value), d.slot.Key)
	}
	return NoArgs{}
}})
