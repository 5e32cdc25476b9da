package android_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

func aStartAfterClearStateOutlivesTheOldTask(t *testing.T, open opener) {
	r := open(t, androidsim.Options{APILevel: 34, Closing: time.Hour}).launched()
	for _, start := range []func(context.Context) error{
		func(ctx context.Context) error { return r.Launch(ctx, app.ID, nil) },
		func(ctx context.Context) error {
			return r.OpenLink(ctx, device.Link{URL: "demo://details/x", App: app.ID})
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 14*time.Second)
		defer cancel()
		must(t, r.ClearState(ctx, app.ID))
		must(t, start(ctx))
		r.node("title")
	}
}

func TestAStartWaitsOnlyWhileTheOldTaskIsThere(t *testing.T) {
	l := newLab(t)
	for level, most := range map[int]int{33: 0, 34: 1} {
		r := l.open(t, androidsim.Options{APILevel: level}).launched()
		must(t, r.ClearState(t.Context(), app.ID))
		r.launched()
		if r.phone.Count("dumpsys activity") > most {
			t.Errorf("API level %d: %d looks at the tasks", level, r.phone.Count("dumpsys activity"))
		}
	}
}

func TestAStartThatAndroidLosesIsSentOnceMore(t *testing.T) {
	r, ctx := newLab(t).open(t, androidsim.Options{APILevel: 33}), t.Context()
	android.Hurry(t)
	r.phone.LoseStarts(1)
	r.launched().node("title")

	must(t, r.Stop(ctx, app.ID))
	r.phone.LoseStarts(2)
	wantError(t, r.Launch(ctx, app.ID, nil), "fault", "was started twice")

	r.phone.LoseStarts(1)
	r.phone.Before(func(request string) {
		if strings.HasPrefix(request, "pidof") {
			r.phone.App.Launch(nil)
			r.phone.App.Crash()
		}
	})
	wantError(t, r.Launch(ctx, app.ID, nil), "crash", "asked to crash")
}
