package main_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
)

func TestSettingsFlowOnASlowSimulator(t *testing.T) {
	t.Parallel()
	flow, err := filepath.Abs("../../conformance/devices/ios.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var cases sync.WaitGroup
	defer cases.Wait()
	for _, delay := range []time.Duration{0, 150 * time.Millisecond, 600 * time.Millisecond} {
		overlapping(t, &cases, delay.String(), func(t *testing.T) {
			mac := iphone.NewMac(t)
			sim := mac.AddSimulator()
			sim.App.Become(app.IOSSettings)
			sim.App.SetPace(app.Pace{Delay: delay, Transition: delay / 2, Splash: delay})
			sim.SetQuirks(iphone.Quirks{LaunchTime: delay, KeyboardLag: delay / 2})
			run := macRun(t, mac, flow).wantStatus(0)
			if warnings := warningsOf(run); warnings != "" {
				t.Error(warnings)
			}
		})
	}
}

func warningsOf(run *deviceRun) string {
	var warnings []string
	for _, e := range run.events(event.StepEnd) {
		if e.Status == event.Warned {
			warnings = append(warnings, e.Command+": "+e.Message)
		}
	}
	return strings.Join(warnings, "\n")
}

func TestWhatARealIPhoneDoes(t *testing.T) {
	t.Parallel()
	slow := func(d *iphone.Device) { d.App.SetPace(app.Pace{Delay: 350 * time.Millisecond}) }
	quirks := func(q iphone.Quirks) func(*iphone.Device) { return func(d *iphone.Device) { d.SetQuirks(q) } }
	var cases sync.WaitGroup
	defer cases.Wait()
	for name, c := range map[string]struct {
		prepare func(*iphone.Device)
		steps   []string // after launchApp
		warning string
		answers []string
	}{
		"a snapshot fails":     {prepare: func(d *iphone.Device) { d.App.FailCaptures(2) }, steps: []string{"assertVisible: Demo"}},
		"the focus comes late": {prepare: slow, steps: []string{"tapOn: {id: username}", "inputText: Ada", "assertVisible: Ada"}},
		"the old screen would satisfy a condition": {prepare: slow, steps: []string{
			"tapOn: Open details", "runFlow: {when: {visible: Add one}, commands: [assertVisible: Never]}",
		}},
		"the flow crashes its app": {prepare: slow, steps: []string{"tapOn: Crash", "launchApp", "assertVisible: Demo"}, warning: "launchApp: the app " + app.ID + " has crashed"},
		"the tree is cut off":      {prepare: quirks(iphone.Quirks{Nesting: 70}), steps: []string{"assertNotVisible: Demo"}, warning: "60 levels"},
		"the status bar holds the target": {
			prepare: quirks(iphone.Quirks{Breadcrumb: "Return to Safari"}),
			steps:   []string{"runFlow: {when: {visible: Return to .*}, commands: [tapOn: Return to .*]}"}, answers: []string{"Return to Safari"},
		},
		"the Safari sheet holds the target": {
			prepare: func(d *iphone.Device) { d.ShowSafariSheet("Authorize") },
			steps:   []string{"tapOn: Authorize", "assertNotVisible: Authorize"}, answers: []string{"Authorize"},
		},
		"an alert asks for a permission": {
			prepare: func(d *iphone.Device) {
				d.ShowAlert("“Demo” Would Like to Send You Notifications", "Don’t Allow", "Allow")
			},
			steps: []string{"tapOn: Add one", "assertVisible: 'Count: 1'"}, answers: []string{"Allow"},
		},
	} {
		overlapping(t, &cases, name, func(t *testing.T) {
			sim := iphone.NewSimulator(t)
			c.prepare(sim)
			flows := iosFlows(t, 1, append([]string{"launchApp"}, c.steps...)...)
			run := macRun(t, iphone.NewMac(t), "--wda-url", sim.StartAgent(), "--timeout", "3000", "--optional-timeout", "500", flows).wantStatus(0)
			if got := warningsOf(run); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("warned %q, want %q", got, c.warning)
			}
			if got := sim.State().Answers; !slices.Equal(got, c.answers) {
				t.Errorf("tapped %q outside the app, want %q", got, c.answers)
			}
		})
	}
}

func TestDoubleTapOnAnIPhoneIsOneGesture(t *testing.T) {
	t.Parallel()
	sim := iphone.NewSimulator(t)
	macRun(t, iphone.NewMac(t), "--wda-url", sim.StartAgent(), iosFlows(t, 1, "launchApp", "doubleTapOn: Add one")).wantStatus(0)
	if touches := sim.State().Touches; len(touches) != 2 || touches[1].After == 0 {
		t.Errorf("the touches are %+v", touches)
	}
}
