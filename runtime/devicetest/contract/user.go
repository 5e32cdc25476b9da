package contract

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/device"
)

// patience bounds a wait for what must come. Only a failure takes that long.
const patience = 20 * time.Second

// user works the app through the port alone.
type user struct {
	Subject
	t   *testing.T
	ctx context.Context
}

func (u *user) on(platform device.Platform) bool { return u.Device.Info().Platform == platform }

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

// may also accepts that the platform has nothing to do, and reports whether it did something.
func (u *user) may(err error) bool {
	u.t.Helper()
	if _, idle := errors.AsType[*device.NoEffectError](err); idle {
		return false
	}
	u.must(err)
	return true
}

// launch stops the app first, as launchApp does.
func (u *user) launch(arguments ...device.Argument) {
	u.t.Helper()
	u.may(u.Device.Stop(u.ctx, u.App))
	u.must(u.Device.Launch(u.ctx, u.App, arguments))
}

// screen captures a screen at rest. A simulated phone always is.
func (u *user) screen() *device.Screen {
	u.t.Helper()
	if idler, ok := u.Device.(device.Idler); ok {
		activity, err := idler.AwaitIdle(u.ctx, patience, device.Idle)
		u.must(err)
		if activity != device.Idle {
			u.t.Fatal("the screen never came to rest")
		}
	}
	screen, err := u.Device.Capture(u.ctx, device.Want{})
	u.must(err)
	return screen
}

// lookup returns the node with an id, less any package prefix, or nil.
func (u *user) lookup(id string) *device.Node {
	u.t.Helper()
	for n := range u.screen().Root.All() {
		if slices.ContainsFunc(n.IDs, func(own string) bool { return own == id || strings.HasSuffix(own, "/"+id) }) {
			return n
		}
	}
	return nil
}

func (u *user) shows(id string) bool {
	u.t.Helper()
	n := u.lookup(id)
	return n != nil && !n.Hidden && !n.Shown.Empty()
}

func (u *user) find(id string) *device.Node {
	u.t.Helper()
	n := u.lookup(id)
	if n == nil {
		u.t.Fatalf("no node has the id %q", id)
	}
	return n
}

// expect checks that a node has a text, in any of the fields that a selector reads.
func (u *user) expect(id, text string) {
	u.t.Helper()
	n := u.find(id)
	if texts := []string{n.Text, n.Hint, n.Label}; !slices.Contains(texts, text) {
		u.t.Fatalf("%s has the texts %q, want %q", id, texts, text)
	}
}

func (u *user) tap(id string) {
	u.t.Helper()
	u.must(u.Device.Tap(u.ctx, device.Tap{At: device.Centre(u.find(id).Shown)}))
}

func (u *user) fill(id, text string) {
	u.t.Helper()
	u.tap(id)
	u.must(u.Device.Type(u.ctx, text))
}
