package engine

import (
	"context"
	"slices"
	"time"

	"maestro-tools/runtime/device"
)

// watch holds all that is known of the screen. Evidence belongs to one
// generation, which each mutation ends; its geometry belongs to one command.
type watch struct {
	dev     device.Device
	idler   device.Idler // nil if the driver has no idle signal
	metrics *metrics

	generation, command int
	// newest is the last capture, of whichever generation.
	newest *observation
	// pending is the boundary that the next mutation must wait out.
	pending *boundary
	lost    bool
}

// observation is one capture.
type observation struct {
	*device.Screen
	css                 []string
	generation, command int
	at                  time.Time
	// primed marks the last capture of a settle, until a read has used it.
	primed bool
}

// boundary stands for a transition that may be in flight.
type boundary struct {
	budget time.Duration
	// mutated is when the mutation ended; zero if the app began to move by itself.
	mutated time.Time
}

func newWatch(dev device.Device, m *metrics) *watch {
	idler, _ := dev.(device.Idler)
	return &watch{dev: dev, idler: idler, metrics: m}
}

func (w *watch) endCommand() { w.command++ }

// forget ends the generation. The newest capture can still serve as a baseline.
func (w *watch) forget() { w.generation++ }

// evidence is the newest capture of this generation, or nil. It may tell what
// is on the screen, but not where.
func (w *watch) evidence() *observation {
	if w.newest == nil || w.newest.generation != w.generation {
		return nil
	}
	return w.newest
}

func (w *watch) capture(ctx context.Context, css []string) (*observation, error) {
	screen, err := w.dev.Capture(ctx, device.Want{CSS: css, Focus: true})
	if err != nil {
		return nil, w.noting(err)
	}
	w.metrics.HierarchyCaptures++
	w.metrics.HierarchyBytes += screen.Bytes
	w.newest = &observation{Screen: screen, css: css, generation: w.generation, command: w.command, at: time.Now()}
	return w.newest, nil
}

// look gives a capture to read: the one that a settle has just left, or else a
// new one. For geometry that settle must have been part of this command.
func (w *watch) look(ctx context.Context, css []string, geometry bool) (*observation, error) {
	seen := w.evidence()
	if seen == nil || !seen.primed || time.Since(seen.at) > PollInterval ||
		geometry && seen.command != w.command || len(css) > 0 && !slices.Equal(css, seen.css) {
		return w.capture(ctx, css)
	}
	seen.primed = false
	return seen, nil
}

func (w *watch) screenshot(ctx context.Context) ([]byte, error) {
	w.metrics.Screenshots++
	png, err := w.dev.Screenshot(ctx)
	return png, w.noting(err)
}

// noting remembers a lost device, whichever error the flow ends with.
func (w *watch) noting(err error) error {
	w.lost = w.lost || is[*device.LostError](err)
	return err
}

// settle waits out the pending boundary: until the driver says that the screen
// rests, or two captures a poll apart agree. Running out of budget is no failure.
func (w *watch) settle(ctx context.Context, css []string) (err error) {
	if w.pending == nil {
		return nil
	}
	deadline := time.Now().Add(w.pending.budget)
	w.pending = nil
	// The baseline is the newest capture since the mutation, or else the one just before it.
	baseline := w.newest
	if baseline != nil && baseline.generation < w.generation-1 {
		baseline = nil
	}
	for time.Now().Before(deadline) {
		if baseline == nil {
			if baseline, err = w.capture(ctx, css); err != nil {
				return err
			}
		}
		if idle, err := w.awaitIdle(ctx, time.Until(deadline)); err != nil {
			return err
		} else if idle {
			w.metrics.Settles++
			baseline.primed = false
			return nil
		}
		next, err := w.capture(ctx, css)
		if err != nil {
			return err
		}
		next.primed = true
		if sameHierarchy(baseline.Screen, next.Screen) {
			w.metrics.Settles++
			return nil
		}
		baseline = next
	}
	w.metrics.SettleTimeouts++
	return nil
}

// awaitIdle lasts one poll, or until the driver says that the screen rests.
func (w *watch) awaitIdle(ctx context.Context, limit time.Duration) (bool, error) {
	limit = max(min(limit, PollInterval), 0)
	end := time.Now().Add(limit)
	if w.idler != nil {
		if idle, err := w.idler.AwaitIdle(ctx, limit); idle || err != nil {
			return idle, w.noting(err)
		}
	}
	return false, sleep(ctx, time.Until(end))
}

// awaitChange lasts one poll, or until the driver says that the screen may have changed.
func (w *watch) awaitChange(ctx context.Context, limit time.Duration) error {
	limit = min(limit, PollInterval)
	if w.idler == nil {
		return sleep(ctx, limit)
	}
	earliest := time.Now().Add(min(limit, shortestPoll))
	if err := w.idler.AwaitChange(ctx, limit); err != nil {
		return w.noting(err)
	}
	return sleep(ctx, time.Until(earliest))
}

// sameHierarchy compares signatures: topology, the attributes that mean
// something to a selector, and whole-unit edges.
func sameHierarchy(a, b *device.Screen) bool { return sameNode(a.Root, b.Root, true) }

// unanswered is true if the app did nothing about a tap. A browser moves the
// focus by itself, even to a button that is not wired up yet.
func unanswered(before, after *device.Screen) bool {
	return sameNode(before.Root, after.Root, after.Platform != device.Web)
}

func sameNode(a, b *device.Node, focus bool) bool {
	if a == nil || b == nil {
		return a == b
	}
	same := func(x, y device.Flag) bool { return (x == device.True) == (y == device.True) }
	return a.Bounds == b.Bounds && a.Text == b.Text && a.Label == b.Label && a.Hint == b.Hint && a.Hidden == b.Hidden &&
		same(a.Enabled, b.Enabled) && same(a.Selected, b.Selected) && (!focus || same(a.Focused, b.Focused)) && same(a.Checked, b.Checked) &&
		slices.Equal(a.IDs, b.IDs) && slices.EqualFunc(a.Children, b.Children, func(x, y *device.Node) bool { return sameNode(x, y, focus) })
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
