package ios_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/ios"
)

func TestAFailedSnapshotIsRepeated(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		d.sim.App.FailCaptures(3)
		d.node("title")

		ios.LosePatience(t)
		d.sim.App.FailCaptures(1000)
		_, err := d.Capture(t.Context(), device.Want{})
		wantError(t, err, "fault", "cannot read the screen after trying")

		d.sim.App.Crash()
		_, err = d.Capture(t.Context(), device.Want{})
		wantError(t, err, "crash", "has crashed")
	})
}

func TestLaunchReturnsOnceTheAppIsInFront(t *testing.T) {
	d := simulator.open(t)
	must(t, d.Stop(t.Context(), app.ID))
	d.sim.SetQuirks(iphone.Quirks{LaunchTime: 300 * time.Millisecond})
	must(t, d.Launch(t.Context(), app.ID, nil))
	d.node("title")
}

func TestATreeThatIsCutOffSaysSo(t *testing.T) {
	d := runningAgent.open(t)
	// The application, its window and the content's root lie above a button, and its label below.
	for nesting, cut := range map[int]bool{0: false, 55: false, 56: true, 80: true} {
		d.sim.SetQuirks(iphone.Quirks{Nesting: nesting})
		screen := d.capture(device.Want{})
		if strings.Contains(screen.Incomplete, "60 levels") != cut || !cut && lookUp(screen, "Add one") == nil {
			t.Errorf("at a nesting of %d, Incomplete = %q", nesting, screen.Incomplete)
		}
	}
}

func TestTheFocusIsReadOnlyOnRequest(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		d.tap("username")
		requests := d.requests()
		if focus := d.node("username").Focused; focus != device.Unknown || slices.Contains(*requests, "GET /element/active") {
			t.Errorf("a plain capture asked %q, and has the focus %v", *requests, focus)
		}
		screen := d.capture(device.Want{Focus: true})
		if lookUp(screen, "username").Focused != device.True || lookUp(screen, "password").Focused != device.False {
			t.Error("the focus is not on the tapped field")
		}
	})
}

// tapOverlay taps a node that another process draws, which must leave the agent on the app.
func (d rig) tapOverlay(screen *device.Screen, id string) {
	d.t.Helper()
	n := lookUp(screen, id)
	if n == nil {
		d.t.Fatalf("the screen has no %s", id)
	}
	outcome, err := d.tapTarget(n)
	state := d.sim.State()
	if outcome != device.Tapped || !slices.Equal(state.Answers, []string{id}) || state.Settings["defaultActiveApplication"] != "auto" {
		d.t.Errorf("outcome %d, %v, with the state %+v", outcome, err, state)
	}
}

func TestAThoroughCaptureHasTheStatusBar(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		d.sim.SetQuirks(iphone.Quirks{Breadcrumb: "Return to Safari"})
		screen := d.capture(device.Want{Thorough: true})
		if lookUp(screen, "title") == nil || lookUp(screen, "Calendar") != nil {
			t.Error("the capture must hold the app, and not the home screen behind it")
		}
		d.tapOverlay(screen, "Return to Safari")
	})
}

func TestEveryCaptureHasTheSafariSheet(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		d.sim.ShowSafariSheet("Authorize payment", "Fail payment")
		d.tapOverlay(d.capture(device.Want{}), "Authorize payment")
		if lookUp(d.capture(device.Want{}), "Fail payment") != nil {
			t.Error("the closed sheet is still captured")
		}
	})
}

func TestASheetThatCannotBeReadIsNotTakenForAbsent(t *testing.T) {
	d := runningAgent.open(t)
	d.sim.ShowSafariSheet("Authorize payment")
	sources := 0
	d.sim.Before(func(request string) iphone.Fault {
		if strings.HasPrefix(request, "GET /source") {
			if sources++; sources == 2 {
				d.sim.App.FailCaptures(1)
			}
		}
		return iphone.NoFault
	})
	if screen := d.capture(device.Want{}); lookUp(screen, "Authorize payment") != nil || !strings.Contains(screen.Incomplete, "Safari sheet") {
		t.Errorf("after %d snapshots, Incomplete = %q", sources, screen.Incomplete)
	}
}

func TestAnAppThatEndsAsItFirstStartsHasCrashed(t *testing.T) {
	for _, r := range allRoutes {
		t.Run(r.name, func(t *testing.T) {
			sim, options := r.setup(t)
			d, looks := openFirst(t, ios.New(options)), 0
			wantError(t, d.Launch(t.Context(), "com.example.none", nil), "refused", "com.example.none")
			// On a simulator the process is seen once before it ends, as otherwise the launch would wait for it.
			survives := map[bool]int{true: 1}[r.name == simulator.name]
			sim.SetQuirks(iphone.Quirks{LaunchTime: time.Hour})
			sim.Before(func(request string) iphone.Fault {
				if request == "POST /wda/apps/state" || request == "mobile: queryAppState" {
					if looks++; looks > survives {
						sim.App.Crash()
					}
				}
				return iphone.NoFault
			})
			wantError(t, d.Launch(t.Context(), app.ID, nil), "crash", app.ID+" has crashed")
		})
	}
}
