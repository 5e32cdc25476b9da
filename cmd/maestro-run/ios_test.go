package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/ios"
)

// macRun is a run on a simulated Mac, which fails the test if a program is left running.
func macRun(t *testing.T, mac *iphone.Mac, arguments ...string) *deviceRun {
	r := newDeviceRun(t, append(arguments, "--platform", "ios")...)
	r.Env = append(mac.Env(), "HOME="+r.Dir, "TMPDIR="+r.Dir)
	return r
}

// iosFlows writes a folder of flows, whose steps start on line 3.
func iosFlows(t *testing.T, count int, steps ...string) string {
	dir := t.TempDir()
	writePhoneFlows(t, dir, count, steps)
	return dir
}

func TestPortableFlowsOnIOS(t *testing.T) {
	t.Parallel()
	flows, err := filepath.Abs("testdata/portable")
	if err != nil {
		t.Fatal(err)
	}
	var cases sync.WaitGroup
	defer cases.Wait()
	for name, device := range map[string]func(*testing.T, *iphone.Mac) []string{
		"simulator": func(_ *testing.T, mac *iphone.Mac) []string {
			mac.AddSimulator()
			return nil
		},
		"phone": func(t *testing.T, mac *iphone.Mac) []string {
			mac.AddPhone()
			return []string{"--app", iphone.WriteApp(t, filepath.Join(t.TempDir(), "Demo.app"))}
		},
		"Appium": func(t *testing.T, _ *iphone.Mac) []string {
			address := iphone.StartAppium(t, iphone.NewSimulator(t), iphone.NewSimulator(t))
			return []string{"--webdriver-url", address, "--shard-split", "2"}
		},
	} {
		overlapping(t, &cases, name, func(t *testing.T) {
			mac := iphone.NewMac(t)
			run := macRun(t, mac, append(device(t, mac), "-e", "APP="+app.ID, "-e", "LINK=demo://", flows)...).wantStatus(0)
			if files, _ := filepath.Glob(filepath.Join(flows, "*.yaml")); len(run.events(event.FlowEnd)) != len(files) {
				t.Fatalf("not all flows ran:\n%s", &run.console)
			}
			if strings.Contains(fmt.Sprint(&run.console, *run.events(event.FlowStart)[0].Device), "hunter2") {
				t.Error("the server's key is printed")
			}
		})
	}
}

func TestIOSSuiteStartsTheAgentOnce(t *testing.T) {
	t.Parallel()
	mac := iphone.NewMac(t)
	sim := mac.AddSimulator()
	run := macRun(t, mac, iosFlows(t, 20, "launchApp", "assertVisible: Demo", "stopApp")).wantStatus(0)
	if flows, starts := len(run.events(event.FlowEnd)), sim.State().AgentStarts; flows != 20 || starts != 1 || mac.Builds() != 1 {
		t.Errorf("%d flows, %d starts, %d builds", flows, starts, mac.Builds())
	}
	if d := run.events(event.FlowStart)[0].Device; d.ID != sim.UDID || d.Helper != "WebDriverAgent" || d.HelperVersion != ios.Helper.Version {
		t.Errorf("the device is %+v", d)
	}
	for i, end := range run.events(event.FlowEnd) {
		if timed := end.Metrics.StartupMs > 0; timed != (i == 0) {
			t.Errorf("flow %d has a start-up of %v ms", i, end.Metrics.StartupMs)
		}
	}
}

// iosStrikeAt strikes the first request that holds the words.
func iosStrikeAt(words string, fault iphone.Fault) func(string) iphone.Fault {
	return func(request string) (strike iphone.Fault) {
		if strings.Contains(request, words) {
			strike, fault = fault, iphone.NoFault
		}
		return strike
	}
}

func TestLosingTheIPhoneAtEachStep(t *testing.T) {
	t.Parallel()
	steps := []struct{ step, request string }{
		{"launchApp", "launch"},
		{"assertVisible: Demo", "/source"},
		{"tapOn: {id: username}", "/tap"},
		{"inputText: Ada", "/keys"},
		{"swipe: {direction: UP}", "/actions"},
		{"takeScreenshot: shot", "/screenshot"},
		{"openLink: demo://details/x", "url"},
	}
	var lines []string
	for _, s := range steps {
		lines = append(lines, s.step)
	}
	flows := iosFlows(t, 1, lines...)
	var cases sync.WaitGroup
	defer cases.Wait()
	for name, c := range map[string]struct {
		add   func(*iphone.Mac) *iphone.Device
		fault iphone.Fault
	}{
		"the simulator shuts down": {(*iphone.Mac).AddSimulator, iphone.LoseDevice},
		"the phone's agent dies":   {(*iphone.Mac).AddPhone, iphone.LoseAgent},
	} {
		for i, s := range steps {
			overlapping(t, &cases, name+" at "+s.step, func(t *testing.T) {
				mac := iphone.NewMac(t)
				c.add(mac).Before(iosStrikeAt(s.request, c.fault))
				run := macRun(t, mac, flows).wantStatus(1)
				ends := run.events(event.FlowEnd)
				if len(ends) != 1 || ends[0].Line != 3+i ||
					!strings.Contains(ends[0].Message, "has stopped") && !strings.Contains(ends[0].Message, "has shut down") {
					t.Error(&run.console)
				}
			})
		}
	}
}

func TestInspectingAnIPhone(t *testing.T) {
	t.Parallel()
	mac := iphone.NewMac(t)
	sim := mac.AddSimulator()
	sim.App.Launch(nil)
	for command, want := range map[string]string{"devices": sim.UDID, "doctor": "Xcode 26.1", "hierarchy": "sign-in"} {
		run := macRun(t, mac)
		run.Args = []string{run.Path, command, "--platform", "ios"}
		if !strings.Contains(run.wantStatus(0).console.String(), want) {
			t.Errorf("%s lacks %q:\n%s", command, want, &run.console)
		}
	}
}

func TestIOSTapIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	for request, tap := range map[string]string{
		"/tap":     "tapOn: {id: add, optional: true}",
		"/actions": "retry: {maxRetries: 2, commands: [tapOn: {text: Add.*, retryTapIfNoChange: true}]}",
	} {
		mac, phone := iphone.NewMac(t), iphone.NewPhone(t)
		phone.Before(iosStrikeAt(request, iphone.LoseReply))
		run := macRun(t, mac, "--wda-url", phone.StartAgent(), iosFlows(t, 1, "launchApp", tap)).wantStatus(1)
		if touches := phone.State().Touches; len(touches) != 1 || !strings.Contains(run.console.String(), "not sent again") {
			t.Errorf("%s: %d touches\n%s", tap, len(touches), &run.console)
		}
	}
}

func TestIOSCrashFailsOnlyItsFlow(t *testing.T) {
	t.Parallel()
	mac := iphone.NewMac(t)
	mac.AddSimulator()
	run := macRun(t, mac, iosFlows(t, 2, "launchApp", "tapOn: Crash", "assertVisible: Demo")).wantStatus(1)
	ends := run.events(event.FlowEnd)
	if len(ends) != 2 {
		t.Fatal(&run.console)
	}
	for _, end := range ends {
		if end.Line != 5 || !strings.Contains(end.Message, "has crashed") {
			t.Error(&run.console)
		}
	}
}

func TestInterruptRestoresTheSimulator(t *testing.T) {
	t.Parallel()
	mac := iphone.NewMac(t)
	sim := mac.AddSimulator()
	run := macRun(t, mac, iosFlows(t, 1,
		"setOrientation: LANDSCAPE_LEFT", "setLocation: {latitude: 1, longitude: 2}", "pressKey: Lock", "assertVisible: Never"))
	locked := make(chan struct{})
	sim.Before(func(request string) iphone.Fault {
		if request == "POST /wda/lock" {
			close(locked)
		}
		return iphone.NoFault
	})
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		select {
		case <-locked:
			_ = run.Process.Signal(os.Interrupt)
		case <-t.Context().Done():
		}
	}()
	_ = run.Wait()
	if s := sim.State(); run.ProcessState.ExitCode() != 130 || s.Orientation != "PORTRAIT" || s.Location != "" {
		t.Errorf("%v, with the state %+v\n%s", run.ProcessState, s, &run.console)
	}
}
