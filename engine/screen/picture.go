package screen

import (
	"bytes"
	"context"
	"time"

	"maestro-tools/engine/picture"
	"maestro-tools/runtime/device"
)

// StillThreshold is the difference, in percent, up to which two screenshots are alike.
const StillThreshold = 0.005

// Screenshot takes one at once, whatever is pending.
func (s *Screen) Screenshot(ctx context.Context) ([]byte, error) {
	s.Metrics.Screenshots++
	png, err := s.dev.Screenshot(ctx)
	return png, s.noteLoss(err)
}

// Steady calls shoot until it gives the same picture twice, or the settle budget
// is spent. A phone needs that, since a fade changes no hierarchy.
func (s *Screen) Steady(shoot func() ([]byte, error)) ([]byte, error) {
	deadline := time.Now().Add(SettleBudget)
	png, err := shoot()
	for s.idler == nil && err == nil && time.Now().Before(deadline) {
		last := png
		png, err = shoot()
		if alike(last, png) {
			break
		}
	}
	return png, err
}

// alike is false unless both screenshots can be read.
func alike(a, b []byte) bool {
	if len(a) > 0 && bytes.Equal(a, b) {
		return true
	}
	first, err := picture.Decode(a)
	if err != nil {
		return false
	}
	second, err := picture.Decode(b)
	return err == nil && first.Rect == second.Rect && picture.Difference(first, second) <= StillThreshold
}

// AwaitStill watches the picture, not the hierarchy, and reports whether it
// came to rest in time. If it did, so has the pending boundary.
func (s *Screen) AwaitStill(ctx context.Context, timeout time.Duration) (bool, error) {
	defer s.Forget()
	var gap time.Duration
	if s.idler != nil {
		// A picture is still while a request is under way.
		if err := s.Settle(ctx); err != nil {
			return false, err
		}
		// A browser's pair is so quick that it could fall between two steps of an animation.
		gap = PollInterval
	}
	defer s.Witness.Waited("the picture to be still", time.Now())
	var dueBy time.Time
	if s.pending != nil {
		dueBy = s.pending.dueBy
	}
	for deadline := time.Now().Add(timeout); ; {
		if err := s.yield(); err != nil {
			return false, err
		}
		began := time.Now()
		still, err := s.stillPair(ctx, min(gap, time.Until(deadline)))
		var pause time.Duration
		switch {
		case ctx.Err() != nil:
			return false, ctx.Err()
		case s.lost:
			return false, err
		case err != nil: // a screenshot that failed is taken for motion
			pause = PollInterval
		case !still:
		case began.Before(dueBy): // what moved so far may have been a ripple or a cursor, and no answer
			pause = time.Until(dueBy)
		default:
			s.pending = nil
			return true, nil
		}
		if !time.Now().Before(deadline) {
			return still, nil
		}
		if err := device.Sleep(ctx, min(pause, time.Until(deadline))); err != nil {
			return false, err
		}
	}
}

func (s *Screen) stillPair(ctx context.Context, gap time.Duration) (bool, error) {
	first, err := s.Screenshot(ctx)
	if err != nil {
		return false, err
	}
	if err := device.Sleep(ctx, gap); err != nil {
		return false, err
	}
	second, err := s.Screenshot(ctx)
	return err == nil && alike(first, second), err
}
