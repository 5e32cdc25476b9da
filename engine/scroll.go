package engine

import (
	"fmt"
	"image"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

func (r *run) scroll(*flow.NoArgs) error {
	viewport, err := r.viewport()
	if err != nil {
		return err
	}
	ends, duration := swipePresets["UP"], DefaultSwipeDuration
	switch r.platform {
	case device.IOS:
		duration = iosScrollDuration
	case device.Web:
		ends = webScroll
	}
	pan, err := planPan(viewport, percentOf(viewport, ends[0]), percentOf(viewport, ends[1]), duration)
	if err != nil {
		return err
	}
	pan.Scroll = true
	return r.mutate(SettleBudget, func() error { return r.dev.Pan(r.ctx, pan) })
}

// The finger moves away from where the content lies.
var opposite = map[string]string{"UP": "DOWN", "DOWN": "UP", "LEFT": "RIGHT", "RIGHT": "LEFT"}

// search is a `scrollUntilVisible` with its values evaluated.
type search struct {
	query     *selector.Query
	direction string
	percent   int
	centring  int // the checks that are left
	timeout   time.Duration
	swipe     time.Duration
	// before is the screen at the last swipe.
	before *device.Screen
}

func (r *run) newSearch(a *flow.ScrollUntilVisibleArgs) (*search, error) {
	s := &search{direction: a.Direction.Or("DOWN"), percent: a.VisibilityPercentage.Or(DefaultScrollVisibility)}
	if a.CenterElement.Value {
		s.centring = maxCentringChecks
	}
	speed, err := evalOr(r, a.Speed, DefaultScrollSpeed)
	if err != nil {
		return nil, err
	}
	s.swipe = scrollDuration(speed)
	if s.timeout, err = evalOr(r, a.Timeout, DefaultScrollTimeout); err != nil {
		return nil, err
	} else if s.timeout < 0 {
		s.timeout = DefaultScrollTimeout
	}
	s.query, err = r.query(a.Element)
	return s, err
}

func (r *run) scrollUntilVisible(a *flow.ScrollUntilVisibleArgs) error {
	s, err := r.newSearch(a)
	if err != nil {
		return err
	}
	css := s.query.CSSQueries()
	if err := r.settle(css...); err != nil {
		return err
	}
	deadline := time.Now().Add(s.timeout)
	for {
		element, err := r.match(s.query, true)
		if err != nil {
			return err
		}
		if s.done(element) {
			return r.uncover(s, element)
		}
		left := time.Until(deadline)
		if left <= 0 {
			return s.failure(element)
		}
		pan, err := s.pan(element)
		if err != nil {
			return err
		}
		budget := min(settleBudget(a.WaitToSettleTimeoutMs), max(left-pan.Duration, PollInterval))
		if err := r.mutateAndSettle(budget, func() error { return r.dev.Pan(r.ctx, pan) }, css...); err != nil {
			return err
		}
	}
}

func (s *search) done(element found) bool {
	if element.Node == nil {
		return false
	}
	shown := element.Fraction*100 >= float64(s.percent)-1e-9
	if s.centring == 0 || element.Fraction <= centringFraction {
		return shown
	}
	s.centring--
	viewport, middle := element.in.Viewport, device.Centre(element.Node.Bounds)
	// A list at the edge of the screen can do no better than its own middle.
	return s.along(middle.Sub(device.Centre(viewport))) < abs(s.along(viewport.Size().Div(centringMargin))) ||
		s.along(middle.Sub(device.Centre(s.area(element.in.Screen)))) <= 0
}

// along is how far an offset goes in the direction of the search.
func (s *search) along(offset image.Point) int {
	return map[string]int{"DOWN": offset.Y, "UP": -offset.Y, "RIGHT": offset.X, "LEFT": -offset.X}[s.direction]
}

func abs(n int) int { return max(n, -n) }

// uncover scrolls an element that has stopped under a page's fixed bar to the middle.
func (r *run) uncover(s *search, element found) error {
	if !element.Node.Covered {
		return nil
	}
	middle := device.Centre(s.area(element.in.Screen))
	pan := device.Pan{Origin: middle, Delta: image.Pt(0, middle.Y-element.Point().Y), Duration: s.swipe, Scroll: true}
	return r.mutate(SettleBudget, func() error { return r.dev.Pan(r.ctx, pan) })
}

// area is the container that the element is in, or is most likely to be in.
func (s *search) area(screen *device.Screen) image.Rectangle {
	area, ok := selector.ScrollArea(screen, s.query, s.direction == "UP" || s.direction == "DOWN")
	if area = area.Intersect(screen.Viewport); !ok || area == (image.Rectangle{}) {
		return screen.Viewport
	}
	return area
}

func (s *search) pan(element found) (device.Pan, error) {
	screen := element.in.Screen
	area := s.area(screen)
	pan, err := planPan(screen.Viewport, device.Centre(area), towardsEdge(area, device.Centre(area), opposite[s.direction]), s.swipe)
	if pan.Scroll = true; screen.Platform == device.Web {
		pan.Delta = s.wheel(pan.Delta, element, area)
	}
	s.before = screen
	return pan, err
}

// wheel fits a turn to the page, which moves by just that much.
func (s *search) wheel(delta image.Point, element found, area image.Rectangle) image.Point {
	// A strip that snaps falls back from less than half its length.
	if s.before != nil && sameHierarchy(s.before, element.in.Screen) {
		delta = delta.Mul(2)
	}
	if element.Node == nil {
		return delta
	}
	// A large element is whole for less than a turn, so it stops at the far edge.
	room := s.along(element.Node.Bounds.Min.Sub(area.Min))
	if s.direction == "UP" || s.direction == "LEFT" {
		room = s.along(element.Node.Bounds.Max.Sub(area.Max))
	}
	if length := -s.along(delta); room > 0 && room < length {
		return delta.Mul(room).Div(length)
	}
	return delta
}

func (s *search) failure(element found) error {
	if element.Node != nil {
		return failf("after scrolling for %s, %.0f%% of `%s` is in view, and `visibilityPercentage` is %d", s.timeout, 100*element.Fraction, s.query, s.percent)
	}
	return &testFailure{fmt.Sprintf("after scrolling for %s, nothing on the screen matches `%s`", s.timeout, s.query), element.in.Screen, s.query}
}
