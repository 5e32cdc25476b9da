package iphone

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"maestro-tools/runtime/devicetest/app"
)

// Video is the content of every recording.
const Video = "\x00\x00\x00\x18ftypmp42"

// Device is a simulator or a phone, with the app installed.
type Device struct {
	UDID string
	App  *app.App

	t         testing.TB
	simulated bool
	gone      chan struct{}
	lose      sync.Once

	mu     sync.Mutex // held while a request is handled
	state  State
	agent  *agent // nil unless it runs
	alert  *alert
	paired bool
	runner string // the installed agent's bundle id, on a phone
	before func(request string) Fault

	quirks   Quirks
	frontAt  time.Time // when the launched app is in front
	keyboard keyboard
	sheet    []string // the links of the Safari sheet, while it shows
}

// Quirks are what a real device may do and a new simulated one does not.
type Quirks struct {
	// LaunchTime passes between the return of a launch and the app's coming to the front.
	LaunchTime time.Duration
	// KeyboardLag is how long the keyboard drops keys after the first in a field.
	// With any lag it also drops every fifth key that comes at more than 30 a second.
	KeyboardLag time.Duration
	// Nesting is how many containers lie between the window and the app's content.
	Nesting int
	// Breadcrumb is a button in the status bar, such as "Return to Safari".
	Breadcrumb string
	// WiFi gives a phone a network address, for which loopback stands.
	WiFi bool
	// SharedPorts lets the agent's stream listen on every interface beside its commands on loopback.
	SharedPorts bool
	// AgentOutlivesTool keeps the agent running when xcodebuild or `ios runwda` ends.
	AgentOutlivesTool bool
	// NoInstalls makes Appium refuse to install apps, as some clouds do.
	NoInstalls bool
}

// SetQuirks replaces them all.
func (d *Device) SetQuirks(quirks Quirks) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.quirks = quirks
}

// State is what has been done to a device.
type State struct {
	Installed     bool
	Orientation   string
	Dark          bool
	Location      string // "latitude,longitude"
	Privacy       []string
	Media         []string
	Buttons       []string
	Links         []string
	Arguments     []string // of the last launch
	Answers       []string // the buttons tapped in alerts, the status bar and the Safari sheet
	Touches       []Touch
	KeychainReset bool
	AgentStarts   int
	AgentRuns     bool
	Streams       bool // the agent's stream of screenshots is open to the network
	Sessions      int  // that are open
	Settings      map[string]any
}

var serial atomic.Int64

func newDevice(t testing.TB, simulated bool, udid string) *Device {
	d := &Device{
		UDID: fmt.Sprintf(udid, serial.Add(1)), App: new(app.App),
		t: t, simulated: simulated, gone: make(chan struct{}), paired: true,
		runner: "com.example.WebDriverAgentRunner.xctrunner",
		state:  State{Installed: true, Orientation: "PORTRAIT"},
	}
	t.Cleanup(d.KillAgent)
	return d
}

// NewSimulator returns a simulator that no Mac lists.
func NewSimulator(t testing.TB) *Device {
	return newDevice(t, true, "5A1B7C3D-0000-4000-8000-%012X")
}

// NewPhone returns a phone that no Mac lists.
func NewPhone(t testing.TB) *Device { return newDevice(t, false, "00008110-%016X") }

// State returns a copy.
func (d *Device) State() State {
	d.mu.Lock()
	defer d.mu.Unlock()
	state := d.state
	state.Settings, state.AgentRuns = maps.Clone(state.Settings), d.agent != nil
	return state
}

// Fault is what goes wrong with a request.
type Fault int

const (
	NoFault    Fault = iota
	LoseDevice       // before the request acts
	LoseAgent        // before the request acts
	LoseReply        // after the request has acted
)

// Before sets a function that sees each request, such as "POST /actions" or
// "simctl launch", and chooses its fault. It may use App, but not the Device.
func (d *Device) Before(hook func(request string) Fault) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.before = hook
}

// admit applies a request's fault. The caller holds the lock.
func (d *Device) admit(request string) Fault {
	if d.before == nil {
		return NoFault
	}
	fault := d.before(request)
	if fault == LoseDevice {
		d.lose.Do(func() { close(d.gone) })
	}
	if fault == LoseDevice || fault == LoseAgent {
		d.stopAgent()
	}
	return fault
}

// Lose shuts the simulator down, or pulls the phone's cable.
func (d *Device) Lose() {
	d.lose.Do(func() { close(d.gone) })
	d.KillAgent()
}

func (d *Device) isGone() bool {
	select {
	case <-d.gone:
		return true
	default:
		return false
	}
}

// KillAgent ends WebDriverAgent as a crash would.
func (d *Device) KillAgent() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopAgent()
}

// Unpair makes a phone distrust the computer.
func (d *Device) Unpair() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.paired = false
}

// RemoveAgent uninstalls the agent from a phone.
func (d *Device) RemoveAgent() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.runner = ""
}

type alert struct {
	title   string
	buttons []string
}

// ShowAlert puts an alert of the system over the app.
func (d *Device) ShowAlert(title string, buttons ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.alert = &alert{title, buttons}
}

// ShowSafariSheet covers the app with a web page of links, drawn by another process as on iOS 26. A tap on one closes it.
func (d *Device) ShowSafariSheet(links ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sheet = links
}

// appState is XCUIApplication.State.
func (d *Device) appState(bundleID string) int {
	switch {
	case bundleID == springBoard:
		return 4
	case bundleID == safariService && d.sheet != nil:
		return 3
	case !d.runs(bundleID):
		return 1
	case d.App.State() == app.Background || time.Now().Before(d.frontAt):
		return 3
	}
	return 4
}

func (d *Device) has(bundleID string) bool { return bundleID == d.App.ID() && d.state.Installed }

func (d *Device) runs(bundleID string) bool {
	return d.has(bundleID) && d.App.State() >= app.Background
}

// launch reads arguments as pairs of name and value.
func (d *Device) launch(arguments []string) {
	named := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		named[strings.TrimPrefix(pair[0], "-")] = pair[len(pair)-1]
	}
	d.state.Arguments, d.frontAt = arguments, time.Now().Add(d.quirks.LaunchTime)
	d.App.Launch(named)
}

// open reports whether any app takes the link.
func (d *Device) open(link string) bool {
	d.state.Links = append(d.state.Links, link)
	if strings.HasPrefix(link, "http:") || strings.HasPrefix(link, "https:") {
		d.App.Home()
		return true
	}
	return d.state.Installed && d.App.Open(link)
}

func (d *Device) uninstall() {
	d.App.ClearState()
	d.state.Installed = false
}

var privacyServices = strings.Fields("all calendar contacts-limited contacts location location-always photos-add photos media-library microphone motion reminders siri")

// privacy reports whether simctl knows the words. As there, a change ends the app.
func (d *Device) privacy(args []string) bool {
	if len(args) != 3 || !slices.Contains([]string{"grant", "revoke", "reset"}, args[0]) || !slices.Contains(privacyServices, args[1]) {
		return false
	}
	d.state.Privacy = append(d.state.Privacy, args[0]+" "+args[1])
	if d.runs(args[2]) {
		d.App.Stop()
	}
	return true
}

func (d *Device) appearance() string {
	return map[bool]string{true: "dark", false: "light"}[d.state.Dark]
}

func (d *Device) setAppearance(name string) {
	require(name == "dark" || name == "light", "no appearance %s", name)
	d.state.Dark = name == "dark"
}
