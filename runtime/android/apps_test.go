package android_test

import (
	"maps"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

func launchArgumentsKeepTheirTypes(t *testing.T, open opener) {
	arguments := []device.Argument{{Name: "s", Value: "7"}, {Name: "z", Value: true}, {Name: "i", Value: int64(-7)}, {Name: "l", Value: int64(1 << 31)}, {Name: "d", Value: 1.5}}
	for _, level := range []int{26, 35} {
		r := open(t, androidsim.Options{APILevel: level})
		must(t, r.Launch(t.Context(), app.ID, arguments))
		want := map[string]string{"s": "--es 7", "z": "--ez true", "i": "--ei -7", "l": "--el 2147483648", "d": "--ed 1.5"}
		if level < 33 || r.throughAppium() {
			want["d"] = "--ef 1.5"
		}
		if got := r.phone.LastIntent().Extras; !maps.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func appsThatAreNotThere(t *testing.T, open opener) {
	r, ctx := open(t, androidsim.Options{}), t.Context()
	wantError(t, r.Launch(ctx, "com.example", nil), "refused", "com.example is not installed")
	wantError(t, r.ClearState(ctx, "com.example"), "no effect", "not installed")
	wantError(t, r.ClearKeychain(ctx), "no effect", "keychain")
	must(t, r.SetPermissions(ctx, "com.example", map[string]string{"all": "allow"}))
	for _, id := range []string{"--user", "", "a b", "https://example.com"} {
		for _, err := range []error{r.Launch(ctx, id, nil), r.Stop(ctx, id), r.Kill(ctx, id), r.ClearState(ctx, id), r.SetPermissions(ctx, id, nil)} {
			wantError(t, err, "refused", "not an Android package name")
		}
	}
}

func TestInstall(t *testing.T) {
	r, ctx := newLab(t).open(t, androidsim.Options{}), t.Context()
	must(t, r.Install(ctx, tempFile(t, "my build.APK", androidsim.APK("org.example", "2"))))
	wantError(t, r.Launch(ctx, "org.example", nil), "refused", "no launcher activity")
	wantError(t, r.Install(ctx, tempFile(t, "bad.apk", []byte("junk"))), "fault", "installing bad.apk failed: Failure [INSTALL_PARSE_FAILED_NOT_APK")
	wantError(t, r.Install(ctx, tempFile(t, "app.aab", []byte("junk"))), "refused", "bundletool")
}

func permissionsAreSet(t *testing.T, open opener) {
	r := open(t, androidsim.Options{APILevel: 29})
	for _, c := range []struct {
		set  map[string]string
		want string
	}{
		{map[string]string{"all": "allow", "location": "deny"}, "CAMERA POST_NOTIFICATIONS"},
		{map[string]string{"camera": "unset", "android.permission.ACCESS_FINE_LOCATION": "allow"}, "ACCESS_FINE_LOCATION POST_NOTIFICATIONS"},
		{map[string]string{"all": "unset", "faceid": "allow", "sms": "allow", "android.permission.SYSTEM_ALERT_WINDOW": "allow"}, ""},
	} {
		must(t, r.SetPermissions(t.Context(), app.ID, c.set))
		if got := strings.Join(r.phone.Granted(), " "); got != c.want {
			t.Errorf("after %v: %s", c.set, got)
		}
	}
}

func TestPermissionsThatHoldAreNotSetAgain(t *testing.T) {
	r, all := newLab(t).open(t, androidsim.Options{}), map[string]string{"all": "allow"}
	must(t, r.SetPermissions(t.Context(), app.ID, all))
	must(t, r.SetPermissions(t.Context(), app.ID, all))
	if got := r.phone.Granted(); len(got) != 5 || r.phone.Count("pm grant "+app.ID+" android.permission.CAMERA") != 1 {
		t.Errorf("granted %v in %d commands", got, r.phone.Count("pm grant"))
	}
}

func TestAPermissionThatTheDeviceRefusesIsAWarning(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{Policy: "CAMERA"})
	err := r.SetPermissions(t.Context(), app.ID, map[string]string{"camera": "allow", "notifications": "allow"})
	wantError(t, err, "warning", "policy fixed")
	if strings.Join(r.phone.Granted(), " ") != "POST_NOTIFICATIONS" {
		t.Errorf("granted %v", r.phone.Granted())
	}
	must(t, r.SetPermissions(t.Context(), app.ID, map[string]string{"all": "allow"}))
}

func linksOpen(t *testing.T, open opener) {
	r, ctx := open(t, androidsim.Options{}), t.Context()
	must(t, r.OpenLink(ctx, device.Link{URL: "demo://details/a&b", App: app.ID, AutoVerify: true}))
	if got := r.node("subject").Text; got != "About a&b" || r.phone.LastIntent().Package != app.ID {
		t.Errorf("got %q from %+v", got, r.phone.LastIntent())
	}
	for _, link := range []string{"other://x", "other://x y"} {
		wantError(t, r.OpenLink(ctx, device.Link{URL: link}), "refused", "no app on the device opens the link "+link)
	}
	must(t, r.OpenLink(ctx, device.Link{URL: "https://example.com/1", Browser: true}))
	r.node("terms_accept")
	if r.phone.LastIntent().Package != "com.android.chrome" {
		t.Errorf("got %+v", r.phone.LastIntent())
	}
	must(t, r.OpenLink(ctx, device.Link{URL: "https://example.com/2", App: app.ID, AutoVerify: true}))
	if got := r.node("url_bar").Text; got != "https://example.com/2" {
		t.Errorf("got %q", got)
	}
}

func aCrashIsReportedOnce(t *testing.T, open opener) {
	r := open(t, androidsim.Options{})
	for range 2 {
		r.launched().tap("crash")
		// Appium follows the log in its own time.
		var err error
		eventually(t, "the crash", func() bool { _, err = r.Capture(t.Context(), device.Want{}); return err != nil })
		wantError(t, err, "crash", "the app "+app.ID+" crashed: java.lang.IllegalStateException: asked to crash")
		r.node("workspace")
	}
	must(t, r.launched().Press(t.Context(), "home"))
	r.node("workspace") // an earlier crash is not this one
}

func theLogHasEachLineOnceAndNothingTyped(t *testing.T, open opener) {
	r := open(t, androidsim.Options{})
	for _, launches := range []int{2, 0, 1} {
		for range launches {
			r.launched().tap("password")
			must(t, r.Type(t.Context(), "x"))
		}
		var log string
		eventually(t, "the log", func() bool {
			more, err := r.Log(t.Context())
			must(t, err)
			log += strings.TrimPrefix(more, "--------- beginning of main\n")
			return strings.Count(log, "START") >= launches
		})
		if strings.Count(log, "\n") != launches {
			t.Errorf("after %d launches: %q", launches, log)
		}
	}
}
