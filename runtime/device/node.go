package device

import (
	"image"
	"iter"
)

// MaxCaptureBytes limits one hierarchy as it comes over the wire.
const MaxCaptureBytes = 32 << 20

// Screen is one capture. Nobody changes it after Capture returns.
type Screen struct {
	Platform Platform
	Viewport image.Rectangle
	Root     *Node
	Bytes    int // size on the wire

	// Incomplete says why the tree may lack elements that are on the screen, if it may.
	Incomplete string
	// UnmarkedCSS holds the foreseen queries that match a picture which the tree leaves out.
	UnmarkedCSS []string
	// Answer is the button of a system alert that gives the answer which the
	// flow's permissions ask for, or nil. The engine taps it; a driver never does.
	Answer *Node
}

// Node is one element, in whole viewport units: pixels on Android, points on
// iOS, CSS pixels on the web. The tree holds elements that are out of sight
// too, so that the engine can scroll to them and explain a miss.
type Node struct {
	Type string // class, element type or tag
	Role Role
	IDs  []string // every identifying attribute, the most telling first
	Text string
	// Error is the message of a field that rejects its text, on Android.
	Error string
	Hint  string
	Label string // accessibility text
	// Sentence is what a page's element reads as together with its inline
	// children, such as links. It is empty where that is no more than Text.
	Sentence string
	// Inline says that the element's text is part of its parent's Sentence.
	Inline bool

	// Bounds is the whole element, as far as the platform tells.
	Bounds image.Rectangle
	// Shown is the part of Bounds inside the viewport and, on the web, inside
	// every ancestor that clips the element.
	Shown image.Rectangle
	// Hidden marks an element that its style hides.
	Hidden bool
	// Transparent says that it is hidden because it is fully transparent.
	Transparent bool

	// System marks the root of what a phone itself draws over the app, and
	// changes when it likes: a system bar, a notification or a toast.
	System bool
	// Spinner marks a phone's progress indicator that runs with no end in sight.
	Spinner bool

	Clickable, Enabled, Focused, Checked, Selected Flag
	// Editable says whether the element takes typed text.
	Editable Flag

	Password   bool
	Scrollable bool
	CSS        []string // the queries given to Capture that match
	// Handle is how an Aimer knows the element, from one capture to the next. It is comparable.
	Handle any

	Children []*Node
}

// All yields n and its descendants in pre-order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Role is what the iOS wrapper and interactive-bounds rules need to know of a type.
type Role uint8

const (
	Plain   Role = iota
	Control      // button, link, switch or any kind of text field
	Cell
)

// Flag is a state that a platform may not report.
type Flag uint8

const (
	Unknown Flag = iota
	False
	True
)

// FlagOf returns True or False.
func FlagOf(b bool) Flag {
	if b {
		return True
	}
	return False
}
