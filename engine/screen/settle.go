package screen

import (
	"context"
	"time"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Budget is how long the screen gets to come to rest after an action.
type Budget struct {
	limit time.Duration
	// firm is true of a flow's own limit, which no request extends.
	firm bool
}

// Usual is the budget of an action for which the flow gives none.
var Usual = Budget{limit: SettleBudget}

// Within is a budget that a flow gives. Zero leaves no boundary.
func Within(limit time.Duration) Budget { return Budget{limit, true} }

// AtMost is b, cut down to a firm limit if it could last longer.
func (b Budget) AtMost(limit time.Duration) Budget {
	if b.limit > limit || !b.firm && b.limit+LoadingBudget > limit {
		return Within(min(b.limit, limit))
	}
	return b
}

// boundary stands for a transition that may be in flight.
type boundary struct {
	budget Budget
	began  time.Time
	// byAction is false if the app began to move by itself.
	byAction bool
	// before is the screen just before the transition, or nil if it is not known.
	before *Capture

	// dueBy is when the app must have begun to answer; zero once it has, or if it need not.
	dueBy time.Time
	// last is the screen as last seen, and since is when it first looked so.
	last  *Capture
	since time.Time

	// decorating says that nothing is left that an action must wait for: only
	// decoration or, on a phone, a spinner.
	decorating bool
}

// Settle waits out the pending boundary, decoration included. Running out of budget is no failure.
func (s *Screen) Settle(ctx context.Context) error { return s.settle(ctx, s.want(nil), device.Idle) }

// Ready waits until the screen can take an action. A capture that this takes
// can serve the next lookup of q, which may be nil.
func (s *Screen) Ready(ctx context.Context, q *selector.Query) error {
	return s.settle(ctx, s.want(q), device.Decorating)
}

// Leave is Ready for a step that launches, stops or clears the app. A flow may
// have crashed the app on purpose, so there a crash only warns.
func (s *Screen) Leave(ctx context.Context) error {
	err := s.Ready(ctx, nil)
	if !is[*device.CrashError](err) {
		return err
	}
	s.pending = nil
	s.Warn(err.Error())
	return nil
}

func (s *Screen) settle(ctx context.Context, want device.Want, enough device.Activity) error {
	if s.restsFor(enough) {
		return nil
	}
	if s.pending.byAction {
		// In Maestro this wait is part of the action's own step, so it takes nothing from a lookup's timeout.
		defer func(began time.Time) { s.clock = s.clock.Add(time.Since(began)) }(time.Now())
	}
	defer func(began time.Time, timeouts int) {
		what := "the screen to come to rest"
		if s.Metrics.SettleTimeouts > timeouts {
			what += ", which it did not"
		}
		s.Witness.Waited(what, began)
	}(time.Now(), s.Metrics.SettleTimeouts)
	if s.idler != nil {
		return s.settleByDriver(ctx, enough)
	}
	return s.settleByCaptures(ctx, want, enough)
}

func (s *Screen) restsFor(enough device.Activity) bool {
	return s.pending == nil || s.pending.decorating && enough >= device.Decorating
}

// settleByDriver gives the screen its whole budget after the last request, so
// that a slow answer does not use up the time of the transition that shows it.
func (s *Screen) settleByDriver(ctx context.Context, enough device.Activity) error {
	b := s.pending
	deadline, lastExtension := time.Now().Add(b.budget.limit), time.Now().Add(LoadingBudget)
	s.Forget() // whatever was captured is from before the rest
	for time.Now().Before(deadline) {
		activity, err := s.idler.AwaitIdle(ctx, min(time.Until(deadline), PollInterval), enough)
		if err != nil {
			return s.noteLoss(err)
		}
		if activity <= enough {
			if !b.decorating {
				s.Metrics.Settles++
			}
			b.decorating = true
			if activity == device.Idle {
				s.pending = nil
			}
			return nil
		}
		if activity == device.Loading && !b.budget.firm && !time.Now().After(lastExtension) {
			deadline = time.Now().Add(b.budget.limit)
		}
	}
	s.Metrics.SettleTimeouts++
	s.pending = nil
	return nil
}

// settleByCaptures leaves its last capture to the next read.
func (s *Screen) settleByCaptures(ctx context.Context, want device.Want, enough device.Activity) error {
	b := s.pending
	deadline := time.Now().Add(b.budget.limit)
	for !s.restsFor(enough) {
		if s.pending != b { // an alert was answered, and the app starts anew
			b, deadline = s.pending, time.Now().Add(s.pending.budget.limit)
		}
		if err := device.Sleep(ctx, min(b.untilNextLook(), time.Until(deadline))); err != nil {
			return err
		}
		last := b.last
		seen, err := s.capture(ctx, want)
		if err != nil {
			return err
		}
		seen.primed = true
		if enough == device.Idle && !b.budget.firm && s.loading.holdsUp(seen) {
			deadline = time.Now().Add(b.budget.limit)
		}
		if s.pending == b && !s.restsFor(enough) && !time.Now().Before(deadline) {
			s.Metrics.SettleTimeouts++
			s.pending = nil
			if last != nil && !b.budget.firm {
				seen.previous = last.Screen
			}
		}
	}
	return nil
}

func (b *boundary) untilNextLook() time.Duration {
	if b.last == nil {
		return 0
	}
	next := later(b.last.ended, b.began).Add(PollInterval)
	if b.dueBy.After(b.last.ended) && b.dueBy.Before(next) {
		next = later(b.dueBy, b.since.Add(PollInterval))
	}
	return time.Until(next)
}

// follow ends the pending boundary if a capture shows the screen at rest. Every
// capture counts, so a lookup that has waited has settled as well.
func (s *Screen) follow(previous, seen *Capture) {
	if s.idler != nil {
		return
	}
	b, spinning := s.pending, s.loading.holdsUp(seen)
	if (b == nil || !b.byAction) && previous != nil && previous.generation == seen.generation {
		s.restless.note(previous, seen)
	}
	switch {
	case b == nil && spinning: // it came late, or no capture was taken since the input
		s.pending = &boundary{budget: Usual, began: seen.ended, before: s.loading.before, last: seen, since: seen.ended, decorating: true}
		return
	case b == nil:
		return
	case b.last == nil:
		b.since = seen.ended
	case !seen.Same(b.last):
		b.since, b.decorating = seen.ended, false
		if s.restless.answered(b.last, seen) {
			b.dueBy = time.Time{}
		}
	case seen.began.Sub(b.since) >= PollInterval && !seen.began.Before(b.dueBy):
		if !b.decorating {
			s.Metrics.Settles++
		}
		b.decorating = true
		if !spinning {
			s.pending = nil
		}
	}
	b.last = seen
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
