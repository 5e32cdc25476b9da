package ios_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/devicetest/app"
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
		wantError(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"location": "often"}), "refused", "always, inuse, never")
		wantError(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"all": "yes"}), "refused", "allow, deny or unset")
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

func TestPermissionAlertsAreAnswered(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		must(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"all": "allow", "camera": "deny", "userTracking": "unset"}))
		must(t, d.Launch(t.Context(), app.ID, nil))
		d.sim.ShowAlert("“Demo” Would Like to Send You Notifications", "Don’t Allow", "Allow")
		d.node("title")
		d.sim.ShowAlert("“Demo” Would Like to Access the Camera", "Don’t Allow", "OK")
		d.node("title")
		for _, title := range []string{"Allow “Demo” to track your activity across other companies’ apps and websites?", "Open in “Demo”?"} {
			d.sim.ShowAlert(title, "Cancel", "Allow")
			d.node(title) // left to the flow
		}
		must(t, d.SetPermissions(t.Context(), app.ID, map[string]string{"photos": "allow"}))
		d.sim.ShowAlert("“Demo” Would Like to Send You Notifications", "Don’t Allow", "Allow")
		d.node("Allow") // an earlier flow's answers are forgotten
		if diff := cmp.Diff([]string{"Allow", "Don’t Allow"}, d.sim.State().Answers); diff != "" {
			t.Error(diff)
		}
	})
}
