package android

import (
	"testing"
	"time"
)

// The simulated phone shows every effect at once, so one look is enough.
func init() { limits.effect = 0 }

// Hurry shortens the waits that a test is about to sit through.
func Hurry(t *testing.T) {
	before := limits
	t.Cleanup(func() { limits = before })
	limits.page = time.Second
	limits.window, limits.start, limits.helperInstall, limits.repeat = 0, time.Second, time.Second, 10*time.Millisecond
}
