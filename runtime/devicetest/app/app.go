// Package app is the small stateful app that the simulated phones host. It is
// for tests only. Its screens, with each element's id and text:
//
//	Home
//	  title          "Demo"
//	  username       a field with the hint "Username"
//	  password       a password field with the hint "Password"
//	  sign-in        button "Sign in"; Enter in a field does the same
//	  status         "Signed out", "Hello, NAME", or "Wrong password" unless it is "secret"
//	  add            button "Add one"
//	  count          "Count: N"
//	  hold           button "Hold me"; "Held" after a press of 500 ms or more
//	  notifications  switch "Notifications", off at first
//	  open-list      button "Open list"
//	  open-details   button "Open details"
//	  crash          button "Crash"
//	  arguments      "Arguments: a=1 b=2", sorted, if it was started with any
//	List
//	  back           button "Back"
//	  title          "List"
//	  list           scrolls item-1 "Item 1" to item-50 "Item 50"; each opens Details
//	Details
//	  back           button "Back"
//	  title          "Details"
//	  subject        "About nothing", "About Item N", or "About X" from the link demo://details/X
//
// The count and the signed-in name are stored: they outlive Stop, not ClearState.
// The app answers at once unless it is given a Pace. Become turns it into a phone's Settings.
package app

import (
	"maps"
	"net/url"
	"strings"
	"sync"
	"time"
)

const (
	// ID is the package name and the bundle id.
	ID = "com.example.demo"
	// Password is the one that signs in.
	Password = "secret"
	// Width and Height are the screen's size, in the units of all bounds and points.
	Width, Height = 400, 800
)

// App is safe for concurrent use. The zero value is installed and not running.
type App struct {
	mu       sync.Mutex
	stored   stored
	process  *process // nil unless running
	crashed  bool
	pace     Pace
	failures int       // captures that are yet to fail
	settings *Settings // nil for the demo
}

type stored struct {
	count  int
	status string
}

// process is the state that ends with the app.
type process struct {
	arguments  map[string]string
	background bool
	screens    []screen // above Home
	fields     map[string]string
	focus      string
	held       bool
	notify     bool
	scrolled   int
	subject    string
	titles     map[int]string // of the pages of Settings, by their place in screens
	started    time.Time
	pending    []effect
	arrives    time.Time // when the screen has slid in
}

// State is how far the app runs.
type State int

const (
	Stopped State = iota
	Crashed       // stopped by a crash, and not started or stopped since
	Background
	Foreground
)

// State returns the present state.
func (a *App) State() State {
	a.lock()
	defer a.mu.Unlock()
	switch {
	case a.crashed:
		return Crashed
	case a.process == nil:
		return Stopped
	case a.process.background:
		return Background
	}
	return Foreground
}

// Launch brings the app to the front. One that runs already ignores the arguments.
func (a *App) Launch(arguments map[string]string) {
	a.lock()
	defer a.mu.Unlock()
	a.launch(arguments)
}

func (a *App) launch(arguments map[string]string) {
	if a.process == nil {
		a.process = &process{arguments: maps.Clone(arguments), fields: map[string]string{}, started: time.Now()}
	}
	a.process.background, a.crashed = false, false
}

// Open follows a link and reports whether the app claims it.
func (a *App) Open(link string) bool {
	rest, ok := strings.CutPrefix(link, "demo://")
	if !ok {
		return false
	}
	a.lock()
	defer a.mu.Unlock()
	a.launch(nil)
	if subject, ok := strings.CutPrefix(rest, "details/"); ok {
		if decoded, err := url.PathUnescape(subject); err == nil {
			subject = decoded
		}
		a.answer(func() { a.process.showDetails(subject) })
	}
	return true
}

// Home sends the app to the background.
func (a *App) Home() { a.inFront(func(p *process) { p.background, p.focus = true, "" }) }

// Stop ends the app.
func (a *App) Stop() {
	a.lock()
	defer a.mu.Unlock()
	a.process, a.crashed = nil, false
}

// Crash ends the app as its Crash button does.
func (a *App) Crash() {
	a.lock()
	defer a.mu.Unlock()
	a.crash()
}

func (a *App) crash() {
	if a.process != nil {
		a.process, a.crashed = nil, true
	}
}

// ClearState ends the app and forgets what it stored.
func (a *App) ClearState() {
	a.lock()
	defer a.mu.Unlock()
	a.process, a.crashed, a.stored = nil, false, stored{}
}

// inFront runs do under the lock if the app is on screen.
func (a *App) inFront(do func(*process)) {
	a.lock()
	defer a.mu.Unlock()
	if a.process != nil && !a.process.background {
		do(a.process)
	}
}
