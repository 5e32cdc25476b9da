package screen

import (
	"fmt"
	"image"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

// Witness is told what a Screen sees and does, which is all that a trace is made of.
type Witness interface {
	// Saw gets every capture. changed is false if it equals the one before.
	Saw(shown *device.Screen, changed bool)
	// Acting is called just before an action is sent.
	Acting(Deed)
	// Waited is called when a wait has ended. what completes "waited for".
	Waited(what string, began time.Time)
}

// Deed is an action as a person would tell it.
type Deed struct {
	Verb string
	// Object is a value from the flow, such as typed text. It may be a secret.
	Object string
	// Path is the point of a tap, or both ends of a swipe.
	Path []image.Point
	// Shows is false of an action that leaves the screen as it is.
	Shows bool
}

// Contact is what a step has dealt with. Either part may be nil.
type Contact struct {
	Node  *device.Node
	Point *image.Point
}

type noWitness struct{}

func (noWitness) Saw(*device.Screen, bool) {}
func (noWitness) Acting(Deed)              {}
func (noWitness) Waited(string, time.Time) {}

// acting reports an action. A hover prepares a tap, and is not the step's touch.
func (s *Screen) acting(action Action) {
	deed := deedOf(action)
	deed.Shows = effectOf(action) != none
	if _, hovers := action.(hover); !hovers && deed.Path != nil {
		s.contact.Point = &deed.Path[0]
	}
	s.Witness.Acting(deed)
}

func deedOf(action Action) Deed {
	switch a := action.(type) {
	case Tap:
		if a.Hold > 0 {
			return Deed{Verb: "long press", Path: []image.Point{a.At}}
		}
		return Deed{Verb: "tap", Path: []image.Point{a.At}}
	case tapElement:
		return Deed{Verb: "tap", Path: []image.Point{a.at}}
	case hover:
		return Deed{Verb: "hover", Path: []image.Point{image.Point(a)}}
	case Pan:
		return Deed{Verb: "swipe", Path: []image.Point{a.Origin, device.Pan(a).End()}}
	case Search:
		return Deed{Verb: "scroll", Path: []image.Point{a.Origin, device.Pan(a).End()}}
	case Launch:
		return Deed{Verb: "launch", Object: a.App}
	case OpenLink:
		return Deed{Verb: "open", Object: a.URL}
	case Type, Erase, Press, SetOrientation, SetAirplaneMode, SetDarkMode:
		return Deed{Verb: verbOf(a), Object: fmt.Sprint(a)}
	}
	return Deed{Verb: verbOf(action)}
}

// verbOf names an action after its type: "clearState" for ClearState.
func verbOf(action Action) string {
	name := strings.TrimPrefix(fmt.Sprintf("%T", action), "screen.")
	return strings.ToLower(name[:1]) + name[1:]
}
