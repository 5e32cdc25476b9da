package engine

import (
	"image"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
)

func (r *run) tapOn(s *flow.Selector) error       { return r.touch(s, s.Repeat.Or(1), 0) }
func (r *run) doubleTapOn(s *flow.Selector) error { return r.touch(s, 2, 0) }
func (r *run) longPressOn(s *flow.Selector) error { return r.touch(s, s.Repeat.Or(1), longPress) }

// touch sends taps in a row at one point.
func (r *run) touch(s *flow.Selector, count int, hold time.Duration) error {
	point, err := eval(r, s.Point)
	if err != nil {
		return err
	}
	tap := screen.Tap{Hold: hold, Repeats: count - 1, Gap: millisecondsOr(s.Delay, DefaultTapGap), Exact: s.Point.IsSet()}
	if s.Point.IsSet() && !s.HasCriteria() {
		return r.touchPoint(s, tap, point)
	}
	q, err := r.query(s)
	if err != nil {
		return err
	}
	goal := screen.Goal{Query: q, Timeout: r.targetTimeout(), Optional: r.current.step.Optional}
	if count == 1 && hold == 0 && !s.Repeat.IsSet() && !s.Delay.IsSet() && !s.Point.IsSet() && !checksChange(s) {
		tapped, err := r.screen.TapPlainly(r.ctx, goal, tapBudget(s))
		r.passwordField = tapped != nil && tapped.Password
		return err
	}

	var place screen.Place
	if s.Point.IsSet() {
		place = func(bounds image.Rectangle) (image.Point, error) { return pointIn(bounds, point, "the element") }
	}
	target, err := r.screen.Target(r.ctx, goal, place)
	if err != nil {
		return err
	}
	tap.At, r.passwordField = target.At, target.Node.Password
	answered, err := r.tap(s, tap)
	if err != nil || answered || !s.WaitUntilVisible.Value {
		return err
	}
	return r.screen.TapOnceUncovered(r.ctx, q, tap, tapBudget(s))
}

func (r *run) touchPoint(s *flow.Selector, tap screen.Tap, point flow.Point) error {
	viewport, err := r.screen.Viewport(r.ctx)
	if err != nil {
		return err
	}
	tap.At, err = pointIn(viewport, point, "the screen")
	if err != nil {
		return err
	}
	r.passwordField = false
	_, err = r.tap(s, tap)
	return err
}

// tap reports false only if the flow has it check that the app answered, and the app did not.
func (r *run) tap(s *flow.Selector, tap screen.Tap) (answered bool, err error) {
	switch {
	case tap.Repeats < 0: // `repeat: 0`
		return true, nil
	case checksChange(s):
		return r.screen.TapAndCheck(r.ctx, tap, tapBudget(s), s.RetryTapIfNoChange.Value)
	}
	return true, r.screen.Do(r.ctx, tap, tapBudget(s))
}

func checksChange(s *flow.Selector) bool {
	return s.RetryTapIfNoChange.Value || s.WaitUntilVisible.Value && s.HasCriteria()
}

func tapBudget(s *flow.Selector) screen.Budget {
	return budget(s.WaitToSettleTimeoutMs, LongestTapSettle)
}
