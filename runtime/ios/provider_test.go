package ios_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/ios"
)

func TestListWithoutTools(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if list, err := ios.New(ios.Options{}).List(t.Context()); list != nil || err != nil {
		t.Errorf("List = %v, %v", list, err)
	}
}

func TestListHasBootedSimulatorsAndPhones(t *testing.T) {
	mac := iphone.NewMac(t).Use()
	sim, phone, stranger := mac.AddSimulator(), mac.AddPhone(), mac.AddPhone()
	stranger.Unpair()
	provider := ios.New(ios.Options{})
	list, err := provider.List(t.Context())
	must(t, err)
	if len(list) == 3 && strings.Contains(list[2].Problem, "tap Trust") {
		list[2].Problem = "trust"
	}
	want := []device.Info{
		{ID: sim.UDID, Name: "iPhone 17 (iOS 26.1 simulator)", Platform: device.IOS},
		{ID: phone.UDID, Name: "Test iPhone", Platform: device.IOS},
		{ID: stranger.UDID, Name: "iPhone", Platform: device.IOS, Problem: "trust"},
	}
	if diff := cmp.Diff(want, list); diff != "" {
		t.Error(diff)
	}
	_, err = provider.Open(t.Context(), stranger.UDID)
	wantError(t, err, "fault", "ios pair")
	_, err = provider.Open(t.Context(), "other")
	wantError(t, err, "fault", "neither a booted simulator")
}

func TestOpenProvesTheHelperAndTurnsOffItsWaits(t *testing.T) {
	each(t, allRoutes, func(t *testing.T, d rig) {
		info, want := d.Info(), "WebDriverAgent "+ios.Helper.Version
		if strings.Contains(t.Name(), "Appium") {
			want = "Appium XCUITest 3."
		}
		if got := info.Helper + " " + info.HelperVersion; !strings.HasPrefix(got, want) || strings.Contains(info.ID, "hunter2") {
			t.Errorf("Info = %+v, want the helper %s", info, want)
		}
		if s := d.sim.State().Settings; s["waitForIdleTimeout"] != 0.0 || s["animationCoolOffTimeout"] != 0.0 {
			t.Errorf("settings = %v", s)
		}
		must(t, d.Close())
		if open := d.sim.State().Sessions; open != 0 {
			t.Errorf("%d sessions are left", open)
		}
	})
}

func TestSimulatorsShareOneBuildAndNoPort(t *testing.T) {
	mac := iphone.NewMac(t).Use()
	provider := ios.New(ios.Options{})
	sims := []*iphone.Device{mac.AddSimulator(), mac.AddSimulator()}
	open, errs := make([]device.Device, 2), make([]error, 2)
	var opening sync.WaitGroup
	for i, sim := range sims {
		opening.Go(func() { open[i], errs[i] = provider.Open(t.Context(), sim.UDID) })
	}
	opening.Wait()
	must(t, errors.Join(errs...))
	for i, d := range open {
		must(t, d.Launch(t.Context(), app.ID, nil))
		rig{d, t, sims[i]}.tap("add")
		must(t, d.Close())
	}
	for _, sim := range sims {
		if touches := len(sim.State().Touches); touches != 1 {
			t.Errorf("a simulator got %d touches", touches)
		}
	}
	if mac.Builds() != 1 {
		t.Errorf("%d builds", mac.Builds())
	}
}

func TestBuildIsRedoneAfterAFailureOrANewXcode(t *testing.T) {
	mac := iphone.NewMac(t).Use()
	sim, provider := mac.AddSimulator(), ios.New(ios.Options{})
	mac.SetXcode("17B55", "FBRoute.m:9:1: error: no such module")
	_, err := provider.Open(t.Context(), sim.UDID)
	wantError(t, err, "fault", "error: no such module")
	if lines := strings.Count(err.Error(), "\n"); lines > 12 {
		t.Errorf("the message has %d lines", lines)
	}
	for _, step := range []struct {
		xcode  string
		builds int
	}{{"17B55", 2}, {"17B55", 2}, {"17C52", 3}} {
		mac.SetXcode(step.xcode, "")
		must(t, openFirst(t, provider).Close())
		if mac.Builds() != step.builds {
			t.Errorf("with Xcode %s: %d builds, want %d", step.xcode, mac.Builds(), step.builds)
		}
	}
}

func TestHeldDevice(t *testing.T) {
	sim, options := simulator.setup(t)
	openFirst(t, ios.New(options))
	if _, err := ios.New(options).Open(t.Context(), sim.UDID); !errors.Is(err, helper.ErrHeld) {
		t.Errorf("a second Open = %v", err)
	}
}

// The Mac fails a test that leaves a program running.
func TestFailedStartLeavesNothing(t *testing.T) {
	for _, r := range []route{simulator, phone} {
		t.Run(r.name, func(t *testing.T) {
			sim, options := r.setup(t)
			for _, at := range []string{"GET /status", "POST /session", "POST /appium/settings"} {
				sim.Before(faultAt(at, iphone.LoseAgent))
				_, err := ios.New(options).Open(t.Context(), sim.UDID)
				if err == nil || !strings.Contains(err.Error(), "WebDriverAgent") {
					t.Errorf("with the agent dying at %s, Open = %v", at, err)
				}
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			sim.Before(func(request string) iphone.Fault {
				if request == "GET /status" {
					cancel()
				}
				return iphone.NoFault
			})
			if _, err := ios.New(options).Open(ctx, sim.UDID); !errors.Is(err, context.Canceled) {
				t.Errorf("an interrupted Open = %v", err)
			}
		})
	}
}

func TestAppiumGivesEachOpenItsOwnDevice(t *testing.T) {
	first, second := iphone.NewSimulator(t), iphone.NewPhone(t)
	address := iphone.StartAppium(t, first, second)
	openFirst(t, ios.New(ios.Options{WebDriverURL: address, Capabilities: map[string]any{"appium:udid": second.UDID}}))
	if first.State().Sessions != 0 || second.State().Sessions != 1 {
		t.Error("the capabilities did not choose the device")
	}
	provider := ios.New(ios.Options{WebDriverURL: address})
	id := openFirst(t, provider).Info().ID
	_, err := provider.Open(t.Context(), id)
	wantError(t, err, "fault", "No device matches")
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the key is printed: %v", err)
	}
}

func TestDoctor(t *testing.T) {
	failures := func(options ios.Options) (list []string) {
		for _, check := range ios.New(options).Doctor(t.Context()) {
			if !check.OK {
				list = append(list, check.Name)
			}
			if check.Detail == "" || !check.OK && check.Fix == "" {
				t.Errorf("%+v does not explain itself", check)
			}
		}
		return list
	}
	mac := iphone.NewMac(t).Use()
	sim, bare, stranger := mac.AddSimulator(), mac.AddPhone(), mac.AddPhone()
	agent := ios.Options{WDAURL: sim.StartAgent()}
	if got := append(failures(ios.Options{}), failures(agent)...); got != nil {
		t.Errorf("a sound Mac fails %q", got)
	}
	bare.RemoveAgent()
	stranger.Unpair()
	sim.KillAgent()
	want := []string{"WebDriverAgent on Test iPhone", stranger.UDID, "iOS server"}
	if diff := cmp.Diff(want, append(failures(ios.Options{}), failures(agent)...)); diff != "" {
		t.Error(diff)
	}
	_, err := ios.New(ios.Options{}).Open(t.Context(), bare.UDID)
	wantError(t, err, "fault", "Sign and install it")
}
