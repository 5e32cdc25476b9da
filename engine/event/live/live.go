// Package live is how the language server talks to a runner that holds a
// device: a warm `maestro-run session`, or `maestro-run dap`. Each listens on a
// socket in a folder that only the user can read, and speaks JSON over HTTP.
// Both programs come from one release, so this is no public interface.
package live

import (
	"os"
	"path/filepath"

	"maestro-tools/engine/event"
)

// The routes, all of which take POST.
const (
	StatusRoute  = "/status"
	RunRoute     = "/run"
	StopRoute    = "/stop"
	ScreenRoute  = "/screen"
	PickRoute    = "/pick"
	ReleaseRoute = "/release"
)

// State says what a runner is doing with its device.
type State string

const (
	Cold    State = "cold" // it holds no device
	Warm    State = "warm"
	Running State = "running"
	Paused  State = "paused" // in the debugger
)

// Status describes a runner.
type Status struct {
	State    State
	Debugger bool
	Dir      string // its working directory
	Device   *event.Device
}

// RunRequest asks a warm runner for a run.
type RunRequest struct {
	// Args are those of `maestro-run test`, with paths absolute or from the runner's directory.
	Args []string
	// Step runs only the step at the FILE:LINE in Args, with no hooks, on the
	// screen as it is and with the `output` of the run before.
	Step bool
	// Buffers holds, by absolute path, the editor's text of files, saved or not.
	Buffers map[string]string
}

// RunReply is one line of the answer to a RunRequest. Only the last has a Result.
type RunReply struct {
	Event  *event.Event `json:",omitempty"`
	Result *RunResult   `json:",omitempty"`
}

// RunResult is how a run ended.
type RunResult struct {
	Exit int // as of `maestro-run test`
	// Output is what it would have printed beside the steps, such as why it could not start.
	Output string
}

// ScreenRequest asks what is on the screen. Each part costs only if it is asked for.
type ScreenRequest struct {
	Elements, Screenshot bool
	// Selector is the YAML of a selector to match, such as `Save` or a mapping
	// of several lines. Pad its first line to the column where it was written.
	Selector string
}

// Screen answers a ScreenRequest, with secrets masked.
type Screen struct {
	Viewport event.Bounds
	// Elements are those in sight that have a text or an id.
	Elements []Element
	PNG      []byte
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

// PickRequest asks for a step that acts on the element at a point of the viewport.
type PickRequest struct {
	X, Y    int
	Command string // such as "tapOn"
}

// Pick answers a PickRequest.
type Pick struct {
	// Step is a list item, not indented and with no final line end. It is empty
	// if no selector picks anything at the point.
	Step    string
	Element Element
}

// Folder is where runners put their sockets, each named for its process.
func Folder() (string, error) {
	if cache := os.Getenv("MAESTRO_RUN_CACHE"); cache != "" {
		return filepath.Abs(filepath.Join(cache, "live"))
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "maestro-run", "live"), err
}
