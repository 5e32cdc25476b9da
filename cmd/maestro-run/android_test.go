//go:build unix

package main_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/appium"
)

var androidFaults = flag.Int("android-faults", 2, "how often to kill the Android helper, and the adb server")

func startAdb(t *testing.T) *androidsim.Server {
	androidsim.CacheHelper(t, android.Helper)
	return androidsim.StartServer(t)
}

// androidRun runs copies of one flow, whose first step is on line 3.
func androidRun(t *testing.T, copies int, steps []string, arguments ...string) *deviceRun {
	r := newDeviceRun(t, append(arguments, "--platform", "android", ".")...)
	writePhoneFlows(t, r.Dir, copies, steps)
	return r
}

// androidSteps each need the device, and the last needs the helper.
var androidSteps = []string{
	"launchApp", "tapOn: Username", "inputText: Zoë", "hideKeyboard", "openLink: demo://details/tea", "takeScreenshot: tea", "back", "assertVisible: Demo",
}

// failAtStep causes a fault at the first request of a step, and returns the step that failed.
func failAtStep(t *testing.T, phone *androidsim.Phone, step int, fault func(), message string) event.Event {
	r := androidRun(t, 1, androidSteps, "--device", phone.Serial)
	temporary := t.TempDir()
	r.Env, r.SysProcAttr = append(r.Environ(), "TMPDIR="+temporary), &syscall.SysProcAttr{Setpgid: true}
	fault = sync.OnceFunc(fault)
	phone.Before(func(string) {
		if len(r.events(event.StepStart)) > step {
			fault()
		}
	})
	ends := r.wantStatus(1).events(event.StepEnd)
	failed := ends[len(ends)-1]
	if failed.Status != event.Failed || !strings.Contains(failed.Message, message) || len(r.events(event.RunEnd)) != 1 ||
		!strings.Contains(r.console.String(), fmt.Sprintf("flow00.yaml:%d:", failed.Line)) {
		t.Errorf("want %q at the step's line:\n%s", message, &r.console)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 || syscall.Kill(-r.Process.Pid, 0) == nil {
		t.Errorf("a process, or the files %v, are left", left)
	}
	return failed
}

func TestAndroid(t *testing.T) {
	server := startAdb(t)
	var cases sync.WaitGroup
	defer cases.Wait()
	run := func(name string, test func(*testing.T, *androidsim.Phone)) {
		overlapping(t, &cases, name, func(t *testing.T) { test(t, server.Attach(t, androidsim.Options{})) })
	}

	run("portable flows", func(t *testing.T, phone *androidsim.Phone) {
		passPortableFlows(t, app.ID, "demo://", "--platform", "android", "--device", phone.Serial)
	})
	run("twenty flows start the helper once", func(t *testing.T, phone *androidsim.Phone) {
		apk := filepath.Join(t.TempDir(), "demo.apk")
		os.WriteFile(apk, androidsim.APK(app.ID, "2"), 0o644)
		starts := androidRun(t, 20, []string{"launchApp", "assertVisible: Demo"}, "--device", phone.Serial, "--app", apk).wantStatus(0).events(event.FlowStart)
		want := event.Device{ID: phone.Serial, Name: androidsim.Model, Platform: "android", Helper: android.Helper.Name, HelperVersion: android.Helper.Version}
		if len(starts) != 20 || *starts[19].Device != want {
			t.Errorf("%d flows, the first on %+v", len(starts), starts[0].Device)
		}
		if n := phone.Count("am instrument"); n != 1 || phone.HelperRunning() || phone.Version(app.ID) != "2" {
			t.Errorf("%d starts, still running: %t, app version %s", n, phone.HelperRunning(), phone.Version(app.ID))
		}
	})
	run("a tap whose reply is lost is not retried", func(t *testing.T, phone *androidsim.Phone) {
		phone.DropReply("POST /actions")
		steps := []string{"launchApp", "retry: {maxRetries: 3, commands: [{tapOn: {text: Add one, optional: true, retryTapIfNoChange: true}}]}"}
		r := androidRun(t, 1, steps, "--device", phone.Serial).wantStatus(1)
		if n := phone.Count("POST /actions"); n != 1 || !strings.Contains(r.console.String(), "not sent again") {
			t.Errorf("%d taps:\n%s", n, &r.console)
		}
	})
	run("a crash fails one flow", func(t *testing.T, phone *androidsim.Phone) {
		r := androidRun(t, 1, []string{"launchApp", "tapOn: Crash", "assertVisible: Demo"}, "--device", phone.Serial)
		os.WriteFile(filepath.Join(r.Dir, "next.yaml"), []byte("appId: "+app.ID+"\n---\n- launchApp\n- assertVisible: Demo\n"), 0o644)
		ends := r.wantStatus(1).events(event.FlowEnd)
		if !strings.Contains(ends[0].Message, "crashed: java.lang.IllegalStateException") || ends[1].Status != event.Passed {
			t.Errorf("got:\n%s", &r.console)
		}
	})
	for step := range androidSteps {
		run("pulled at "+androidSteps[step], func(t *testing.T, phone *androidsim.Phone) {
			if failed := failAtStep(t, phone, step, phone.Unplug, "it was disconnected"); failed.Line != 3+step {
				t.Errorf("failed on line %d", failed.Line)
			}
		})
	}
	for _, step := range seededAndroidSteps(1) {
		run("helper killed at "+androidSteps[step], func(t *testing.T, phone *androidsim.Phone) {
			failAtStep(t, phone, step, phone.KillHelper, "the UiAutomator2 helper on device "+phone.Serial+" has stopped")
		})
	}
}

func seededAndroidSteps(seed uint64) (steps []int) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range *androidFaults {
		steps = append(steps, random.IntN(len(androidSteps)))
	}
	return steps
}

func TestAndroidWithTheAdbServerKilled(t *testing.T) {
	for _, step := range seededAndroidSteps(2) {
		t.Run(androidSteps[step], func(t *testing.T) {
			server := startAdb(t)
			failAtStep(t, server.Attach(t, androidsim.Options{}), step, server.Kill, "the adb server at")
		})
	}
}

func TestAndroidNeedsNoFlagForOneDevice(t *testing.T) {
	server := startAdb(t)
	first := server.Attach(t, androidsim.Options{})
	androidRun(t, 1, []string{"launchApp"}).wantStatus(0)
	second := server.Attach(t, androidsim.Options{})
	r := androidRun(t, 1, []string{"launchApp"})
	if r.Run(); r.ProcessState.Success() || !strings.Contains(r.console.String(), first.Serial) || !strings.Contains(r.console.String(), second.Serial) {
		t.Errorf("want both devices listed:\n%s", &r.console)
	}
}

// startCloud puts the real Appium server behind a front that gives each session a phone of its own, as a cloud does.
func startCloud(t *testing.T, size int) (address string, phones []*androidsim.Phone) {
	target, _ := url.Parse(appium.URL(t))
	adb, free := startAdb(t), make(chan map[string]any, size)
	for range size {
		phone := adb.Attach(t, androidsim.Options{APILevel: 33})
		phones = append(phones, phone)
		free <- adb.Capabilities(t, phone)
	}
	close(free)
	front := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		if r.SetURL(target); r.In.URL.Path == "/session" {
			var body map[string]map[string]map[string]any
			json.NewDecoder(r.In.Body).Decode(&body)
			maps.Copy(body["capabilities"]["alwaysMatch"], <-free)
			text, _ := json.Marshal(body)
			r.Out.Body, r.Out.ContentLength = io.NopCloser(bytes.NewReader(text)), int64(len(text))
		}
	}})
	t.Cleanup(front.Close)
	return front.URL, phones
}

func TestAndroidThroughAppium(t *testing.T) {
	address, phones := startCloud(t, 3)
	capabilities := filepath.Join(t.TempDir(), "capabilities.json")
	os.WriteFile(capabilities, []byte(`{"platformName": "Android"}`), 0o644)
	r := passPortableFlows(t, app.ID, "demo://",
		"--webdriver-url", strings.Replace(address, "//", "//ann:hunter2@", 1), "--capabilities", capabilities, "--shard-split", "3")
	for _, phone := range phones {
		if phone.Count("am instrument") != 1 || phone.HelperRunning() {
			t.Errorf("%s had %d sessions; one is left open: %t", phone.Serial, phone.Count("am instrument"), phone.HelperRunning())
		}
	}
	if slices.ContainsFunc(r.events(event.FlowStart), func(e event.Event) bool { return strings.Contains(fmt.Sprint(e.Device), "hunter2") }) ||
		strings.Contains(r.console.String(), "hunter2") {
		t.Error("the password was printed")
	}
}
