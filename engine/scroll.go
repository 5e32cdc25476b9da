package engine

import (
	"fmt"
	"image"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

func (r *run) scroll(*flow.NoArgs) error {
	viewport, err := r.screen.Viewport(r.ctx)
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
	return r.do(screen.Pan(pan))
}

// The finger moves away from where the content lies.
var opposite = map[string]string{"UP": "DOWN", "DOWN": "UP", "LEFT": "RIGHT", "RIGHT": "LEFT"}

var unitSteps = map[string]image.Point{"UP": {Y: -1}, "DOWN": {Y: 1}, "LEFT": {X: -1}, "RIGHT": {X: 1}}

// search is a `scrollUntilVisible` with its values evaluated.
type search struct {
	query     *selector.Query
	direction string
	percent   int
	centring  int // the checks that are left
	timeout   time.Duration
	swipe     time.Duration
	// before is the screen at the last swipe.
	before *screen.Capture
	// stuck counts the turns of the wheel that moved nothing, as over a pane behind a dialog.
	stuck int
	// passed holds the screens so far, for the near misses.
	passed []*device.Screen
}

// maxPassed bounds what a long search holds on to.
const maxPassed = 100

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
	s.timeout, err = evalOr(r, a.Timeout, DefaultScrollTimeout)
	if err != nil {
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
	if err := r.screen.Ready(r.ctx, s.query); err != nil {
		return err
	}
	deadline := time.Now().Add(s.timeout)
	for {
		element, err := r.screen.Find(r.ctx, s.query)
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
		if err := r.yield(); err != nil {
			return err
		}
		pan, err := s.pan(element)
		if err != nil {
			return err
		}
		// No settle may carry the search far past its timeout.
		rest := budget(a.WaitToSettleTimeoutMs, year).AtMost(max(left-pan.Duration, screen.PollInterval))
		if err := r.screen.Do(r.ctx, screen.Search(pan), rest); err != nil {
			return err
		}
		if err := r.screen.Ready(r.ctx, s.query); err != nil {
			return err
		}
	}
}

func (s *search) done(element screen.Found) bool {
	if element.Node == nil {
		return false
	}
	shown := element.Fraction*100 >= float64(s.percent)-1e-9
	if s.centring == 0 || element.Fraction <= centringFraction {
		return shown
	}
	s.centring--
	viewport, middle := element.In.Viewport, device.Centre(element.Node.Bounds)
	// A list at the edge of the screen can do no better than its own middle.
	return s.along(middle.Sub(device.Centre(viewport))) < abs(s.along(viewport.Size().Div(centringMargin))) ||
		s.along(middle.Sub(device.Centre(s.area(element.In)))) <= 0
}

// along is how far an offset goes in the direction of the search.
func (s *search) along(offset image.Point) int {
	unit := unitSteps[s.direction]
	return offset.X*unit.X + offset.Y*unit.Y
}

func abs(n int) int { return max(n, -n) }

// uncover scrolls an element that has stopped under a page's fixed bar to the middle.
func (r *run) uncover(s *search, element screen.Found) error {
	covered, err := r.screen.UnderBar(r.ctx, s.query, element)
	if err != nil || !covered {
		return err
	}
	middle := device.Centre(s.area(element.In))
	return r.do(screen.Search{Origin: middle, Delta: image.Pt(0, middle.Y-element.Point().Y), Duration: s.swipe, Scroll: true})
}

// area is the container that the element is in, or is most likely to be in.
func (s *search) area(in *screen.Capture) image.Rectangle {
	area, ok := selector.ScrollArea(in.Screen, s.query, unitSteps[s.direction], s.stuck)
	area = area.Intersect(in.Viewport)
	if !ok || area.Empty() {
		return in.Viewport
	}
	return area
}

func (s *search) pan(element screen.Found) (device.Pan, error) {
	in := element.In
	if in.Platform == device.Web && s.before != nil && s.before.Same(in) {
		s.stuck++
	}
	area := s.area(in)
	pan, err := planPan(in.Viewport, device.Centre(area), towardsEdge(area, device.Centre(area), opposite[s.direction]), s.swipe)
	pan.Scroll = true
	if in.Platform == device.Web && pan.Delta != (image.Point{}) {
		length := -s.along(pan.Delta)
		pan.Delta = pan.Delta.Mul(s.wheel(length, element, area)).Div(length)
	}
	if len(s.passed) < maxPassed && (s.before == nil || !s.before.Same(in)) {
		s.passed = append(s.passed, in.Screen)
	}
	s.before = in
	return pan, err
}

// wheel is how far to scroll a page, where one swipe would move it by step. A
// page tells where an element out of sight lies, so the swipes that lead to it
// are made as one.
func (s *search) wheel(step int, element screen.Found, area image.Rectangle) int {
	target := element.Node
	if target == nil {
		target = selector.OutOfSight(element.In.Screen, s.query)
	}
	// Two steps still overlap, so no row of a list that is built as it scrolls is passed unseen.
	distance := 2 * step
	if target == nil {
		return distance
	}
	head, tail := s.along(target.Bounds.Min.Sub(area.Min)), s.along(target.Bounds.Max.Sub(area.Max))
	if s.direction == "UP" || s.direction == "LEFT" {
		head, tail = tail, head
	}
	// A strip that snaps falls back from less than half its length, and then needs the two steps.
	if s.before == nil || !s.before.Same(element.In) {
		distance = max((tail+step-1)/step, 1) * step
	}
	// The steps could carry a tall element past the viewport, so stop when it reaches the far edge.
	if head > 0 {
		return min(distance, head)
	}
	return distance
}

func (s *search) failure(element screen.Found) error {
	if element.Node != nil {
		return screen.Failf("after scrolling for %s, %.0f%% of `%s` is in view, and `visibilityPercentage` is %d", s.timeout, 100*element.Fraction, s.query, s.percent)
	}
	miss := element.In.Miss(s.query, fmt.Sprintf("after scrolling for %s, ", s.timeout))
	miss.Passed = s.passed
	return miss
}
