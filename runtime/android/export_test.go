package android

import (
	"testing"
	"time"

	"maestro-tools/runtime/device"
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

// Abandon leaves a phone as a killed run does: nothing goes on, and nothing is put back.
func Abandon(d device.Device) {
	p := d.(*phone)
	p.stopFixes()
	p.helper.stop()
	p.release()
	p.release = nil
}
