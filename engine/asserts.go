package engine

import "maestro-tools/analysis/flow"

func (r *run) assertVisible(s *flow.Selector) error { return r.awaitBoth(s, nil, r.Timeouts.Lookup) }

func (r *run) assertNotVisible(s *flow.Selector) error { return r.awaitBoth(nil, s, r.Timeouts.Lookup) }

func (r *run) extendedWaitUntil(a *flow.ExtendedWaitUntilArgs) error {
	timeout, err := evalOr(r, a.Timeout, r.Timeouts.Lookup)
	if err != nil {
		return err
	}
	return r.awaitBoth(a.Visible, a.NotVisible, timeout)
}

func (r *run) assertTrue(a *flow.TextArgs) error {
	text, holds, err := r.truth(a.Text)
	switch {
	case err != nil || holds:
		return err
	case text == a.Text.Authored():
		return failf("the value is %q, which is not true", text)
	}
	return failf("`%s` is %q, which is not true", a.Text.Authored(), text)
}
