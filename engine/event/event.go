// Package event is the run's public record: one JSON object a line. The
// console, the reports and the editors are all built from it. It imports
// nothing of ours, so that the language server can read it too.
package event

import (
	"fmt"
	"time"
)

// Version is the value of every event's "v".
const Version = 1

// Kind is the value of "event".
type Kind string

const (
	RunStart  Kind = "runStart"
	FlowStart Kind = "flowStart"
	StepStart Kind = "stepStart"
	StepEnd   Kind = "stepEnd"
	Log       Kind = "log"
	FlowEnd   Kind = "flowEnd"
	RunEnd    Kind = "runEnd"
)

// Status is the outcome of a step, a flow or a run.
type Status string

const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Warned  Status = "warned"
	Skipped Status = "skipped"
)

// Observer receives events in order. Those that come out of an Emitter have their secrets masked.
type Observer func(Event)

// Event is one line of the record. Each kind fills the fields that name it.
type Event struct {
	V    int       `json:"v"`
	Kind Kind      `json:"event"`
	Time time.Time `json:"time"`
	// FlowID is unique, within a run, to one attempt at a flow on one device.
	FlowID int `json:"flowId,omitzero"`
	// StepID is unique within a FlowID; ParentID names the enclosing step.
	StepID   int `json:"stepId,omitzero"`
	ParentID int `json:"parentId,omitzero"`

	// runStart
	Version string `json:"version,omitzero"`
	Dir     string `json:"dir,omitzero"`   // the working directory, which relative paths start from
	Total   int    `json:"total,omitzero"` // flows planned, retries apart
	Shard   string `json:"shard,omitzero"` // "2/3"
	Plan    string `json:"plan,omitzero"`  // equal for the shards of one list of flows

	// flowStart; Name is also the suite's on runStart
	Name       string            `json:"name,omitzero"`
	Tags       []string          `json:"tags,omitzero"`
	Properties map[string]string `json:"properties,omitzero"`
	Device     *Device           `json:"device,omitzero"`
	// RetryOf is the FlowID of the failed attempt that this one replaces.
	RetryOf int `json:"retryOf,omitzero"`
	// Repeat says which go at the flow this is, from 1, under `--repeat-each`.
	Repeat int `json:"repeat,omitzero"`

	// Position is the step's, or the flow's file on flowStart, or the failing
	// step's on a failed flowEnd.
	Position
	Command string     `json:"command,omitzero"`
	Title   string     `json:"title,omitzero"`  // the label, or the step as authored, on one line
	Source  string     `json:"source,omitzero"` // the step's lines as authored, without its nested steps
	Hook    string     `json:"hook,omitzero"`   // "onFlowStart" or "onFlowComplete"
	Stack   []Position `json:"stack,omitzero"`  // the including steps, innermost first

	// stepEnd, flowEnd, runEnd; Message is also a log's text
	Status      Status     `json:"status,omitzero"`
	DurationMs  *float64   `json:"durationMs,omitzero"`
	Message     string     `json:"message,omitzero"`
	Artifacts   []Artifact `json:"artifacts,omitzero"`
	NearMisses  []NearMiss `json:"nearMisses,omitzero"`
	Viewport    *Bounds    `json:"viewport,omitzero"` // the frame of the near misses' bounds
	Target      *Target    `json:"target,omitzero"`   // the element that the step matched
	Point       *Point     `json:"point,omitzero"`    // where it tapped, or began to swipe
	Interrupted bool       `json:"interrupted,omitzero"`
	Metrics     *Metrics   `json:"metrics,omitzero"`

	// log
	Level Level `json:"level,omitzero"`

	// Untyped holds the values that a step may yet type, perhaps into a password field. It is never written.
	Untyped []string `json:"-"`
}

// IsName is true for a property that names a flow in JUnit. Like the flow's name, it is never masked.
func IsName(property string) bool { return property == "junitId" || property == "junitClassname" }

// Milliseconds is a duration as events give it, to the microsecond.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Position is a place in a file. Lines and columns start at 1 and columns
// count characters. File is relative to the working directory, with slashes.
type Position struct {
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
}

// Level says how much a log event matters.
type Level string

const (
	Info    Level = "info" // a script's console output
	Warning Level = "warning"
	Error   Level = "error" // a fault outside any step, such as a device that did not open
)

// Device names what a flow runs on.
type Device struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	Platform      string `json:"platform"`
	Helper        string `json:"helper"`
	HelperVersion string `json:"helperVersion"`
}

// Artifact is a file that a step wrote or compared against.
type Artifact struct {
	Kind ArtifactKind `json:"kind"`
	Path string       `json:"path"`
}

// ArtifactKind says what an artifact holds.
type ArtifactKind string

const (
	Screenshot ArtifactKind = "screenshot"
	Reference  ArtifactKind = "reference"
	Diff       ArtifactKind = "diff"
	Hierarchy  ArtifactKind = "hierarchy"
	DeviceLog  ArtifactKind = "deviceLog"
	Recording  ArtifactKind = "recording"
	Trace      ArtifactKind = "trace"
	// Screens holds what each step saw, for an editor.
	Screens ArtifactKind = "screens"
	// Updated is a reference that `--update-screenshots` wrote.
	Updated ArtifactKind = "updatedReference"
)

// Target is an element that a step matched.
type Target struct {
	ID     string `json:"id,omitzero"`
	Text   string `json:"text,omitzero"`
	Bounds Bounds `json:"bounds"`
}

// Point is a place in viewport units.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// NearMiss is an element that a failed lookup almost matched.
type NearMiss struct {
	Text   string `json:"text,omitzero"`
	ID     string `json:"id,omitzero"`
	Reason string `json:"reason"`
	Bounds Bounds `json:"bounds"`
	// Field ("text" or "id") set to Value would make the selector match it.
	Field string `json:"field,omitzero"`
	Value string `json:"value,omitzero"`
}

// Element names the element, with the caller's way of quoting an app's text.
func (m NearMiss) Element(quote func(string) string) string {
	switch {
	case m.Text != "" && m.ID != "":
		return fmt.Sprintf("%s (id %s)", quote(m.Text), quote(m.ID))
	case m.Text != "":
		return quote(m.Text)
	case m.ID != "":
		return "id " + quote(m.ID)
	}
	return fmt.Sprintf("the element at %d,%d", m.Bounds.X, m.Bounds.Y)
}

// ListNearMisses gives a line for each, to follow a failure's message.
func ListNearMisses(misses []NearMiss, quote func(string) string) (lines string) {
	for _, miss := range misses {
		lines += "\n- " + miss.Element(quote) + " " + miss.Reason
	}
	return lines
}

// Bounds is a rectangle in viewport units.
type Bounds struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Metrics counts a flow's work. Start-up and failure-only work stand apart.
type Metrics struct {
	HierarchyCaptures int     `json:"hierarchyCaptures"`
	HierarchyBytes    int     `json:"hierarchyBytes"`
	Screenshots       int     `json:"screenshots"`
	TapRetries        int     `json:"tapRetries"`
	Settles           int     `json:"settles"`        // waits that saw the screen rest
	SettleTimeouts    int     `json:"settleTimeouts"` // waits that ran out of budget
	P50Ms             float64 `json:"p50Ms"`
	P95Ms             float64 `json:"p95Ms"`

	StartupMs          float64 `json:"startupMs"` // on a device's first flow only
	FailureCaptures    int     `json:"failureCaptures"`
	FailureScreenshots int     `json:"failureScreenshots"`
	FailureMs          float64 `json:"failureMs"`
}
