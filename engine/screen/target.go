package screen

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Element finds an element to read or to swipe from, on a screen at rest.
func (s *Screen) Element(ctx context.Context, q *selector.Query, timeout time.Duration) (Found, error) {
	return s.locate(ctx, &lookup{query: q, timeout: timeout, enough: device.Idle})
}

// lookup is the search for an element to act on.
type lookup struct {
	query   *selector.Query
	timeout time.Duration
	enough  device.Activity
	// mayHover lets the pointer reveal a hidden match, and hovered is the one that it has tried.
	mayHover bool
	hovered  *device.Node
	// withdrawn is true once the pointer has been moved off whatever it last tapped.
	withdrawn bool
}

// locate returns a match on a screen at rest, with geometry from this very step.
func (s *Screen) locate(ctx context.Context, l *lookup) (Found, error) {
	for {
		if err := s.settle(ctx, s.want(l.query), l.enough); err != nil {
			return Found{}, err
		}
		found, err := s.awaitAny(ctx, l)
		// An element that came during the wait may still be on its way to its place.
		if err != nil || s.restsFor(l.enough) {
			return found, err
		}
	}
}

func (s *Screen) awaitAny(ctx context.Context, l *lookup) (Found, error) {
	for {
		found, err := s.Find(ctx, l.query)
		if err == nil && found.Node == nil && l.hovered != nil && l.query.Index != nil {
			// Only one row shows its button at a time, so an `index` no longer finds it.
			found.Match = selector.ByHandle(found.In.Screen, l.hovered.Handle)
		}
		if err != nil {
			return found, err
		}
		hidden, over := l.revealable(found)
		switch {
		case l.misledByPointer(found.In):
			err = s.withdraw(ctx, l, found.In)
		case found.Node != nil:
			return found, nil
		case hidden != nil:
			l.hovered = hidden
			err = s.Do(ctx, hover(over), Usual)
		default:
			err = s.awaitMatch(ctx, l.query, found.In, l.timeout)
		}
		if err != nil {
			return found, err
		}
	}
}

func (l *lookup) revealable(found Found) (hidden *device.Node, over image.Point) {
	if !l.mayHover || l.hovered != nil || found.Node != nil {
		return nil, image.Point{}
	}
	return selector.Revealable(found.In.Screen, l.query)
}

// misledByPointer is true if the query picks one of several rows' buttons by its place,
// while only the button of the row under the resting pointer may be showing.
func (l *lookup) misledByPointer(in *Capture) bool {
	return l.mayHover && !l.withdrawn && l.hovered == nil && selector.HasHiddenRivals(in.Screen, l.query)
}

func (s *Screen) withdraw(ctx context.Context, l *lookup, in *Capture) error {
	l.withdrawn = true
	return s.Do(ctx, hover(in.Viewport.Min), Usual)
}

// Goal is the element that a tap is for.
type Goal struct {
	Query   *selector.Query
	Timeout time.Duration
	// Optional means "if it is showing", so the pointer does not go looking for it.
	Optional bool
}

// Place gives the point of an element at which a flow wants to tap.
type Place func(bounds image.Rectangle) (image.Point, error)

// Target is an element that is ready for a tap, or has had its time to become so.
type Target struct {
	Found
	At image.Point
	// obstacle says why the element cannot take a tap, and cover where the element in the way is.
	obstacle string
	cover    image.Rectangle
	// uncovered is another match that could take the tap.
	uncovered *Target
}

// Target finds an element and waits until it can take a tap. With no place, the tap goes to its middle.
func (s *Screen) Target(ctx context.Context, goal Goal, place Place) (Target, error) {
	q := goal.Query
	l := &lookup{query: q, timeout: goal.Timeout, enough: device.Decorating, mayHover: s.aimer != nil && !goal.Optional}
	var deadline time.Time
	for {
		found, err := s.locate(ctx, l)
		if err != nil {
			return Target{}, err
		}
		t, err := s.choose(ctx, q, found, place)
		s.contact.Node = t.Node
		if err != nil || t.obstacle == "" {
			return t, err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(SettleBudget)
		}
		switch {
		case !time.Now().Before(deadline) || t.obstacle == moving && found.In.previous != nil:
			return s.giveUp(q, t), nil
		case !l.withdrawn && l.hovered == nil && t.underSomethingSmall():
			// A tooltip stays for as long as the pointer rests where it last tapped.
			err = s.withdraw(ctx, l, found.In)
		default:
			err = s.poll(ctx, "its target, which was "+t.obstacle, s.want(q), found.In, time.Until(deadline))
		}
		if err != nil {
			return t, err
		}
	}
}

func (t Target) underSomethingSmall() bool { return !t.cover.Empty() && !t.In.Viewport.In(t.cover) }

func (s *Screen) giveUp(q *selector.Query, t Target) Target {
	if t.uncovered != nil {
		s.Warn(fmt.Sprintf("the first match of `%s` is %s, so the tap went to the next", q, t.obstacle))
		s.contact.Node = t.uncovered.Node
		return *t.uncovered
	}
	s.Warn(fmt.Sprintf("`%s` is %s, so the tap may have had no effect", q, t.obstacle))
	return t
}

// maxProbes bounds the matches that are tried when the first is covered.
const maxProbes = 50

// choose aims at the first match. If a modal dialog covers that and has a match of
// its own, that is the one that a person would take the flow to mean.
func (s *Screen) choose(ctx context.Context, q *selector.Query, found Found, place Place) (Target, error) {
	first, err := s.aim(ctx, q, found, place)
	if err != nil || first.cover.Empty() {
		return first, err
	}
	// Dialogs come last in a page, and a long list may lie before them.
	others := found.others
	if len(others) > maxProbes {
		others = slices.Concat(others[:maxProbes/2], others[len(others)-maxProbes/2:])
	}
	for _, match := range others {
		other, err := s.aim(ctx, q, Found{Match: match, In: found.In}, place)
		switch {
		case err != nil:
			return first, err
		case !other.cover.Empty():
		case !first.underSomethingSmall() && match.Node.Clickable == found.Node.Clickable:
			return other, nil
		case first.uncovered == nil && other.obstacle == "":
			first.uncovered = &other
		}
	}
	return first, nil
}

const moving = "still moving"

func (s *Screen) aim(ctx context.Context, q *selector.Query, found Found, place Place) (t Target, err error) {
	t = Target{Found: found, At: found.Point()}
	if place != nil {
		t.At, err = place(found.Node.Bounds)
		if err != nil {
			return t, err
		}
	}
	if q.Enabled == device.False {
		return t, nil // the flow means to tap what cannot take it
	}
	aim := device.Aim{At: t.At, Moving: found.moved(q)}
	if s.aimer != nil {
		aim, err = s.aimer.Aim(ctx, found.Node, t.At, place != nil)
		if err != nil {
			return t, s.noteLoss(err)
		}
	}
	t.At = aim.At
	switch {
	case aim.Moving:
		t.obstacle = moving
	case aim.Cover != "":
		t.obstacle, t.cover = "covered by "+aim.Cover, aim.CoverBounds
	case found.Disabled:
		t.obstacle = "disabled"
	case aim.Unreachable:
		t.obstacle = "disabled by `pointer-events: none`"
	}
	return t, nil
}

// moved reports whether the element was elsewhere one poll before, on a screen that never came to rest.
func (f Found) moved(q *selector.Query) bool {
	if f.In.previous == nil {
		return false
	}
	earlier, _ := selector.Find(f.In.previous, q)
	return len(earlier) > 0 && earlier[0].Point() != f.Point()
}

// UnderBar reports whether an element lies under something that leaves part of the screen free.
func (s *Screen) UnderBar(ctx context.Context, q *selector.Query, found Found) (bool, error) {
	t, err := s.aim(ctx, q, found, nil)
	return t.underSomethingSmall(), err
}
