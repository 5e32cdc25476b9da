package engine

import (
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
)

func (r *run) assertVisible(s *flow.Selector) error { return r.awaitBoth(s, nil, r.Timeouts.Lookup) }

func (r *run) assertNotVisible(s *flow.Selector) error { return r.awaitBoth(nil, s, r.Timeouts.Lookup) }

func (r *run) extendedWaitUntil(a *flow.ExtendedWaitUntilArgs) error {
	timeout, err := evalOr(r, a.Timeout, r.Timeouts.Lookup)
	if err != nil {
		return err
	}
	return r.awaitBoth(a.Visible, a.NotVisible, timeout)
}

// awaitBoth waits for one element to come and another to go. Either may be nil.
func (r *run) awaitBoth(visible, notVisible *flow.Selector, timeout time.Duration) error {
	comes, err := r.query(visible)
	if err != nil {
		return err
	}
	goes, err := r.query(notVisible)
	if err == nil && comes != nil {
		err = r.screen.AwaitVisible(r.ctx, comes, timeout)
	}
	if err == nil && goes != nil {
		err = r.screen.AwaitGone(r.ctx, goes, timeout)
	}
	return err
}

func (r *run) assertTrue(a *flow.TextArgs) error {
	text, holds, err := r.truth(a.Text)
	switch {
	case err != nil || holds:
		return err
	case text == a.Text.Authored():
		return screen.Failf("the value is %q, which is not true", text)
	}
	return screen.Failf("`%s` is %q, which is not true", a.Text.Authored(), text)
}
