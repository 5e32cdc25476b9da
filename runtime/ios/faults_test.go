package ios_test

import (
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/webdriver"
)

func faultAt(request string, fault iphone.Fault) func(string) iphone.Fault {
	return func(seen string) iphone.Fault {
		if seen == request {
			return fault
		}
		return iphone.NoFault
	}
}

// faultAfter lets so many requests pass, then strikes one.
func faultAfter(requests int, fault iphone.Fault) func(string) iphone.Fault {
	return func(string) iphone.Fault {
		requests--
		if requests == -1 {
			return fault
		}
		return iphone.NoFault
	}
}

func TestTapIsNotRepeatedWhenItsReplyIsLost(t *testing.T) {
	each(t, allRoutes, func(t *testing.T, d rig) {
		add := d.node("add")
		d.sim.Before(faultAfter(0, iphone.LoseReply))
		wantError(t, d.Tap(t.Context(), centre(add)), "fault", "not sent again")
		d.sim.Before(faultAfter(1, iphone.LoseReply)) // the search passes
		_, err := d.tapTarget(add)
		wantError(t, err, "fault", "not sent again")
		if count := d.node("count").Text; count != "Count: 2" {
			t.Errorf("two taps gave %s", count)
		}
	})
}

func TestDeadAgentIsALostDevice(t *testing.T) {
	each(t, allRoutes, func(t *testing.T, d rig) {
		must(t, d.SetLocation(t.Context(), 1, 2))
		d.sim.KillAgent()
		_, err := d.Capture(t.Context(), device.Want{})
		wantError(t, err, "lost", "has stopped")
		wantError(t, d.Type(t.Context(), "a"), "lost", "has stopped")
	})
}

func TestLostDeviceFailsItsTools(t *testing.T) {
	each(t, []route{simulator, phone}, func(t *testing.T, d rig) {
		d.sim.Lose()
		wantError(t, d.Install(t.Context(), iphone.WriteApp(t, t.TempDir()+"/Demo.app")), "lost", d.sim.UDID)
		wantError(t, d.Stop(t.Context(), app.ID), "lost", "")
	})
}

func TestStolenSession(t *testing.T) {
	d := runningAgent.open(t)
	other, err := webdriver.New(d.Info().ID, webdriver.Options{})
	must(t, err)
	_, err = other.NewSession(t.Context(), nil)
	must(t, err)
	_, err = d.Capture(t.Context(), device.Want{})
	wantError(t, err, "lost", "another tool")
}

func TestCrashIsReportedOnce(t *testing.T) {
	each(t, append(allRoutes, cloud), func(t *testing.T, d rig) {
		d.tap("crash")
		_, err := d.Capture(t.Context(), device.Want{})
		wantError(t, err, "crash", app.ID+" has crashed")
		_, err = d.Capture(t.Context(), device.Want{}) // for the failure's artifacts
		must(t, err)
		must(t, d.Launch(t.Context(), app.ID, nil))
		d.node("title")
	})
}

func TestOnlyTheAppInFrontCrashes(t *testing.T) {
	d := runningAgent.open(t)
	capture := func() error {
		_, err := d.Capture(t.Context(), device.Want{})
		return err
	}
	d.sim.App.Home()
	must(t, capture())
	d.sim.App.Stop()
	must(t, capture())
	d.sim.App.Launch(nil)
	must(t, capture())
	d.sim.App.Crash()
	wantError(t, capture(), "crash", "has crashed")
}

func TestLeavingTheAppIsNoCrash(t *testing.T) {
	each(t, []route{simulator, appiumSimulator}, func(t *testing.T, d rig) {
		ctx := t.Context()
		for name, leave := range map[string]func() error{
			"home":        func() error { return d.Press(ctx, "home") },
			"stop":        func() error { return d.Stop(ctx, app.ID) },
			"clear":       func() error { return d.ClearState(ctx, app.ID) },
			"permissions": func() error { return d.SetPermissions(ctx, app.ID, map[string]string{"photos": "deny"}) },
		} {
			must(t, d.Launch(ctx, app.ID, nil))
			must(t, leave())
			if _, err := d.Capture(ctx, device.Want{}); err != nil {
				t.Errorf("after %s: %v", name, err)
			}
		}
	})
}
