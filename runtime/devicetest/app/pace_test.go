package app_test

import (
	"testing"
	"testing/synctest"
	"time"

	"maestro-tools/runtime/devicetest/app"
)

func find(a *app.App, id string) *app.Element {
	for _, e := range a.Screen().Children {
		if e.ID == id {
			return e
		}
	}
	return nil
}

func TestASlowApp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := new(app.App)
		a.SetPace(app.Pace{Delay: time.Second, Transition: time.Second, Splash: time.Second})
		a.Launch(nil)
		if !a.CaptureFails() {
			t.Error("the splash screen was captured")
		}
		a.Tap(find(a, "username").Bounds.Min, 0)
		a.Type("lost")
		time.Sleep(time.Second)
		a.Type("kept")
		if got := a.Field("username"); got != "kept" {
			t.Errorf("the field holds %q", got)
		}
		a.FailCaptures(1)
		if first, second := a.CaptureFails(), a.CaptureFails(); !first || second {
			t.Errorf("the captures failed: %t, %t", first, second)
		}

		a.Tap(find(a, "open-details").Bounds.Min, 0)
		for _, want := range []struct {
			title string
			x     int
		}{{"Demo", 20}, {"Demo", 20}, {"Details", 381}, {"Details", 201}, {"Details", 20}} {
			if got := find(a, "title"); got.Text != want.title || got.Bounds.Min.X != want.x {
				t.Errorf("got %q at %v, want %v", got.Text, got.Bounds, want)
			}
			time.Sleep(500 * time.Millisecond)
		}
	})
}
