package android_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

func aTapIsNeverSentTwice(t *testing.T, open opener) {
	r := open(t, androidsim.Options{}).launched()
	r.phone.DropReply("POST /actions")
	wantError(t, r.Tap(t.Context(), r.aim("add")), "fault", "not sent again")
	if got := r.node("count").Text; got != "Count: 1" || r.phone.Count("POST /actions") != 1 {
		t.Errorf("%s after %d taps", got, r.phone.Count("POST /actions"))
	}
}

// tour opens a phone and uses each way of talking to it, up to the first error.
func tour(ctx context.Context, t *testing.T, phone *androidsim.Phone) error {
	d, err := android.New(android.Options{}).Open(ctx, phone.Serial)
	if err != nil {
		return err
	}
	defer d.Close()
	var stop func(context.Context) error
	for _, step := range []func() error{
		func() error {
			return d.SetPermissions(ctx, app.ID, map[string]string{"all": "deny", "camera": "allow"})
		},
		func() error { return d.Launch(ctx, app.ID, nil) },
		func() (err error) { stop, err = d.Record(ctx, filepath.Join(t.TempDir(), "v.mp4")); return err },
		func() error { return stop(ctx) },
		func() error { return d.Tap(ctx, device.Tap{At: image.Pt(200, 130)}) },
		func() error { return d.Type(ctx, "é") },
		func() error { return d.AddMedia(ctx, []string{tempFile(t, "a.png", []byte("x"))}) },
		func() error { _, err := d.Screenshot(ctx); return err },
		func() error { phone.Before(nil); return nil },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// atEachRequest repeats the tour, with the fault one request later each time, until it comes too late.
func atEachRequest(t *testing.T, fault func(*androidsim.Phone, context.CancelFunc), check func(*testing.T, *androidsim.Phone, error)) {
	l := newLab(t)
	for n, struck := int32(1), true; struck; n++ {
		struck = false // also if -run leaves the subtest out
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			phone := l.Attach(t, androidsim.Options{})
			var requests atomic.Int32
			phone.Before(func(request string) {
				if requests.Add(1) == n {
					t.Log("at", request)
					fault(phone, cancel)
				}
			})
			err := tour(ctx, t, phone)
			struck = requests.Load() >= n
			if struck {
				check(t, phone, err)
			} else if err != nil || n < 30 {
				t.Errorf("the tour ended after %d requests: %v", n, err)
			}
		})
	}
}

func TestPullingTheDeviceAtEachRequest(t *testing.T) {
	atEachRequest(t, func(phone *androidsim.Phone, _ context.CancelFunc) { phone.Unplug() },
		func(t *testing.T, phone *androidsim.Phone, err error) {
			wantError(t, err, "lost", "lost Android device "+phone.Serial+": it was disconnected")
		})
}

func TestInterruptingAtEachRequestLeavesNoHelper(t *testing.T) {
	atEachRequest(t, func(_ *androidsim.Phone, cancel context.CancelFunc) { cancel() },
		func(t *testing.T, phone *androidsim.Phone, err error) {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			eventually(t, "the helper to end", func() bool { return !phone.HelperRunning() })
			if clip := phone.Settings()["clipboard"]; clip != "" {
				t.Errorf("the clipboard holds %q", clip)
			}
		})
}

func TestEachLossHasItsOwnMessage(t *testing.T) {
	l := newLab(t)
	dead, orphan := l.open(t, androidsim.Options{}), l.open(t, androidsim.Options{})
	capture := func(r rig) error { _, err := r.Capture(t.Context(), device.Want{}); return err }
	dead.phone.KillHelper()
	wantError(t, capture(dead), "lost", "the UiAutomator2 helper on device "+dead.phone.Serial+" has stopped")
	l.Kill()
	wantError(t, capture(orphan), "lost", "the adb server at")
	must(t, errors.Join(dead.Close(), orphan.Close()))
}

func inputThatAndroidTurnsDown(t *testing.T, open opener) {
	r, ctx := open(t, androidsim.Options{}).launched(), t.Context()
	r.phone.RefuseInputs(1)
	wantError(t, r.Tap(ctx, r.aim("add")), "fault", "USB debugging (Security settings)")
	r.tap("username")
	r.phone.RefuseInputs(3)
	wantError(t, r.Tap(ctx, r.aim("username")), "warning", "turned down a part")
	wantError(t, r.Press(ctx, "volume up"), "warning", "turned down a part")
	wantError(t, r.Type(ctx, "abc"), "warning", "turned down a part")
	if r.phone.App.Field("username") != "abc" {
		t.Errorf("the typing ended at %q", r.phone.App.Field("username"))
	}
	r.phone.LoseKey("x")
	wantError(t, r.Type(ctx, "1x2\n"), "fault", "lacks a part of the text")
	r.tap("password")
	wantError(t, r.Type(ctx, "1x2"), "fault", "lacks a part of the text")
}

func aDoubleTapIsOneRequest(t *testing.T, open opener) {
	r := open(t, androidsim.Options{}).launched()
	tap := r.aim("add")
	tap.Repeats, tap.Gap = 1, 100*time.Millisecond
	must(t, r.Tap(t.Context(), tap))
	if r.node("count").Text != "Count: 2" || r.phone.Count("POST /actions") != 1 {
		t.Errorf("%s after %d requests", r.node("count").Text, r.phone.Count("POST /actions"))
	}
}
