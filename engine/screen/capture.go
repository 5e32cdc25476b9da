package screen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// maxAnswers keeps an alert that will not go from holding up a step for ever.
const maxAnswers = 8

// Capture is one reading of the hierarchy.
type Capture struct {
	*device.Screen
	want             device.Want
	generation, step int
	began, ended     time.Time
	// primed marks the last capture of a wait, until a read has used it.
	primed bool
	// previous is set if the screen was still changing when its settle gave up.
	previous *device.Screen
}

// want is what a capture must hold for q, which may be nil, to be resolved on it.
func (s *Screen) want(q *selector.Query) device.Want {
	// Only iOS pays extra to learn of the focus.
	want := device.Want{ForeseenCSS: s.foreseen, WebViews: s.WebViews, Thorough: s.thorough, Focus: s.platform != device.IOS}
	if q != nil {
		want.CSS, want.Focus = q.CSSQueries(), want.Focus || q.AsksFocus()
	}
	return want
}

func (c *Capture) holds(want device.Want) bool {
	return (c.want.Focus || !want.Focus) && (c.want.Thorough || !want.Thorough) &&
		(len(want.CSS) == 0 || slices.Equal(want.CSS, c.want.CSS))
}

// foresaw is holds for queries that are known to be valid, which the foreseen ones then cover.
func (c *Capture) foresaw(want device.Want) bool {
	if c.Platform == device.Web {
		want.CSS = slices.DeleteFunc(want.CSS, func(query string) bool {
			return slices.Contains(c.want.ForeseenCSS, query) && !slices.Contains(c.UnmarkedCSS, query)
		})
	}
	return c.holds(want)
}

// evidence is the newest capture of this generation, or nil.
func (s *Screen) evidence() *Capture {
	if s.newest == nil || s.newest.generation != s.generation {
		return nil
	}
	return s.newest
}

// recent is the evidence, if that is too young for the app to have moved on by itself.
func (s *Screen) recent() *Capture {
	if seen := s.evidence(); seen != nil && time.Since(seen.ended) <= PollInterval {
		return seen
	}
	return nil
}

// look gives a capture to read: the one that a wait has just left, or else a
// new one. For geometry, that wait must have been part of this step.
func (s *Screen) look(ctx context.Context, want device.Want, geometry bool) (*Capture, error) {
	seen := s.recent()
	if seen == nil || !seen.primed || !seen.holds(want) || geometry && seen.step != s.step {
		return s.capture(ctx, want)
	}
	seen.primed = false
	return seen, nil
}

// capture reads the hierarchy, once no alert is left that the flow's permissions answer.
func (s *Screen) capture(ctx context.Context, want device.Want) (*Capture, error) {
	for {
		began := time.Now()
		shown, err := s.dev.Capture(ctx, want)
		if err != nil {
			return nil, s.noteLoss(err)
		}
		s.Metrics.HierarchyCaptures++
		s.Metrics.HierarchyBytes += shown.Bytes
		last := s.newest
		s.newest = &Capture{Screen: shown, want: want, generation: s.generation, step: s.step, began: began, ended: time.Now()}
		s.Witness.Saw(shown, last == nil || last.Viewport != shown.Viewport || !last.Same(s.newest))
		if shown.Answer == nil || s.answers == maxAnswers {
			s.follow(last, s.newest)
			return s.newest, nil
		}
		if err := s.answer(ctx, shown.Answer); err != nil {
			return nil, err
		}
	}
}

// answer taps an alert's button. It cannot settle first, as it is called from
// within a settle, so it binds the tap to the live button where it can.
func (s *Screen) answer(ctx context.Context, button *device.Node) error {
	s.answers++
	var tap Action = Tap{At: device.Centre(button.Bounds)}
	if _, able := s.dev.(device.TargetTapper); able {
		tap = tapElement{button, device.Centre(button.Bounds)}
	}
	// The alert hid the app, so its capture does not tell what is new there.
	own := s.contact
	err := s.send(ctx, tap, Usual, nil)
	s.contact = own // this tap is not the step's
	if err == nil {
		s.Note(fmt.Sprintf("answered a system alert with %q", cmp.Or(button.Label, button.Text)))
	} else if err != errElementMissed {
		return err
	}
	return device.Sleep(ctx, PollInterval)
}

// Same compares two captures' signatures: the topology, the attributes that
// mean something to a selector, and whole-unit edges.
func (c *Capture) Same(other *Capture) bool {
	return sameNode(c.Root, other.Root, c.want.Focus && other.want.Focus)
}

func sameNode(a, b *device.Node, focus bool) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Bounds == b.Bounds && sameTexts(a, b, equal) && sameState(a, b, focus) &&
		slices.EqualFunc(a.Children, b.Children, func(x, y *device.Node) bool { return sameNode(x, y, focus) })
}

func sameTexts(a, b *device.Node, same func(x, y string) bool) bool {
	return same(a.Text, b.Text) && same(a.Label, b.Label) && same(a.Hint, b.Hint) && same(a.Error, b.Error) && slices.EqualFunc(a.IDs, b.IDs, same)
}

func equal(a, b string) bool { return a == b }

func sameState(a, b *device.Node, focus bool) bool {
	same := func(x, y device.Flag) bool { return (x == device.True) == (y == device.True) }
	return a.Hidden == b.Hidden && same(a.Enabled, b.Enabled) && same(a.Selected, b.Selected) && (!focus || same(a.Focused, b.Focused)) && same(a.Checked, b.Checked)
}
