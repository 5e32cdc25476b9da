package android_test

import (
	"image"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

// unsettle changes every setting twice.
func (r rig) unsettle() {
	ctx := r.t.Context()
	for _, orientation := range []device.Orientation{device.UpsideDown, device.LandscapeRight} {
		must(r.t, r.SetOrientation(ctx, orientation))
		must(r.t, r.SetLocation(ctx, 52.3702, -0.00001))
		must(r.t, r.SetAirplaneMode(ctx, true))
	}
}

func settingsTakeEffect(t *testing.T, open opener) {
	r := open(t, androidsim.Options{}).launched()
	r.node("title")
	r.unsettle()
	screen, err := r.Capture(t.Context(), device.Want{})
	must(t, err)
	on, err := r.AirplaneMode(t.Context())
	must(t, err)
	settings := r.phone.Settings()
	if !on || settings["user_rotation"] != "3" || settings["provider gps"][:9] != "52.3702,-" || screen.Viewport != image.Rect(0, 0, app.Height, app.Width) {
		t.Errorf("airplane mode %t, viewport %v, %v", on, screen.Viewport, settings)
	}
	must(t, r.Close())
	// Appium accepts resetGeolocation and does nothing.
	settings = r.phone.Settings()
	if settings["airplane_mode_on"] != "0" || settings["user_rotation"] == "3" || settings["provider gps"] != "" && !r.throughAppium() {
		t.Errorf("left %v", settings)
	}
}

func TestCloseRestoresEverythingEvenWithoutTheHelper(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{})
	before := r.phone.Settings()
	r.unsettle()
	_, err := r.Record(t.Context(), filepath.Join(t.TempDir(), "never stopped.mp4"))
	must(t, err)
	r.phone.KillHelper()
	must(t, r.Close())
	if !maps.Equal(r.phone.Settings(), before) {
		t.Errorf("left %v, found %v", r.phone.Settings(), before)
	}
}

func TestCloseSaysWhatItCouldNotRestore(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{})
	must(t, r.SetAirplaneMode(t.Context(), true))
	r.phone.Unplug()
	wantError(t, r.Close(), "lost", "could not restore airplane mode")
}

func TestTheNextRunPutsBackWhatAKilledOneChanged(t *testing.T) {
	l := newLab(t)
	r := l.open(t, androidsim.Options{})
	before := r.phone.Settings()
	before["night"] = "auto" // which is what an unset theme reads as
	r.unsettle()
	must(t, r.SetDarkMode(t.Context(), true))
	_, err := r.Record(t.Context(), filepath.Join(t.TempDir(), "never stopped.mp4"))
	must(t, err)
	android.Abandon(r.Device)

	next := open(t, android.Options{}, r.phone.Serial)
	if !maps.Equal(r.phone.Settings(), before) {
		t.Errorf("left %v, found %v", r.phone.Settings(), before)
	}
	must(t, next.Close())
	open(t, android.Options{}, r.phone.Serial)
	if r.phone.Count("cmd uimode night auto") != 1 {
		t.Error("a third run put the theme back again")
	}
}

func TestAVideoThatEndedEarlyIsKeptAndWarnedOf(t *testing.T) {
	r, file := newLab(t).open(t, androidsim.Options{APILevel: 33}), filepath.Join(t.TempDir(), "v.mp4")
	stop, err := r.Record(t.Context(), file)
	must(t, err)
	r.phone.EndRecording()
	wantError(t, stop(t.Context()), "warning", "ends early")
	if video, _ := os.ReadFile(file); string(video) != androidsim.Video {
		t.Errorf("recorded %q", video)
	}
}

func TestWhatADeviceCannotDo(t *testing.T) {
	r, ctx := newLab(t).open(t, androidsim.Options{APILevel: 27, Portrait: true, NoRecorder: true}), t.Context()
	wantError(t, r.SetLocation(ctx, 1, 2), "refused", "Android 12")
	wantError(t, r.SetAirplaneMode(ctx, true), "refused", "Android 9")
	wantError(t, r.SetOrientation(ctx, device.LandscapeLeft), "no effect", "keeps its own orientation")
	wantError(t, r.AddMedia(ctx, []string{"notes.txt"}), "refused", "not a PNG")
	_, err := r.Record(ctx, filepath.Join(t.TempDir(), "v.mp4"))
	wantError(t, err, "refused", "unable to create video/avc codec")
}

func TestTheLocationIsSentAgainUntilTheEnd(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{})
	android.Hurry(t)
	must(t, r.SetLocation(t.Context(), 1, 2))
	must(t, r.SetLocation(t.Context(), 3, 4))
	eventually(t, "more fixes", func() bool {
		return r.phone.Count("cmd location providers set-test-provider-location gps --location 3,4") > 2
	})
	if got := r.phone.Settings()["provider gps"]; got != "3,4" {
		t.Errorf("the phone is at %s", got)
	}
	must(t, r.Close())
}

func mediaAndRecording(t *testing.T, open opener) {
	for level, scan := range map[int]string{28: "am broadcast", 29: "am broadcast", 35: "content call"} {
		r, ctx := open(t, androidsim.Options{APILevel: level}), t.Context()
		picture := "it's ü.PNG"
		if r.throughAppium() {
			scan, picture = "am broadcast", "it_s_ü.PNG"
		}
		before := r.phone.Settings()
		must(t, r.AddMedia(ctx, []string{tempFile(t, "it's ü.PNG", []byte("picture")), tempFile(t, "b.mp4", []byte("film"))}))
		if string(r.phone.File("/sdcard/Pictures/"+picture)) != "picture" || string(r.phone.File("/sdcard/Movies/b.mp4")) != "film" || r.phone.Count(scan) == 0 {
			t.Errorf("API level %d: the files did not arrive, or were not scanned", level)
		}
		file := filepath.Join(t.TempDir(), "v.mp4")
		stop, err := r.Record(ctx, file)
		must(t, err)
		must(t, stop(ctx))
		if video, _ := os.ReadFile(file); string(video) != androidsim.Video || !maps.Equal(r.phone.Settings(), before) {
			t.Errorf("API level %d: recorded %q and left %v", level, video, r.phone.Settings())
		}
	}
}
