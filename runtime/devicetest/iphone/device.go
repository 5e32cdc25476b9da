package iphone

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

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
}

// State is what has been done to a device.
type State struct {
	Installed     bool
	Orientation   string
	Location      string // "latitude,longitude"
	Privacy       []string
	Media         []string
	Buttons       []string
	Links         []string
	Arguments     []string // of the last launch
	Answers       []string // the buttons tapped in alerts
	Touches       []Touch
	KeychainReset bool
	AgentStarts   int
	Sessions      int // that are open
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
	state.Settings = maps.Clone(state.Settings)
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

func (d *Device) has(bundleID string) bool { return bundleID == app.ID && d.state.Installed }

func (d *Device) runs(bundleID string) bool {
	return d.has(bundleID) && d.App.State() >= app.Background
}

// launch reads arguments as pairs of name and value.
func (d *Device) launch(arguments []string) {
	named := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		named[strings.TrimPrefix(pair[0], "-")] = pair[len(pair)-1]
	}
	d.state.Arguments = arguments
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
