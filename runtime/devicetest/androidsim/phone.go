// Package androidsim is a simulated Android phone, for tests only. It speaks
// adbd's protocol to the real adb server, has its command lines parsed by a
// real sh, and serves the routes of UiAutomator2. It hosts the demo app.
// Whatever it does not know fails the test.
package androidsim

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/helper"
)

const (
	// Model is the phone's name.
	Model = "Simulated Phone"
	// Activity is the demo app's launcher activity. Real ones have a $ too.
	Activity = ".Main$Start"
	// helperPackage is the UiAutomator2 server's.
	helperPackage = "io.appium.uiautomator2.server"

	testPackage = helperPackage + ".test"
	chrome      = "com.android.chrome"
)

// Options describe a phone. The zero value is a recent emulator with the demo app and Chrome.
type Options struct {
	APILevel     int
	Unauthorized bool
	// Helper is the version of the helper that is installed already, if any.
	Helper string
	// Automated says that another tool holds Android's one automation connection.
	Automated bool
	// Portrait says that the app does not turn.
	Portrait bool
	// NoPaste says that the app ignores the paste key.
	NoPaste bool
	// Physical says that it is no emulator. It starts with no network.
	Physical bool
	// Closing is how long the activity of an app that is stopped in front takes to close.
	Closing time.Duration
	// Stall is how long the app takes over the first key of a request. It loses
	// a key that comes hard on another, as a field does that rewrites itself.
	Stall time.Duration
	// NoDeviceInfo says that the helper fails to describe the device, as when it may not read Bluetooth.
	NoDeviceInfo bool
	// AsksToInstall says that each install waits behind a prompt that nobody answers.
	AsksToInstall bool
	// Policy is a permission that the device's owner has fixed, without its prefix.
	Policy string
	// NoRecorder says that screenrecord finds no encoder.
	NoRecorder bool
}

// Phone is safe for concurrent use.
type Phone struct {
	Serial string
	App    *app.App

	t         testing.TB
	options   Options
	tasks     sync.WaitGroup
	unplugged chan struct{}
	unplug    sync.Once

	mu          sync.Mutex
	requests    []string
	hook        func(request string)
	dropReply   string
	packages    map[string]string // name to version
	granted     map[string]bool
	settings    map[string]string // all that a run must put back
	files       map[string][]byte
	log         []logLine
	follower    chan string // of the log
	crashSeen   bool
	webView     *WebView
	shown       []*View
	task        task
	address     string // on Wi-Fi
	underAppium bool
	intent      Intent
	browsing    string // what Chrome shows: "", its first-run page, or the link
	welcomed    bool
	clipboard   string
	helper      *process
	session     *session
	recorder    *process
	// What is yet to fail.
	stale, lostStarts, refusedInputs int
	lostKey                          string
}

func newPhone(t testing.TB, options Options) *Phone {
	options.APILevel = cmp.Or(options.APILevel, 35)
	p := &Phone{
		App: new(app.App), t: t, options: options, unplugged: make(chan struct{}),
		packages: map[string]string{app.ID: "1", app.ID + ".other": "1", app.AndroidSettings.ID: "1", chrome: "1"},
		granted:  map[string]bool{},
		settings: map[string]string{"accelerometer_rotation": "1", "airplane_mode_on": "0", "mock_location": "deny"},
		files:    map[string][]byte{},
	}
	if options.Helper != "" {
		p.packages[helperPackage], p.packages[testPackage] = options.Helper, "null"
	}
	return p
}

// APK returns what the phone takes for a package file.
func APK(name, version string) []byte { return []byte("APK " + name + " " + version + "\n") }

// CacheHelper gives the test a cache that holds stand-ins for the helper's files.
func CacheHelper(t testing.TB, pinned helper.Package) {
	cache := t.TempDir()
	t.Setenv(helper.CacheVariable, cache)
	dir := filepath.Join(pinned.DirIn(cache), "apks")
	err := cmp.Or(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "appium-uiautomator2-server-v"+pinned.Version+".apk"), APK(helperPackage, pinned.Version), 0o644),
		os.WriteFile(filepath.Join(dir, "appium-uiautomator2-server-debug-androidTest.apk"), APK(testPackage, "null"), 0o644))
	if err != nil {
		t.Fatal(err)
	}
}

func (p *Phone) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *Phone) reject(format string, args ...any) {
	p.t.Errorf("the simulated Android does not accept "+format, args...)
}

// arrive notes a request and reports whether the phone is still there to serve it.
func (p *Phone) arrive(request string) bool {
	var hook func(string)
	p.locked(func() {
		p.noteCrash()
		p.requests, hook = append(p.requests, request), p.hook
	})
	if hook != nil {
		hook(request)
	}
	return !p.isUnplugged()
}

// Before has hook called ahead of each request, such as "am force-stop X" or "GET /source".
func (p *Phone) Before(hook func(request string)) { p.locked(func() { p.hook = hook }) }

// Count returns how many requests so far began with prefix.
func (p *Phone) Count(prefix string) (n int) {
	p.locked(func() {
		n = len(slices.DeleteFunc(slices.Clone(p.requests), func(r string) bool { return !strings.HasPrefix(r, prefix) }))
	})
	return n
}

// Unplug cuts the phone off for good.
func (p *Phone) Unplug() { p.unplug.Do(func() { close(p.unplugged) }) }

func (p *Phone) isUnplugged() bool {
	select {
	case <-p.unplugged:
		return true
	default:
		return false
	}
}

// DropReply makes the next such HTTP request take effect and get no reply.
func (p *Phone) DropReply(request string) { p.locked(func() { p.dropReply = request }) }

// GoStale has the tree change under the helper during its next n captures.
func (p *Phone) GoStale(n int) { p.locked(func() { p.stale = n }) }

// LoseKey has Android turn down each press of a key, which then types nothing.
func (p *Phone) LoseKey(key string) { p.locked(func() { p.lostKey = key }) }

// RefuseInputs has Android turn down the last event of each of the next n inputs.
func (p *Phone) RefuseInputs(n int) { p.locked(func() { p.refusedInputs = n }) }

// JoinNetwork gives the phone an address on Wi-Fi, with its prefix length.
func (p *Phone) JoinNetwork(address string) { p.locked(func() { p.address = address }) }

// HelperSetting returns one of the session's settings.
func (p *Phone) HelperSetting(name string) (value any) {
	p.locked(func() { value = p.session.settings[name] })
	return value
}

// EndRecording has the recorder stop by itself, as at its time limit.
func (p *Phone) EndRecording() { p.locked(func() { p.interrupt([]string{"^screenrecord"}) }) }

// KillHelper ends the helper's process as a crash would.
func (p *Phone) KillHelper() { p.locked(p.endHelper) }

// HelperRunning reports whether the helper's process is there.
func (p *Phone) HelperRunning() (running bool) {
	p.locked(func() { running = p.helper != nil })
	return running
}

// Settings returns all the device's state that a run must leave as it found it.
func (p *Phone) Settings() (settings map[string]string) {
	p.locked(func() {
		settings = maps.Clone(p.settings)
		for path := range p.files {
			if strings.HasPrefix(path, "/data/local/tmp/") {
				settings[path] = "exists"
			}
		}
		if p.clipboard != "" {
			settings["clipboard"] = p.clipboard
		}
	})
	return settings
}

// Granted lists the demo app's runtime permissions, without their prefix.
func (p *Phone) Granted() (names []string) {
	p.locked(func() { names = slices.Sorted(maps.Keys(p.granted)) })
	return names
}

// File returns a file's content, or nil.
func (p *Phone) File(path string) (content []byte) {
	p.locked(func() { content = p.files[path] })
	return content
}

// Version returns an installed package's version, or "".
func (p *Phone) Version(name string) (version string) {
	p.locked(func() { version = p.packages[name] })
	return version
}

// LastIntent is what the last `am start` asked for.
func (p *Phone) LastIntent() (intent Intent) {
	p.locked(func() { intent = p.intent })
	return intent
}
