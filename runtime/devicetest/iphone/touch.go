package iphone

import (
	"image"
	"slices"
	"time"
)

// Touch is one contact of a finger.
type Touch struct {
	From, To   image.Point
	Move, Rest time.Duration
	After      time.Duration // since the touch before, if that was in the same request
	Element    bool          // sent through a live element
}

// perform takes the actions of one finger or of the keyboard.
func (a *agent) perform(sources []any) {
	require(len(sources) == 1, "%d input sources", len(sources))
	source := as[fields](sources[0])
	kind, actions := take[string](source, "type"), take[[]any](source, "actions")
	require(take[string](source, "id") != "", "a source has no id")
	if kind == "key" {
		exhausted(source)
		a.typeKeys(readKeys(actions))
		return
	}
	parameters := take[fields](source, "parameters")
	require(kind == "pointer" && take[string](parameters, "pointerType") == "touch", "only touch pointers are supported")
	exhausted(source)
	exhausted(parameters)
	for _, touch := range readTouches(actions) {
		a.touch(touch)
	}
}

// readTouches takes a finger that moves to its place, then goes down and is lifted once or more.
func readTouches(actions []any) (touches []Touch) {
	var touch Touch
	down := false
	for i, item := range actions {
		action := as[fields](item)
		kind := take[string](action, "type")
		duration := func() time.Duration {
			ms := take[float64](action, "duration")
			require(ms >= 0, "a negative duration")
			return time.Duration(ms) * time.Millisecond
		}
		switch {
		case kind == "pointerMove" && (i == 0 || down):
			touch.To = image.Pt(int(take[float64](action, "x")), int(take[float64](action, "y")))
			require(touch.To.In(screenBounds), "%v is off the screen", touch.To)
			touch.Move += duration()
		case kind == "pointerDown" && i > 0 && !down:
			take[float64](action, "button")
			touch.From, down = touch.To, true
		case kind == "pointerUp" && down:
			take[float64](action, "button")
			touches, touch, down = append(touches, touch), Touch{To: touch.To}, false
		case kind == "pause" && down:
			touch.Rest += duration()
		case kind == "pause" && touches != nil:
			touch.After += duration()
		default:
			panic(violation(kind + " is out of place"))
		}
		exhausted(action)
	}
	require(touches != nil && !down, "the finger is not lifted")
	return touches
}

func (d *Device) touch(touch Touch) {
	d.state.Touches = append(d.state.Touches, touch)
	hit := func(parent *element) bool {
		i := slices.IndexFunc(parent.children, func(e *element) bool { return touch.To.In(e.bounds) })
		if i >= 0 {
			d.state.Answers = append(d.state.Answers, parent.children[i].label)
		}
		return i >= 0
	}
	focus, _ := d.App.Focused()
	switch {
	case d.alert != nil:
		if hit(d.alert.element()) {
			d.alert = nil
		}
	case hit(d.statusBar()):
	case d.sheet != nil:
		if hit(d.webView()) {
			d.sheet = nil
		}
	case focus != "" && touch.From.In(keyboardBounds):
	case touch.From == touch.To:
		d.App.Tap(touch.From, touch.Rest)
	default:
		d.App.Pan(touch.From, touch.To)
	}
}
