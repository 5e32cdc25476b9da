package ios

import (
	"context"
	"image"
	"slices"

	"maestro-tools/runtime/webdriver"
)

// rect is a frame in points, which the agent has rounded outward.
type rect struct{ X, Y, Width, Height float64 }

func (r rect) bounds() image.Rectangle {
	return image.Rect(int(r.X), int(r.Y), int(r.X+r.Width), int(r.Y+r.Height))
}

// element is a live element with its present frame.
type element struct {
	webdriver.Element
	Rect rect
}

func (a *agent) find(ctx context.Context, predicate string) (found []element, err error) {
	strategy := "predicate string"
	if a.appium {
		strategy = "-ios " + strategy
	}
	err = a.post(ctx, "/elements", fields{"using": strategy, "value": predicate}, &found)
	return found, err
}

func (a *agent) tap(ctx context.Context, e element, offset image.Point) error {
	body := fields{"x": offset.X, "y": offset.Y}
	if a.appium {
		body["elementId"] = e.ID
	}
	return a.send(ctx, command{"/wda" + e.Path() + "/tap", "mobile: tap"}, body, nil)
}

func (a *agent) source(ctx context.Context) (source string, err error) {
	// Each of these costs an accessibility call for every element.
	const slow = "visible,accessible"
	if a.appium {
		err = a.send(ctx, command{script: "mobile: source"}, fields{"format": "xml", "excludedAttributes": slow}, &source)
	} else {
		err = a.get(ctx, "/source?format=xml&excluded_attributes="+slow, &source)
	}
	return source, err
}

// keys types text at the focus, or nowhere if nothing has it.
func (a *agent) keys(ctx context.Context, text string) error {
	const perCall = 500 // typed well within a call's deadline
	for batch := range slices.Chunk([]rune(text), perCall) {
		err := a.Do(ctx, func(s *webdriver.Session) error {
			if a.appium { // which has deprecated its route to the agent's own
				return s.Strike(ctx, batch, 0)
			}
			return s.Post(ctx, "/wda/keys", fields{"value": []string{string(batch)}}, nil)
		})
		if err != nil {
			return webdriver.Refusal(err, "type", nil)
		}
	}
	return nil
}

// state is XCUIApplication.State.
type state int

func (s state) alive() bool   { return s > 1 }
func (s state) awake() bool   { return s > 2 } // not suspended
func (s state) inFront() bool { return s == 4 }

func (a *agent) state(ctx context.Context, app string) (s state, err error) {
	err = a.send(ctx, appState, fields{"bundleId": app}, &s)
	return s, err
}
