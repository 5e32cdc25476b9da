//go:build unix

package main_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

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

// failAtStep causes a fault at the first request of a step, which is on line 4+step, and returns the step that failed.
func failAtStep(t *testing.T, phone *androidsim.Phone, step int, fault func(), message string) event.Event {
	// The event log lags behind the run, so the flow itself says when it has come this far.
	var reached atomic.Bool
	marker := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer marker.Close()
	r := androidRun(t, 1, slices.Insert(slices.Clone(androidSteps), step, "runScript: marker.js"), "--device", phone.Serial)
	os.WriteFile(filepath.Join(r.Dir, "marker.js"), fmt.Appendf(nil, "http.get(%q)", marker.URL), 0o644)
	temporary := t.TempDir()
	r.Env, r.SysProcAttr = append(r.Environ(), "TMPDIR="+temporary), &syscall.SysProcAttr{Setpgid: true}
	fault = sync.OnceFunc(fault)
	phone.Before(func(string) {
		if reached.Load() {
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
	run("a crash before a launch is a warning", func(t *testing.T, phone *androidsim.Phone) {
		r := androidRun(t, 1, []string{"launchApp", "tapOn: Crash", "launchApp", "assertVisible: Demo"}, "--device", phone.Serial).wantStatus(0)
		if !strings.Contains(r.console.String(), "crashed: java.lang.IllegalStateException") {
			t.Errorf("got:\n%s", &r.console)
		}
	})
	run("a killed run leaves no helper", func(t *testing.T, phone *androidsim.Phone) {
		r := androidRun(t, 1, []string{"launchApp", "extendedWaitUntil: {visible: Never, timeout: 600000}"}, "--device", phone.Serial)
		waiting, stopping := make(chan struct{}), make(chan struct{})
		phone.Before(onRequest("GET /source", waiting))
		if err := r.Start(); err != nil {
			t.Fatal(err)
		}
		<-waiting
		phone.Before(onRequest("am force-stop io.appium.uiautomator2.server", stopping))
		r.Process.Kill()
		r.Wait()
		select {
		case <-stopping:
		case <-time.After(time.Minute):
			t.Error("the helper still runs")
		}
	})
	for _, delay := range []time.Duration{0, 150 * time.Millisecond, 600 * time.Millisecond} {
		run(fmt.Sprint("the Settings flow after ", delay), func(t *testing.T, phone *androidsim.Phone) {
			phone.App.Become(app.AndroidSettings)
			phone.App.SetPace(app.Pace{Delay: delay, Transition: delay / 2, Splash: delay})
			flow, _ := filepath.Abs("../../conformance/devices/android.yaml")
			r := newDeviceRun(t, "--platform", "android", "--device", phone.Serial, flow).wantStatus(0)
			if slices.ContainsFunc(r.events(event.StepEnd), func(e event.Event) bool { return e.Status != event.Passed }) {
				t.Errorf("got:\n%s", &r.console)
			}
		})
	}
	run("the screen before a slow tap proves nothing", func(t *testing.T, phone *androidsim.Phone) {
		phone.App.SetPace(app.Pace{Delay: 300 * time.Millisecond})
		r := androidRun(t, 1, []string{
			"launchApp", "tapOn: Open details", "runFlow: {when: {visible: Add one}, commands: [{assertTrue: false}]}",
			"back", "tapOn: Open list", "back", "tapOn: Open details", "assertVisible: Add one",
		}, "--device", phone.Serial, "--timeout", "2000")
		if ends := r.wantStatus(1).events(event.StepEnd); ends[len(ends)-1].Line != 10 {
			t.Errorf("want a failure of the last step:\n%s", &r.console)
		}
	})
	run("a WebView through DevTools", func(t *testing.T, phone *androidsim.Phone) {
		const page = `<meta name=viewport content="width=device-width"><button data-testid=pay style="margin:90px 0 0 110px" onclick="this.outerHTML='<p>Paid</p>'">Pay</button>`
		phone.ShowWebView(t, "data:text/html,"+url.PathEscape(page), image.Rect(20, 200, 380, 700), 2)
		r := newDeviceRun(t, "--platform", "android", "--device", phone.Serial, ".")
		flow := "appId: " + app.ID + "\nandroidWebViewHierarchy: devtools\n---\n- launchApp\n- tapOn: {id: pay}\n- assertVisible: Paid\n- assertNotVisible: Pay\n"
		os.WriteFile(filepath.Join(r.Dir, "pay.yaml"), []byte(flow), 0o644)
		r.wantStatus(0)
	})
	for step := range androidSteps {
		run("pulled at "+androidSteps[step], func(t *testing.T, phone *androidsim.Phone) {
			if failed := failAtStep(t, phone, step, phone.Unplug, "it was disconnected"); failed.Line != 4+step {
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

// onRequest returns a hook that closes seen at the first such request.
func onRequest(want string, seen chan struct{}) func(string) {
	signal := sync.OnceFunc(func() { close(seen) })
	return func(request string) {
		if request == want {
			signal()
		}
	}
}

func TestAndroidOnANetworkNeedsConsent(t *testing.T) {
	phone := startAdb(t).Attach(t, androidsim.Options{Physical: true})
	phone.JoinNetwork("192.0.2.7/24")
	refused := androidRun(t, 1, []string{"launchApp"})
	refused.Run()
	if refused.ProcessState.Success() || !strings.Contains(refused.console.String(), "--expose-helper") || phone.Count("am instrument") > 0 {
		t.Errorf("got:\n%s", &refused.console)
	}
	androidRun(t, 1, []string{"launchApp"}, "--expose-helper").wantStatus(0)

	r := androidRun(t, 1, []string{"launchApp"})
	os.WriteFile(filepath.Join(r.Dir, "maestro-run.toml"), []byte("exposeHelper = true\n"), 0o644)
	r.wantStatus(0)
	for _, command := range []string{"hierarchy", "doctor"} {
		other := maestroRun(t, command, "--platform", "android")
		other.Dir = r.Dir
		if said, err := other.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", command, err, said)
		}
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
	r.Run()
	if r.ProcessState.Success() || !strings.Contains(r.console.String(), first.Serial) || !strings.Contains(r.console.String(), second.Serial) {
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
		r.SetURL(target)
		if r.In.URL.Path == "/session" {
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
