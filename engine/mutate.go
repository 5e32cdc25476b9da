package engine

import (
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/runtime/device"
)

// noSettle is the budget of a mutation that starts no transition.
const noSettle time.Duration = 0

// settle waits out the pending boundary. In Maestro the wait for a mutation
// belongs to its own step, so it counts against no lookup's timeout.
func (r *run) settle(css ...string) error {
	began, pending := time.Now(), r.screen.pending
	err := r.screen.settle(r.ctx, css)
	if pending != nil && !pending.mutated.IsZero() {
		r.lastInteraction = r.lastInteraction.Add(time.Since(began))
	}
	return err
}

// mutate is the only way to change the device. It never overtakes a transition,
// and leaves the wait for its own, of at most budget, to the next mutation.
func (r *run) mutate(budget time.Duration, dispatch func() error) error {
	if err := r.settle(); err != nil {
		return err
	}
	// Even an attempt that fails may have changed the screen.
	r.screen.forget()
	err := r.screen.noting(dispatch())
	if budget > 0 && !is[*device.NoEffectError](err) {
		r.screen.pending = &boundary{budget, time.Now()}
	}
	return err
}

// mutateAndSettle is for commands that are not done until the screen rests.
func (r *run) mutateAndSettle(budget time.Duration, dispatch func() error, css ...string) error {
	if err := r.mutate(budget, dispatch); err != nil {
		return err
	}
	return r.settle(css...)
}

// settleBudget reads `waitToSettleTimeoutMs`.
func settleBudget(authored flow.Literal[int]) time.Duration {
	return millisecondsOr(authored, SettleBudget)
}

func millisecondsOr(authored flow.Literal[int], fallback time.Duration) time.Duration {
	if !authored.IsSet() {
		return fallback
	}
	const year = 365 * 24 * 60 * 60 * 1000
	return time.Duration(max(min(int64(authored.Value), year), 0)) * time.Millisecond
}
