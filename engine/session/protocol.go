// Package session is how a client, such as the language server, talks to a runner
// that holds a device: a warm `maestro-run session`, or `maestro-run dap`. They
// speak JSON-RPC, on the runner's standard streams or on a socket (sockets.go).
// Both programs come from one release, so this is no public interface.
package session

import "maestro-tools/engine/event"

// What a client asks of a runner.
const (
	runMethod     = "run"     // Request → Result
	stopMethod    = "stop"    // a notification, which ends that run as Ctrl-C does
	screenMethod  = "screen"  // ScreenRequest → Screen
	pickMethod    = "pick"    // PickRequest → Pick
	inputMethod   = "input"   // Input → Field
	skipMethod    = "skip"    // sends a paused debugger on, past its step
	releaseMethod = "release" // answered once the device is free
)

// What a runner sends to a client.
const (
	statusMethod   = "status"   // a Status: the first message, and again after each change
	runEventMethod = "runEvent" // an event of the run that this client asked for
	eventMethod    = "event"    // an event of a run that the runner began by itself
	buffersMethod  = "buffers"  // a request for the editor's text of its open files
)

// State says what a runner is doing with its device.
type State string

const (
	Cold      State = "cold" // it holds no device
	Warm      State = "warm"
	Running   State = "running"
	Debugging State = "debugging" // running under the debugger
	Paused    State = "paused"
)

// Status describes a runner.
type Status struct {
	State  State
	Device *event.Device
	// Held has the ids of all the devices that a warm runner keeps open.
	Held []string
	// Agent is as in Launch.
	Agent bool
	PID   int
	Dir   string // its working directory
	// Debugger is true of one that is stepping through a run of its own. RunID is
	// then the editor's name for that run, if it gave one.
	Debugger bool
	RunID    string
	// Failed says that it is paused on a failure, and Partial that its user has passed over a step.
	Failed, Partial bool
}

// ScreenRequest asks what is on the screen. Each part costs only if it is asked for.
type ScreenRequest struct {
	Elements, Screenshot bool
	// Outline asks for each element with a selector of its own.
	Outline bool
	// Selector is the YAML of a selector to match, such as `Save` or a mapping
	// of several lines. Pad its first line to the column where it was written.
	Selector string
}

// Recall is a ScreenRequest about an earlier run. `maestro-run recall` reads it and writes a Screen.
type Recall struct {
	ScreenRequest
	// File is the run's artifact of the kind event.Screens.
	File   string
	StepID int
	// After asks for the step's result, not for the screen on which it found its element.
	After bool
}

// Screen answers a ScreenRequest, with secrets masked.
type Screen struct {
	Viewport event.Bounds
	// Elements are those in sight that have a text or an id.
	Elements []Element
	Outline  Outline
	// Blank says that a browser has no page open.
	Blank bool
	// Options are those of a drop-down that is open. The browser draws its list outside the page, so no picture shows it.
	Options []Element
	PNG     []byte
	// Matches has the element that a tap would hit first. If there is none, see NearMisses.
	Matches    []Element
	NearMisses []event.NearMiss
	// Problem says why the selector could not be matched at all.
	Problem string
}

// Element is one thing on the screen.
type Element struct {
	Type, Text, ID string
	Bounds         event.Bounds
	// TextValue and IDValue are YAML scalars, quoted and escaped, that match Text and ID.
	TextValue, IDValue string
}

// Outline is the elements that a flow can act on.
type Outline struct {
	Elements []Outlined
	// More counts those past the limit, and Covered those behind a dialog or the like.
	More, Covered int
}

// Outlined is an element in sight that a flow can name.
type Outlined struct {
	Element
	// Selector is one line of YAML that matches this element alone.
	Selector string
	// States are as hierarchy.States names them.
	States []string
}

// PickRequest asks for a step that acts on the element at a point of the viewport.
type PickRequest struct {
	X, Y    int
	Command string // such as "tapOn"
}

// Pick answers a PickRequest.
type Pick struct {
	// Step is a list item, not indented and with no final line end. It is empty
	// if no selector picks anything at the point.
	Step string
	// Scroll is a step to go before it, if an Input's scrolling brought the element into sight.
	Scroll  string
	Element Element
}

// Input is what a person does to the screen that is no step yet. One of its parts is set.
type Input struct {
	Text  string
	Erase int
	// Scroll is how far to move on through what is under X and Y: right and down, if positive.
	Scroll event.Point
	X, Y   int
}

// Field answers an Input of text.
type Field struct{ Password bool }
