package semantics

import (
	"fmt"

	"maestro-tools/engine"
	"maestro-tools/engine/screen"
)

// constant says where Maestro keeps a value: in a static field of a class, in a
// command that the parser made, or else in a new Orchestra.
type constant struct {
	Class   string `json:"class,omitzero"`
	Command string `json:"command,omitzero"`
	Field   string `json:"field"`
	// ours is the live preset. It is nil for a constant that is kept for reference only.
	ours any
}

func constants() []constant {
	const (
		orchestra = "maestro.orchestra.Orchestra"
		tap       = "maestro.orchestra.TapOnElementCommand"
		scroll    = "scrollUntilVisible: {element: a}"
	)
	return []constant{
		{Field: "lookupTimeoutMs", ours: engine.DefaultTimeout.Milliseconds()},
		{Field: "optionalLookupTimeoutMs", ours: engine.DefaultOptionalTimeout.Milliseconds()},
		{Class: orchestra, Field: "MAX_RETRIES_ALLOWED", ours: engine.MaxRetries},
		{Class: orchestra, Field: "MAX_ERASE_CHARACTERS", ours: engine.DefaultEraseCount},
		{Class: "maestro.Maestro", Field: "ANIMATION_TIMEOUT_MS", ours: engine.DefaultAnimationTimeout.Milliseconds()},
		{Class: "maestro.Maestro", Field: "SCREENSHOT_DIFF_THRESHOLD", ours: screen.StillThreshold},
		{Class: tap, Field: "DEFAULT_REPEAT_DELAY", ours: engine.DefaultTapGap.Milliseconds()},
		{Class: tap, Field: "MAX_TIMEOUT_WAIT_TO_SETTLE_MS", ours: engine.LongestTapSettle.Milliseconds()},
		{Command: "swipe: {direction: UP}", Field: "duration", ours: engine.DefaultSwipeDuration.Milliseconds()},
		{Command: "retry: {commands: [back]}", Field: "maxRetries", ours: engine.DefaultRetries},
		{Command: "inputRandomText", Field: "length", ours: engine.DefaultRandomLength},
		{Command: "assertScreenshot: a", Field: "thresholdPercentage", ours: engine.DefaultScreenshotThreshold},
		{Command: scroll, Field: "timeout", ours: engine.DefaultScrollTimeout.Milliseconds()},
		{Command: scroll, Field: "scrollDuration", ours: engine.DefaultScrollSpeed},
		{Command: scroll, Field: "visibilityPercentage", ours: engine.DefaultScrollVisibility},

		{Class: "maestro.drivers.IOSDriver", Field: "SCREEN_SETTLE_TIMEOUT_MS"},
		{Class: "maestro.drivers.AndroidDriver", Field: "WINDOW_UPDATE_TIMEOUT_MS", ours: screen.AppDelay.Milliseconds()},
	}
}

func compareConstant(c constant, theirs any) []string {
	if c.ours == nil {
		return []string{fmt.Sprintf("constant %s is %v in Maestro, and for reference only", c.Field, theirs)}
	}
	if fmt.Sprint(theirs) == fmt.Sprint(c.ours) {
		return nil
	}
	return []string{fmt.Sprintf("constant %s is %v in Maestro and %v here", c.Field, theirs, c.ours)}
}
