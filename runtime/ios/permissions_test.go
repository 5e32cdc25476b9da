package ios_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/ios"
)

func TestSimulatorPermissions(t *testing.T) {
	each(t, []route{simulator, appiumSimulator}, func(t *testing.T, d rig) {
		must(t, d.SetPermissions(t.Context(), app.ID, map[string]string{
			"photos": "unset", "all": "deny", "location": "inuse", "medialibrary": "allow", "camera": "allow", "sms": "allow",
		}))
		want := []string{"revoke all", "grant location", "grant media-library", "reset photos"}
		if diff := cmp.Diff(want, d.sim.State().Privacy); diff != "" {
			t.Error(diff)
		}
		wantError(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"location": "often"}), "fault", "always, inuse, never")
		wantError(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"all": "yes"}), "fault", "allow, deny or unset")
	})
}

func TestRepeatedPermissionsSpareARunningApp(t *testing.T) {
	d, all := simulator.open(t), map[string]string{"all": "allow"}
	must(t, d.SetPermissions(t.Context(), app.ID, all))
	must(t, d.Launch(t.Context(), app.ID, nil))
	must(t, d.SetPermissions(t.Context(), app.ID, all))
	if d.sim.App.State() != app.Foreground {
		t.Error("the app was ended")
	}
	must(t, d.ClearState(t.Context(), app.ID))
	must(t, d.SetPermissions(t.Context(), app.ID, all))
	if calls := d.sim.State().Privacy; len(calls) != 2 {
		t.Errorf("privacy calls: %q", calls)
	}
}

func TestSimUtilsSetsWhatSimctlCannot(t *testing.T) {
	mac := iphone.NewMac(t).Use()
	mac.InstallSimUtils()
	sim := mac.AddSimulator()
	d := openFirst(t, ios.New(ios.Options{}))
	must(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"all": "allow", "camera": "deny", "speech": "unset"}))
	want := []string{"grant all", "camera=NO,faceid=YES,homekit=YES,speech=unset,userTracking=YES"}
	if diff := cmp.Diff(want, sim.State().Privacy); diff != "" {
		t.Error(diff)
	}
	sim.Before(faultAt("applesimutils", iphone.LoseReply))
	wantError(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"camera": "allow"}), "warning", "TCC database")
}

func TestACaptureNamesTheAnswerToAnAlertAndTouchesNothing(t *testing.T) {
	const notifications = "“Demo” Would Like to Send You Notifications"
	each(t, dialects, func(t *testing.T, d rig) {
		expect := func(want, title string, buttons ...string) {
			t.Helper()
			d.sim.ShowAlert(title, buttons...)
			if got := d.capture(device.Want{}).Answer; (got == nil) != (want == "") || got != nil && got.Label != want {
				t.Errorf("the answer to %q is %+v, want %q", title, got, want)
			}
		}
		must(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"all": "allow", "camera": "deny", "userTracking": "unset"}))
		must(t, d.Launch(t.Context(), app.ID, nil))
		expect("Allow", notifications, "Don’t Allow", "Allow")
		expect("Don’t Allow", "“Demo” Would Like to Access the Camera", "Don’t Allow", "OK")
		expect("", "Allow “Demo” to track your activity across other companies’ apps and websites?", "Cancel", "Allow")
		expect("", "Open in “Demo”?", "Cancel", "Allow")
		must(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"photos": "allow"}))
		expect("", notifications, "Don’t Allow", "Allow") // an earlier flow's answers are forgotten
		if touches := d.sim.State().Touches; touches != nil {
			t.Errorf("the captures touched %v", touches)
		}
	})
}
