package engine

import (
	"image"
	"strconv"
	"strings"
	"time"

	"maestro-tools/analysis/lazy"
	"maestro-tools/engine/script"
)

// The defaults of Timeouts.
const (
	DefaultTimeout         = 17 * time.Second
	DefaultOptionalTimeout = 7 * time.Second
	DefaultScriptTimeout   = script.DefaultTimeout
)

// These are exported because the conformance tests hold them against Maestro's.
const (
	MaxRetries          = 3
	DefaultRetries      = 1
	DefaultEraseCount   = 50
	DefaultRandomLength = 8

	DefaultSwipeDuration = 400 * time.Millisecond
	DefaultTapGap        = 100 * time.Millisecond
	LongestTapSettle     = 30 * time.Second

	DefaultScrollTimeout    = 20 * time.Second
	DefaultScrollSpeed      = 40
	DefaultScrollVisibility = 100 // percent

	DefaultAnimationTimeout    = 15 * time.Second
	DefaultScreenshotThreshold = 95.0 // percent of pixels that must match
)

// Recording and travel.
const (
	shortestRecording  = 3 * time.Second
	defaultTravelSpeed = 4.0 // metres a second
	travelSteps        = 50  // on each leg
)

// cleanUpTimeout bounds what is still done for a flow that failed or was stopped.
const cleanUpTimeout = 5 * time.Second

// systemBar is the most that a phone's status bar or navigation bar takes, in percent of the screen's long side.
const systemBar = 7

// Gestures. Places are percentages of the viewport.
const (
	longPress         = 3 * time.Second
	shortestPan       = 16 * time.Millisecond
	longestPan        = 10 * time.Second
	iosScrollDuration = 333 * time.Millisecond

	// A swipe from an element or in a container ends at one of these.
	nearEdge, farEdge = 10, 90
	// edgeMargin, in units, keeps a sideways swipe off the system's back gesture.
	edgeMargin = 8

	// Centring begins once this much of the element shows, and ends within a
	// fifth of the screen from its middle.
	centringFraction  = 0.1
	centringMargin    = 5
	maxCentringChecks = 5
)

// swipePresets holds the ends of a swipe by direction alone. The sideways ones stay inside the page.
var swipePresets = map[string][2]image.Point{
	"LEFT":  {{85, 50}, {15, 50}},
	"RIGHT": {{15, 50}, {85, 50}},
	"UP":    {{50, 50}, {50, 10}},
	"DOWN":  {{50, 20}, {50, 90}},
}

var (
	iosSwipeUp = [2]image.Point{{50, 90}, {50, 10}}
	webScroll  = [2]image.Point{{50, 50}, {50, 0}}
)

// Limits on what one step may ask for.
const (
	maxCharacters = 100_000
	// maxPrinted bounds the bytes of `console.log`, where no line counts for less than shortestLine.
	maxPrinted, shortestLine = 1 << 20, 128
)

// scrollDuration is how long one swipe of `scrollUntilVisible` lasts.
func scrollDuration(speed int) time.Duration {
	if speed > 100 {
		return 40 * time.Millisecond
	}
	return time.Duration(10*(100-max(speed, -1000))+1) * time.Millisecond
}

var decimalNumber = lazy.Regexp(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// truthy is the truthiness table: false is blank, `false` in any case, exactly
// `undefined` or `null`, or a number equal to zero.
func truthy(text string) bool {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || strings.EqualFold(text, "false") || text == "undefined" || text == "null" {
		return false
	}
	number, _ := strconv.ParseFloat(trimmed, 64)
	return number != 0 || !decimalNumber().MatchString(trimmed)
}
