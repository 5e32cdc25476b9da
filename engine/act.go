package engine

import (
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
)

// do sends an action for which the flow gives no `waitToSettleTimeoutMs`.
func (r *run) do(action screen.Action) error { return r.screen.Do(r.ctx, action, screen.Usual) }

// budget reads `waitToSettleTimeoutMs`.
func budget(authored flow.Literal[int], longest time.Duration) screen.Budget {
	if !authored.IsSet() {
		return screen.Usual
	}
	return screen.Within(min(millisecondsOr(authored, 0), longest))
}

// year stands for no limit, and keeps a duration from overflowing.
const year = 365 * 24 * time.Hour

func millisecondsOr(authored flow.Literal[int], fallback time.Duration) time.Duration {
	if !authored.IsSet() {
		return fallback
	}
	return time.Duration(max(min(int64(authored.Value), year.Milliseconds()), 0)) * time.Millisecond
}

// targetTimeout is how long the current step waits for the element that it acts on.
func (r *run) targetTimeout() time.Duration {
	if r.current.step.Optional {
		return r.Timeouts.Optional
	}
	return r.Timeouts.Lookup
}

// element finds an element on a screen at rest.
func (r *run) element(s *flow.Selector) (screen.Found, error) {
	q, err := r.query(s)
	if err != nil {
		return screen.Found{}, err
	}
	return r.screen.Element(r.ctx, q, r.targetTimeout())
}
