package androidsim

import (
	"image"
	"net/http"
	"slices"
	"strings"
	"time"

	"maestro-tools/runtime/devicetest/app"
)

// touchSlop is how far a finger may move and still tap.
const touchSlop = 8

type action struct {
	Type, Value            string
	Duration, X, Y, Button int
}

type actionsBody struct {
	Actions []struct {
		Type, ID   string
		Parameters struct{ PointerType string }
		Actions    []action
	}
}

func (p *Phone) perform(body actionsBody) any {
	if len(body.Actions) == 1 && body.Actions[0].ID != "" && len(body.Actions[0].Actions) > 0 {
		switch source := body.Actions[0]; {
		case source.Type == "key":
			return p.injected(p.strike(source.Actions))
		case source.Type == "pointer" && source.Parameters.PointerType == "touch":
			return p.injected(p.touches(source.Actions))
		}
	}
	return p.invalid("the actions %v", body)
}

// injected is the reply to an input that has taken effect.
func (p *Phone) injected(reply any) any {
	if p.refusedInputs == 0 {
		return reply
	}
	p.refusedInputs--
	return failed(http.StatusBadRequest, "invalid element state", "Unable to perform W3C actions. Check the logcat output for possible error reports")
}

// touches takes one contact after another. A later one without a move lands where the first did.
func (p *Phone) touches(actions []action) any {
	for first := actions[0]; len(actions) > 0; {
		end := slices.IndexFunc(actions, func(a action) bool { return a.Type == "pointerUp" }) + 1
		if failure := p.touch(actions[:end]); failure != nil {
			return failure
		}
		actions = actions[end:]
		if len(actions) > 1 && actions[0].Type == "pause" {
			actions[0] = first
		}
	}
	return nil
}

func (p *Phone) touch(actions []action) any {
	last := len(actions) - 1
	if last < 2 || actions[0].Type != "pointerMove" || actions[1].Type != "pointerDown" || actions[last].Type != "pointerUp" {
		return p.invalid("the gesture %v", actions)
	}
	from := image.Pt(actions[0].X, actions[0].Y)
	to, held := from, 0
	for _, a := range actions[2:last] {
		// The helper drops a move that takes no time.
		if a.Type == "pointerMove" && a.Duration > 0 {
			to = image.Pt(a.X, a.Y)
		} else if a.Type != "pause" {
			return p.invalid("%v within a gesture", a)
		}
		held += a.Duration
	}
	switch moved := to.Sub(from); {
	case !from.In(p.display()) || !to.In(p.display()):
		return p.invalid("a gesture from %v to %v, off the screen", from, to)
	case p.browsing == welcomePage && from.In(welcomeButton):
		p.browsing, p.welcomed = p.intent.Data, true
	case max(moved.X, -moved.X, moved.Y, -moved.Y) > touchSlop:
		p.App.Pan(from, to)
	case p.webView != nil && from.In(p.webView.area):
		if err := p.webView.tap(from); err != nil {
			return p.invalid("a tap on the page: %v", err)
		}
	default:
		p.App.Tap(from, time.Duration(held)*time.Millisecond)
	}
	return nil
}

func (p *Phone) strike(actions []action) any {
	// The helper keeps to a timetable: keys that fall due during a stall go back to back.
	var due, free time.Duration
	for first := true; len(actions) > 0; first = false {
		pair, rushed := actions[:min(2, len(actions))], !first && due < free
		actions = actions[len(pair):]
		if first {
			free = p.options.Stall
		}
		if len(actions) > 0 && actions[0].Type == "pause" {
			due, actions = due+time.Duration(actions[0].Duration)*time.Millisecond, actions[1:]
		} else if p.options.Stall > 0 && pair[0].Value != "\uE003" {
			return p.invalid("a key with no pause after it")
		}
		key := pair[0].Value
		switch {
		case len(pair) != 2 || pair[0].Type != "keyDown" || pair[1] != action{Type: "keyUp", Value: key}:
			return p.invalid("the key actions %v", pair)
		case key == p.lostKey:
			p.refusedInputs = max(p.refusedInputs, 1)
		case key == "\uE003":
			p.App.Erase(1)
		case key == "\n":
			p.App.Enter()
		case key == "\t" || rushed:
		case len(key) == 1 && key >= " " && key <= "~":
			p.App.Type(key)
		default:
			return p.invalid("the key %q, which is not in the virtual key map", key)
		}
	}
	return nil
}

type keyBody struct{ Keycode int }

func (p *Phone) pressKey(body keyBody) any {
	switch body.Keycode {
	case 0:
		return p.invalid("a key press without a code")
	case 3:
		p.App.Home()
		p.browsing = ""
	case 4:
		p.App.Back()
		p.browsing = ""
	case 62:
		p.App.Type(" ")
	case 66:
		p.App.Enter()
	case 67:
		p.App.Erase(1)
	case 279:
		if !p.options.NoPaste {
			p.App.Type(p.clipboard)
		}
	}
	return p.injected(nil)
}

type clipBody struct {
	Content            *[]byte
	ContentType, Label string
}

func (p *Phone) setClipboard(body clipBody) any {
	if body.Content == nil || body.ContentType != "plaintext" {
		return p.invalid("the clip %v", body)
	}
	p.clipboard = string(*body.Content)
	return nil
}

func (p *Phone) keyboardShown() bool {
	id, _ := p.App.Focused()
	return id != ""
}

func (p *Phone) activeElement([]byte) any {
	if !p.keyboardShown() {
		return failed(http.StatusNotFound, "no such element", "An element could not be located")
	}
	return object{"ELEMENT": "focused", "element-6066-11e4-a52e-4f735466cecf": "focused"}
}

// keysBody has the fields that Appium adds too.
type keysBody struct {
	Text, ElementID string
	Value           []string
	Replace         bool
}

// sendKeys appends as the helper does: to the text that accessibility shows, mask dots and all.
func (p *Phone) sendKeys(body keysBody) any {
	if body.Replace {
		return p.invalid("text that replaces the field's")
	}
	if screen := p.App.Screen(); screen != nil {
		if i := slices.IndexFunc(screen.Children, func(e *app.Element) bool { return e.Focused }); i >= 0 {
			p.App.SetText(screen.Children[i].Text + body.Text)
			if strings.HasSuffix(body.Text, `\n`) {
				p.App.Enter()
			}
			return nil
		}
	}
	return failed(http.StatusNotFound, "stale element reference", "The element does not exist in DOM anymore")
}
