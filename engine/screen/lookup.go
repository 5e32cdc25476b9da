package screen

import (
	"context"
	"errors"
	"fmt"
	"time"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Found is the result of one look. Without a match, only In is set.
type Found struct {
	selector.Match
	In *Capture
	// others are the matches after the first.
	others []selector.Match
}

// Find looks once, whatever is pending. Its geometry is this step's.
func (s *Screen) Find(ctx context.Context, q *selector.Query) (Found, error) {
	return s.find(ctx, q, true)
}

func (s *Screen) find(ctx context.Context, q *selector.Query, geometry bool) (Found, error) {
	seen, err := s.look(ctx, s.want(q), geometry)
	if err != nil {
		return Found{}, err
	}
	found, err := seen.find(q)
	s.contact.Node = found.Node
	return found, err
}

func (c *Capture) find(q *selector.Query) (Found, error) {
	matches, err := selector.Find(c.Screen, q)
	if len(matches) == 0 {
		return Found{In: c}, err
	}
	return Found{matches[0], c, matches[1:]}, err
}

// AwaitVisible waits for a match that is new, or that is there at rest.
func (s *Screen) AwaitVisible(ctx context.Context, q *selector.Query, timeout time.Duration) error {
	// missedIn is the generation in which this step has seen the screen without a match.
	missedIn := -1
	for {
		found, err := s.find(ctx, q, false)
		switch {
		case err != nil:
		case found.Node == nil:
			missedIn = s.generation
			err = s.awaitMatch(ctx, q, found.In, timeout)
		case s.restsFor(s.restForMatch()) || s.isNew(q, missedIn == s.generation):
			return nil
		default:
			err = s.settle(ctx, s.want(q), s.restForMatch())
		}
		if err != nil {
			return err
		}
	}
}

// restForMatch is the rest at which a match counts that is not known to be new.
// What a phone shows beside the spinner of a launch is that launch's own.
func (s *Screen) restForMatch() device.Activity {
	if s.idler == nil && s.loading != nil && s.loading.launch {
		return device.Decorating
	}
	return device.Idle
}

// isNew reports whether the screen lacked a match before the pending
// transition. Where no capture from then tells, a miss since does.
func (s *Screen) isNew(q *selector.Query, missedSince bool) bool {
	before := s.pending.before
	if before == nil || !before.foresaw(s.want(q)) || before.Incomplete != "" {
		return missedSince
	}
	found, err := before.find(q)
	return found.Node == nil && err == nil
}

// AwaitGone waits until nothing matches on a screen at rest.
func (s *Screen) AwaitGone(ctx context.Context, q *selector.Query, timeout time.Duration) error {
	for {
		found, err := s.find(ctx, q, false)
		switch {
		case err != nil:
		case found.Node != nil:
			err = s.awaitNextLook(ctx, q, found.In, timeout)
		case s.pending != nil:
			err = s.settle(ctx, s.want(q), device.Idle)
		case s.platform == device.IOS && !s.thorough:
			s.thorough = true // it may be in another process's window
		default:
			if s.loading.shownIn(found.In) {
				s.Warn(fmt.Sprintf("`%s` may be yet to come: the app still shows a spinner", q))
			}
			if found.In.Incomplete != "" {
				s.Warn(fmt.Sprintf("`%s` may be on the screen after all: %s", q, found.In.Incomplete))
			}
			return nil
		}
		if err == errTimeUp {
			return Failf("`%s` is still on the screen", q)
		} else if err != nil {
			return err
		}
	}
}

// awaitMatch is awaitNextLook after a miss. When the time is up it fails, though
// on iOS only once a look at the other processes' windows has missed too.
func (s *Screen) awaitMatch(ctx context.Context, q *selector.Query, missed *Capture, timeout time.Duration) error {
	err := s.awaitNextLook(ctx, q, missed, timeout)
	if err != errTimeUp {
		return err
	}
	if s.platform == device.IOS && !s.thorough {
		s.thorough = true
		return nil
	}
	return missed.Miss(q, "")
}

// Miss is the failure of a lookup that found nothing in c. Its message starts with prefix.
func (c *Capture) Miss(q *selector.Query, prefix string) *Failure {
	message := fmt.Sprintf("%snothing on the screen matches `%s`", prefix, q)
	if c.Incomplete != "" {
		message += "; " + c.Incomplete
	}
	return &Failure{Message: message, Screen: c.Screen, Query: q}
}

var errTimeUp = errors.New("the lookup's time is up")

// awaitNextLook waits until it is worth looking again after a look that did not end a lookup.
func (s *Screen) awaitNextLook(ctx context.Context, q *selector.Query, last *Capture, timeout time.Duration) error {
	left := timeout - time.Since(s.clock)
	switch b := s.pending; {
	case last.step != s.step:
		return nil // what an earlier step saw may be out of date
	case left > 0:
		what := "`%s` to appear"
		if s.contact.Node != nil {
			what = "`%s` to go"
		}
		return s.poll(ctx, fmt.Sprintf(what, q), s.want(q), last, left)
	case b != nil && b.byAction && time.Since(b.began) < b.budget.limit:
		// Maestro starts its clock on a screen at rest, so a short timeout does not end in mid-transition.
		return s.settle(ctx, s.want(q), device.Idle)
	}
	return errTimeUp
}

// poll waits for a change, and leaves a capture to the next read. If the
// screen has begun to move by itself, that is a boundary.
func (s *Screen) poll(ctx context.Context, awaited string, want device.Want, last *Capture, limit time.Duration) error {
	defer s.Witness.Waited(awaited, time.Now())
	if err := s.yield(); err != nil {
		return err
	}
	if err := s.awaitChange(ctx, min(limit, PollInterval)); err != nil {
		return err
	}
	seen, err := s.capture(ctx, want)
	if err != nil {
		return err
	}
	seen.primed = true
	if s.restsFor(device.Decorating) && !seen.Same(last) {
		s.pending = &boundary{budget: Usual, began: seen.ended, before: last, last: seen, since: seen.ended}
	}
	return nil
}

// awaitChange lasts limit, or until the driver says that the screen may have changed.
func (s *Screen) awaitChange(ctx context.Context, limit time.Duration) error {
	if s.idler == nil {
		return device.Sleep(ctx, limit)
	}
	earliest := time.Now().Add(min(limit, shortestPoll))
	if err := s.idler.AwaitChange(ctx, limit); err != nil {
		return s.noteLoss(err)
	}
	return device.Sleep(ctx, time.Until(earliest))
}
