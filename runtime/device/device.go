// Package device is the port between the engine and the drivers: typed
// primitives and the node tree, with no selectors and no waiting policy.
package device

import (
	"context"
	"image"
)

// Device is one open phone, simulator or browser. One goroutine uses it at a
// time. Every call has a deadline of its own and ends when ctx is cancelled.
// errors.go says what the errors mean.
type Device interface {
	Observation
	Gestures
	Input
	Apps
	System

	Info() Info
	// Close restores changed settings and stops whatever Open started.
	Close() error
}

// Observation reads the device and changes nothing.
type Observation interface {
	// Capture reads the node tree. A read that fails in passing, as on a splash
	// screen, is the driver's to repeat: an error from here fails the step.
	Capture(ctx context.Context, want Want) (*Screen, error)
	// Viewport asks for the screen's present size without reading the tree.
	Viewport(ctx context.Context) (image.Rectangle, error)
	// Screenshot returns a PNG of the viewport. It may have more pixels than
	// the viewport has units.
	Screenshot(ctx context.Context) ([]byte, error)
	// Log returns what the device logged since the last call, or since Open.
	Log(ctx context.Context) (string, error)
}

// Want asks a capture for what costs extra. A driver ignores what it has no use for.
type Want struct {
	// CSS holds the queries whose matches a page marks in Node.CSS.
	CSS []string
	// ForeseenCSS holds more of them for a browser. One of these that is not valid is passed over.
	ForeseenCSS []string
	// Focus asks which element has the focus, where the tree alone does not say.
	Focus bool
	// WebViews asks Android to read each WebView's page through DevTools.
	WebViews bool
	// Thorough asks for the windows of other processes too, such as iOS's status
	// bar. The engine sets it for the last look before it calls an element absent.
	Thorough bool
}

// Gestures move one pointer, in viewport units.
type Gestures interface {
	Tap(ctx context.Context, tap Tap) error
	Pan(ctx context.Context, pan Pan) error
}

// Input goes to the element that has the focus.
type Input interface {
	Type(ctx context.Context, text string) error
	Erase(ctx context.Context, characters int) error
	Press(ctx context.Context, key Key) error
	Back(ctx context.Context) error
	HideKeyboard(ctx context.Context) error
}

// Apps starts, stops and resets apps. On the web an app's id is its URL.
type Apps interface {
	Install(ctx context.Context, file string) error
	// Launch brings the app to the front; it does not stop it first.
	Launch(ctx context.Context, app string, arguments []Argument) error
	Stop(ctx context.Context, app string) error
	// Kill ends the app as the system does when memory is short.
	Kill(ctx context.Context, app string) error
	ClearState(ctx context.Context, app string) error
	ClearKeychain(ctx context.Context) error
	// SetPermissions takes Maestro's names and values; "all" applies first.
	SetPermissions(ctx context.Context, app string, permissions map[string]string) error
	OpenLink(ctx context.Context, link Link) error
}

// System changes the device around the app.
type System interface {
	SetLocation(ctx context.Context, latitude, longitude float64) error
	SetOrientation(ctx context.Context, orientation Orientation) error
	AirplaneMode(ctx context.Context) (bool, error)
	SetAirplaneMode(ctx context.Context, on bool) error
	// DarkMode is the system's theme, whatever the app makes of it.
	DarkMode(ctx context.Context) (bool, error)
	SetDarkMode(ctx context.Context, on bool) error
	AddMedia(ctx context.Context, files []string) error
	// Record films the screen into an MP4 file, which is whole once stop returns.
	Record(ctx context.Context, file string) (stop func(context.Context) error, err error)
}

// Argument is a launch argument. Value is a string, bool, int64 or float64.
type Argument struct {
	Name  string
	Value any
}

// Link is an address to open.
type Link struct {
	URL        string
	App        string // the app under test, if the flow names one
	Browser    bool   // open it in a browser even if an app claims it
	AutoVerify bool   // answer Android's "Open with" dialog with App
}

// Key is one of Maestro's key names in lower case, such as "enter" or "volume up".
type Key string

// Orientation is the way the device is held.
type Orientation string

const (
	Portrait       Orientation = "PORTRAIT"
	LandscapeLeft  Orientation = "LANDSCAPE_LEFT"
	LandscapeRight Orientation = "LANDSCAPE_RIGHT"
	UpsideDown     Orientation = "UPSIDE_DOWN"
)
