package iphone

import (
	"image"
	"time"
)

// Touch is one contact of a finger.
type Touch struct {
	From, To   image.Point
	Move, Rest time.Duration
	Element    bool // sent through a live element
}

// readActions takes one finger that goes down once and is lifted.
func readActions(sources []any) (touch Touch) {
	require(len(sources) == 1, "%d input sources", len(sources))
	source := as[fields](sources[0])
	parameters, actions := take[fields](source, "parameters"), take[[]any](source, "actions")
	require(take[string](source, "type") == "pointer" && take[string](source, "id") != "", "no pointer with an id")
	require(take[string](parameters, "pointerType") == "touch", "only touch pointers are supported")
	exhausted(source)
	exhausted(parameters)
	require(len(actions) >= 3, "too few actions")
	for i, item := range actions {
		action := as[fields](item)
		kind := take[string](action, "type")
		duration := func() time.Duration {
			ms := take[float64](action, "duration")
			require(ms >= 0, "a negative duration")
			return time.Duration(ms) * time.Millisecond
		}
		during := i > 1 && i < len(actions)-1
		switch {
		case kind == "pointerMove" && (i == 0 || during):
			touch.To = image.Pt(int(take[float64](action, "x")), int(take[float64](action, "y")))
			require(touch.To.In(screenBounds), "%v is off the screen", touch.To)
			if touch.Move += duration(); i == 0 {
				touch.From = touch.To
			}
		case kind == "pointerDown" && i == 1, kind == "pointerUp" && i == len(actions)-1:
			take[float64](action, "button")
		case kind == "pause" && during:
			touch.Rest += duration()
		default:
			panic(violation(kind + " is out of place"))
		}
		exhausted(action)
	}
	return touch
}

func (d *Device) touch(touch Touch) {
	d.state.Touches = append(d.state.Touches, touch)
	focus, _ := d.App.Focused()
	switch {
	case d.alert != nil:
		for _, button := range d.alert.element().children {
			if touch.To.In(button.bounds) {
				d.alert, d.state.Answers = nil, append(d.state.Answers, button.label)
			}
		}
	case focus != "" && touch.From.In(keyboardBounds):
	case touch.From == touch.To:
		d.App.Tap(touch.From, touch.Rest)
	default:
		d.App.Pan(touch.From, touch.To)
	}
}

func (d *Device) typeKeys(text string) {
	for _, key := range text {
		switch key {
		case '\n':
			d.App.Enter()
		case '\b':
			d.App.Erase(1)
		case '\t':
		default:
			d.App.Type(string(key))
		}
	}
}
