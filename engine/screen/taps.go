package screen

import (
	"context"
	"time"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// TapPlainly taps an element once, in its middle, and returns it. Where the
// driver can, a unique exact match is tapped through the live element. The
// driver then checks the point, so only here may an earlier step's capture serve.
func (s *Screen) TapPlainly(ctx context.Context, goal Goal, budget Budget) (*device.Node, error) {
	q := goal.Query
	_, live := s.dev.(device.TargetTapper)
	if err := s.Ready(ctx, q); err != nil {
		return nil, err
	}
	for {
		var t Target
		var err error
		if live {
			t = s.known(q)
		}
		if t.Node == nil {
			t, err = s.Target(ctx, goal, nil)
		}
		if err != nil {
			return nil, err
		}
		s.contact.Node = t.Node
		if !live || !t.Atomic {
			return t.Node, s.Do(ctx, Tap{At: t.At}, budget)
		}
		err = s.Do(ctx, tapElement{t.Node, t.At}, budget)
		if err != errElementMissed {
			return t.Node, err
		}
		live = false
	}
}

// known is q's match in this generation's evidence, if a tap can be bound to it.
func (s *Screen) known(q *selector.Query) Target {
	seen := s.evidence()
	if seen == nil {
		return Target{}
	}
	found, _ := seen.find(q)
	if !found.Atomic || found.Disabled || found.moved(q) {
		return Target{}
	}
	return Target{Found: found, At: found.Point()}
}

// TapAndCheck taps, settles, and reports whether the app answered. If it did
// not and retry is set, it taps once more.
func (s *Screen) TapAndCheck(ctx context.Context, tap Tap, budget Budget, retry bool) (answered bool, err error) {
	if err := s.Ready(ctx, nil); err != nil {
		return false, err
	}
	before := s.recent()
	if before == nil {
		before, err = s.capture(ctx, s.want(nil))
		if err != nil {
			return false, err
		}
	}
	// An iPhone's hierarchy can miss a change, so there the picture must agree.
	confirm := retry && s.platform == device.IOS
	var picture []byte
	if confirm {
		picture, _ = s.Screenshot(ctx) // without it nothing is repeated
	}
	answered, err = s.tapChanges(ctx, tap, budget, before)
	if answered || err != nil || !retry {
		return answered, err
	}
	if confirm {
		after, err := s.Screenshot(ctx)
		if err != nil || !alike(picture, after) {
			return true, nil
		}
	}
	s.Metrics.TapRetries++
	return s.tapChanges(ctx, tap, budget, before)
}

// tapChanges leaves its last capture to the next step.
func (s *Screen) tapChanges(ctx context.Context, tap Tap, budget Budget, before *Capture) (bool, error) {
	if err := s.send(ctx, tap, budget, before); err != nil {
		return false, err
	}
	// A second tap may pay twice, so even an app that says it is idle gets its time to begin.
	dueBy := time.Now().Add(min(budget.limit, AppDelay))
	if err := s.Ready(ctx, nil); err != nil {
		return false, err
	}
	for {
		after, err := s.look(ctx, s.want(nil), true)
		if err != nil {
			return false, err
		}
		// A browser moves the focus by itself, even to a button that is not wired up yet.
		changed := !sameNode(before.Root, after.Root, s.platform == device.Android)
		if changed || !time.Now().Before(dueBy) {
			after.primed = true
			return changed, nil
		}
		if err := s.poll(ctx, "the app to answer the tap", s.want(nil), after, time.Until(dueBy)); err != nil {
			return false, err
		}
	}
}

const (
	uncoverChecks   = 10
	uncoverInterval = time.Second
)

// TapOnceUncovered taps again if the element lay under another, once it no longer does or the checks run out.
func (s *Screen) TapOnceUncovered(ctx context.Context, q *selector.Query, tap Tap, budget Budget) error {
	for check := 0; ; check++ {
		found, err := s.Find(ctx, q)
		if err != nil || found.Node == nil {
			return err
		}
		free, err := s.onTop(ctx, q, found)
		if err != nil || free && check == 0 {
			return err
		}
		if free || check == uncoverChecks {
			s.Metrics.TapRetries++
			tap.At = found.Point()
			return s.Do(ctx, tap, budget)
		}
		if err := device.Sleep(ctx, uncoverInterval); err != nil {
			return err
		}
	}
}

// onTop takes a later node to lie over an earlier one, unless the driver knows better.
func (s *Screen) onTop(ctx context.Context, q *selector.Query, found Found) (bool, error) {
	if s.aimer != nil {
		t, err := s.aim(ctx, q, found, nil)
		return t.cover.Empty(), err
	}
	var top *device.Node
	for n := range found.In.Root.All() {
		if !n.Hidden && found.Point().In(n.Shown) {
			top = n
		}
	}
	for n := range found.Node.All() {
		if n == top {
			return true, nil
		}
	}
	return false, nil
}
