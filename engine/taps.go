package engine

import (
	"image"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// touch is what one tap command sends: taps in a row at one point.
type touch struct {
	*flow.Selector
	count int
	hold  time.Duration
}

func (r *run) tapOn(s *flow.Selector) error       { return r.touch(touch{s, s.Repeat.Or(1), 0}) }
func (r *run) doubleTapOn(s *flow.Selector) error { return r.touch(touch{s, 2, 0}) }
func (r *run) longPressOn(s *flow.Selector) error {
	return r.touch(touch{s, s.Repeat.Or(1), longPress})
}

func (r *run) touch(t touch) error {
	point, err := eval(r, t.Point)
	if err != nil {
		return err
	}
	if t.Point.IsSet() && !t.HasCriteria() {
		return r.touchPoint(t, point)
	}
	q, err := r.query(t.Selector)
	if err != nil {
		return err
	}
	element, tapped, err := r.tapLive(t, q)
	if tapped || err != nil {
		return err
	}
	if element.Node == nil {
		if element, err = r.target(q); err != nil {
			return err
		}
	}
	at := element.Point()
	if t.Point.IsSet() {
		if at, err = pointIn(element.Node.Bounds, point, "the element"); err != nil {
			return err
		}
	}
	r.passwordField = element.Node.Password
	changed, err := r.tapAndCheck(t, element.in, func() error { return r.sendTaps(t, at) })
	if err != nil || changed || !t.WaitUntilVisible.Value {
		return err
	}
	return r.tapOnceUncovered(t, q)
}

func (r *run) touchPoint(t touch, point flow.Point) error {
	viewport, err := r.viewport()
	if err != nil {
		return err
	}
	at, err := pointIn(viewport, point, "the screen")
	if err != nil {
		return err
	}
	var before *observation
	if t.RetryTapIfNoChange.Value {
		if before, err = r.screen.look(r.ctx, nil, false); err != nil {
			return err
		}
	}
	r.passwordField = false
	_, err = r.tapAndCheck(t, before, func() error { return r.sendTaps(t, at) })
	return err
}

func (r *run) sendTaps(t touch, at image.Point) error {
	var next time.Time
	gap := millisecondsOr(t.Delay, DefaultTapGap)
	for earlier := range t.count {
		if err := sleep(r.ctx, time.Until(next)); err != nil {
			return err
		}
		if next = time.Now().Add(gap); gap > longestSeriesGap {
			earlier = 0
		}
		if err := r.dev.Tap(r.ctx, device.Tap{At: at, Hold: t.hold, Earlier: earlier}); err != nil {
			return err
		}
	}
	return nil
}

// tapLive binds a plain tap on a unique exact match to the live element, where
// the driver can. The driver checks the point, so only here may an earlier
// step's capture be used. If it does not tap, the element that it returns, if
// any, is fresh.
func (r *run) tapLive(t touch, q *selector.Query) (element found, tapped bool, err error) {
	tapper, able := r.dev.(device.TargetTapper)
	if !able || t.count != 1 || t.hold != 0 || t.Repeat.IsSet() || t.Delay.IsSet() || t.Point.IsSet() || t.checksChange() {
		return found{}, false, nil
	}
	if err := r.settle(); err != nil {
		return found{}, false, err
	}
	if seen := r.screen.evidence(); seen != nil {
		if matches, _ := selector.Find(seen.Screen, q); len(matches) > 0 && matches[0].Atomic {
			element = found{matches[0], seen}
		}
	}
	if element.Node == nil {
		if element, err = r.target(q); err != nil || !element.Atomic {
			return element, false, err
		}
	}
	r.passwordField = element.Node.Password
	var outcome device.TargetOutcome
	err = r.mutate(t.settleBudget(), func() (err error) {
		outcome, err = tapper.TapTarget(r.ctx, element.Node, element.Point())
		return err
	})
	if err == nil && outcome != device.Tapped {
		r.screen.pending = nil // nothing was touched
	}
	return found{}, outcome == device.Tapped, err
}

func (t touch) settleBudget() time.Duration {
	return min(settleBudget(t.WaitToSettleTimeoutMs), LongestTapSettle)
}

func (t touch) checksChange() bool { return t.RetryTapIfNoChange.Value || t.WaitUntilVisible.Value }

// tapAndCheck taps, and if asked to, taps once more when nothing changed.
func (r *run) tapAndCheck(t touch, before *observation, tap func() error) (changed bool, err error) {
	budget := t.settleBudget()
	if !t.checksChange() || before == nil {
		return true, r.mutate(budget, tap)
	}
	// An iPhone's hierarchy can miss a change, so there the picture must agree.
	confirm := r.platform == device.IOS && t.RetryTapIfNoChange.Value
	var picture []byte
	if confirm {
		picture, _ = r.screen.screenshot(r.ctx) // without it nothing is repeated
	}
	if changed, err = r.tapChanges(budget, before, tap); changed || err != nil || !t.RetryTapIfNoChange.Value {
		return changed, err
	}
	if confirm {
		if after, err := r.screen.screenshot(r.ctx); err != nil || !still(picture, after) {
			return true, nil
		}
	}
	r.metrics.TapRetries++
	return r.tapChanges(budget, before, tap)
}

// tapChanges settles inline, and leaves the last capture to the next step.
func (r *run) tapChanges(budget time.Duration, before *observation, tap func() error) (bool, error) {
	if err := r.mutate(budget, tap); err != nil {
		return false, err
	}
	// However soon the screen rests, an app has one whole poll to answer before it is
	// tapped again. One that says that it is at work, as on a request, has the whole budget.
	patience, deadline := time.Now().Add(min(budget, PollInterval)), time.Now().Add(budget)
	working := r.screen.idler != nil
	if err := r.settle(); err != nil {
		return false, err
	}
	for {
		after, err := r.screen.look(r.ctx, nil, true)
		if err != nil {
			return false, err
		}
		switch changed := !unanswered(before.Screen, after.Screen); {
		case !changed && time.Now().Before(patience):
			err = r.screen.awaitChange(r.ctx, time.Until(patience))
		case !changed && working && time.Now().Before(deadline):
			var idle bool
			idle, err = r.screen.awaitIdle(r.ctx, time.Until(deadline))
			working = !idle
		default:
			after.primed = true
			return changed, nil
		}
		if err != nil {
			return false, err
		}
	}
}

// tapOnceUncovered taps again if the element lay under another, once it no longer does or the checks run out.
func (r *run) tapOnceUncovered(t touch, q *selector.Query) error {
	for check := 0; ; check++ {
		element, err := r.match(q, true)
		if err != nil || element.Node == nil {
			return err
		}
		if free := onTop(element); free && check == 0 {
			return nil
		} else if free || check == uncoverChecks {
			r.metrics.TapRetries++
			return r.mutate(t.settleBudget(), func() error { return r.sendTaps(t, element.Point()) })
		}
		if err := sleep(r.ctx, uncoverInterval); err != nil {
			return err
		}
	}
}

// onTop takes a later node to lie over an earlier one.
func onTop(element found) bool {
	var top *device.Node
	for n := range element.in.Root.All() {
		if !n.Hidden && element.Point().In(n.Shown) {
			top = n
		}
	}
	for n := range element.Node.All() {
		if n == top {
			return true
		}
	}
	return false
}
