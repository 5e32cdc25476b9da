// Package iphone simulates what the iOS driver talks to: WebDriverAgent, an
// Appium server, usbmuxd, and the programs xcrun, xcodebuild, applesimutils and
// ios. Each device hosts the app of package app. It is for tests only, and it is
// strict: a route, field, setting or command that it does not know fails the test.
package iphone

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/ios"
)

// Mac is a computer with Xcode and go-ios.
type Mac struct {
	t       testing.TB
	dir     string
	address string
	usbmuxd string // its address

	mu       sync.Mutex
	devices  []*Device
	running  map[*invocation]bool
	builds   int
	xcode    string
	buildLog string // if set, builds print this and fail
}

// NewMac returns a Mac with no devices and with the agent's source in its
// cache. The test fails if one of its programs is left running.
func NewMac(t testing.TB) *Mac {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in programs need links and signals")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	m := &Mac{t: t, dir: filepath.Join(t.TempDir(), "a mac"), address: listener.Addr().String(), running: map[*invocation]bool{}, xcode: "17B55"}
	must(t, os.CopyFS(ios.Helper.DirIn(m.cache()), agentSource))
	self, err := os.Executable()
	must(t, err)
	for _, program := range []string{"xcrun", "xcodebuild", "ios"} {
		must(t, os.Symlink(self, filepath.Join(m.dir, program)))
	}
	m.startUsbmuxd()
	var served sync.WaitGroup
	served.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			served.Go(func() { m.serve(conn) })
		}
	})
	t.Cleanup(func() {
		if left := m.Running(); len(left) > 0 {
			t.Errorf("programs are left running: %q", left)
		}
		for _, d := range m.all() {
			d.Lose()
		}
		listener.Close()
		served.Wait()
	})
	return m
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m *Mac) cache() string { return filepath.Join(m.dir, "cache") }

// Env is the environment in which a program finds this Mac's tools and no others.
func (m *Mac) Env() []string {
	return []string{
		"PATH=" + m.dir, macVariable + "=" + m.address, helper.CacheVariable + "=" + m.cache(),
		"USBMUXD_SOCKET_ADDRESS=" + m.usbmuxd,
		"GORACE=atexit_sleep_ms=0", // or under -race each stand-in takes a second
	}
}

// Use puts Env into the test's own environment.
func (m *Mac) Use() *Mac {
	for _, variable := range m.Env() {
		name, value, _ := strings.Cut(variable, "=")
		m.t.Setenv(name, value)
	}
	return m
}

// AddSimulator adds a booted simulator.
func (m *Mac) AddSimulator() *Device { return m.add(NewSimulator(m.t)) }

// AddPhone attaches a paired phone with the agent installed.
func (m *Mac) AddPhone() *Device { return m.add(NewPhone(m.t)) }

func (m *Mac) add(d *Device) *Device {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.devices = append(m.devices, d)
	return d
}

func (m *Mac) all() []*Device {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.devices)
}

// find returns the simulator or the phone of that UDID, or nil.
func (m *Mac) find(udid string, simulated bool) *Device {
	for _, d := range m.all() {
		if d.UDID == udid && d.simulated == simulated {
			return d
		}
	}
	return nil
}

// Builds counts the builds of the agent, failed ones too.
func (m *Mac) Builds() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.builds
}

// SetXcode changes Xcode's build number. Unless failure is empty, builds print it and fail.
func (m *Mac) SetXcode(build, failure string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.xcode, m.buildLog = build, failure
}

// Running lists the programs that have started and not ended.
func (m *Mac) Running() (commands []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for run := range m.running {
		commands = append(commands, strings.Join(run.Args, " "))
	}
	return commands
}

var programs = map[string]func(*Mac, *invocation) int{
	"xcrun":         (*Mac).xcrun,
	"xcodebuild":    (*Mac).xcodebuild,
	"ios":           (*Mac).goIOS,
	"applesimutils": (*Mac).simUtils,
}

// invocation is one run of a stand-in program, which acts here, in the test's process.
type invocation struct {
	request
	mac         *Mac
	replies     *json.Encoder
	interrupted chan struct{} // closed on a signal or on the program's death
}

func (m *Mac) serve(conn net.Conn) {
	defer conn.Close()
	run := &invocation{mac: m, replies: json.NewEncoder(conn), interrupted: make(chan struct{})}
	requests := json.NewDecoder(conn)
	if requests.Decode(&run.request) != nil {
		return
	}
	go func() {
		_ = requests.Decode(new(any))
		close(run.interrupted)
	}()
	m.mu.Lock()
	m.running[run] = true
	m.mu.Unlock()
	status := programs[run.Args[0]](m, run)
	m.mu.Lock()
	delete(m.running, run)
	m.mu.Unlock()
	_ = run.replies.Encode(reply{Exit: &status})
}

func (run *invocation) print(format string, args ...any) int {
	_ = run.replies.Encode(reply{Stdout: fmt.Sprintf(format, args...) + "\n"})
	return 0
}

func (run *invocation) warn(format string, args ...any) {
	_ = run.replies.Encode(reply{Stderr: fmt.Sprintf(format, args...) + "\n"})
}

func (run *invocation) fail(status int, format string, args ...any) int {
	run.warn(format, args...)
	return status
}

// unknown fails the test.
func (run *invocation) unknown() int {
	run.mac.t.Errorf("the simulated Mac refuses %q", run.Args)
	return run.fail(64, "Usage: see the manual")
}

// match compares arguments with a pattern, in which "*" stands for any one and "key=*" for any value.
func match(args []string, pattern ...string) bool {
	return slices.EqualFunc(args, pattern, func(arg, want string) bool {
		prefix, open := strings.CutSuffix(want, "*")
		return arg == want || open && strings.HasPrefix(arg, prefix)
	})
}
