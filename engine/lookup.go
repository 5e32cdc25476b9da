package engine

import (
	"fmt"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/selector"
)

// found is a match, and the capture that it is part of.
type found struct {
	selector.Match
	in *observation
}

// left is what remains of a timeout. As in Maestro it counts from the last
// interaction, so assertions in a row share one budget.
func (r *run) left(timeout time.Duration) time.Duration {
	return timeout - time.Since(r.lastInteraction)
}

// expired is true once a lookup may give up. Maestro starts its clock on a
// screen at rest, so a short timeout does not end in the middle of a transition.
func (r *run) expired(timeout time.Duration) bool {
	pending := r.screen.pending
	return r.left(timeout) <= 0 && (pending == nil || time.Since(pending.mutated) >= pending.budget)
}

// match looks once. Without a match, only the capture is set.
func (r *run) match(q *selector.Query, geometry bool) (found, error) {
	seen, err := r.screen.look(r.ctx, q.CSSQueries(), geometry)
	if err != nil {
		return found{}, err
	}
	matches, err := selector.Find(seen.Screen, q)
	if len(matches) == 0 {
		return found{in: seen}, err
	}
	return found{matches[0], seen}, err
}

// awaitVisible polls at once, whatever is pending.
func (r *run) awaitVisible(q *selector.Query, timeout time.Duration, geometry bool) (found, error) {
	for {
		first, err := r.match(q, geometry)
		if err != nil || first.Node != nil {
			return first, err
		}
		if first.in.command != r.screen.command {
			continue // what an earlier step saw may be out of date
		}
		if r.expired(timeout) {
			return first, &testFailure{fmt.Sprintf("nothing on the screen matches `%s`", q), first.in.Screen, q}
		}
		if err := r.awaitChange(q, timeout); err != nil {
			return first, err
		}
	}
}

// awaitChange waits between two looks. A lookup that wakes on change sees a
// transition at its very start, which no mutation may then overtake.
func (r *run) awaitChange(q *selector.Query, timeout time.Duration) error {
	if r.left(timeout) <= 0 {
		return r.settle(q.CSSQueries()...)
	}
	if r.screen.idler != nil && r.screen.pending == nil {
		r.screen.pending = &boundary{budget: SettleBudget}
	}
	return r.screen.awaitChange(r.ctx, r.left(timeout))
}

// awaitGone polls at once too, but absence counts only on a screen at rest.
func (r *run) awaitGone(q *selector.Query, timeout time.Duration) error {
	for {
		first, err := r.match(q, false)
		switch {
		case err != nil:
		case first.Node == nil && r.screen.pending == nil:
			return nil
		case first.Node == nil:
			err = r.settle(q.CSSQueries()...)
		case first.in.command != r.screen.command:
		case r.expired(timeout):
			return failf("`%s` is still on the screen", q)
		default:
			err = r.awaitChange(q, timeout)
		}
		if err != nil {
			return err
		}
	}
}

// awaitBoth waits for one element to come and another to go. Either may be nil.
func (r *run) awaitBoth(visible, notVisible *flow.Selector, timeout time.Duration) error {
	comes, err := r.query(visible)
	if err != nil {
		return err
	}
	goes, err := r.query(notVisible)
	if err == nil && comes != nil {
		_, err = r.awaitVisible(comes, timeout, false)
	}
	if err == nil && goes != nil {
		err = r.awaitGone(goes, timeout)
	}
	return err
}

// target finds an element to act on, at rest and with geometry from this very command.
func (r *run) target(q *selector.Query) (found, error) {
	timeout := r.Timeouts.Lookup
	if r.current.step.Optional {
		timeout = r.Timeouts.Optional
	}
	// The second round is for an element that came while the first was waiting.
	for round := 1; ; round++ {
		if err := r.settle(q.CSSQueries()...); err != nil {
			return found{}, err
		}
		first, err := r.awaitVisible(q, timeout, true)
		if round > 1 && err == nil {
			r.screen.pending = nil
		}
		if err != nil || r.screen.pending == nil {
			return first, err
		}
	}
}

func (r *run) targetOf(s *flow.Selector) (found, error) {
	q, err := r.query(s)
	if err != nil {
		return found{}, err
	}
	return r.target(q)
}
