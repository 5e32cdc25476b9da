package web

import (
	"context"
	"errors"
	"maps"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/inpage"
)

const (
	// quietFrames is how many frames in a row must show no change.
	quietFrames = 2
	// slowFrame is how long past its limit AwaitIdle waits for a frame, so that a loaded machine gets to draw one.
	slowFrame = time.Second
	// captureGap keeps the lookups on a restless page to one a frame.
	captureGap = 16 * time.Millisecond
)

var errLimit = errors.New("the limit has passed")

// pulse is what a document says of itself, in inpage/watch.js.
type pulse struct {
	Changes  int
	Activity device.Activity
}

// quiet is a run of frames with no change. It lasts from one AwaitIdle to the next.
type quiet struct {
	changes map[inpage.World]int // each document's count, as last heard
	frames  int
}

// AwaitIdle takes the pulse of every document, frame after frame.
func (b *browser) AwaitIdle(ctx context.Context, limit time.Duration, enough device.Activity) (device.Activity, error) {
	deadline, activity := time.Now().Add(limit), device.Busy
	for first := true; activity > enough && (first || time.Now().Before(deadline)); first = false {
		err := within(ctx, time.Until(deadline)+slowFrame, errLimit, func(ctx context.Context) (err error) {
			activity, err = b.activity(ctx, deadline, !first)
			return err
		})
		if errors.Is(err, errLimit) || inpage.Gone(err) {
			b.quiet, activity = quiet{}, device.Busy
		} else if err != nil {
			return device.Busy, err
		}
	}
	return activity, nil
}

// activity looks once, after the next frame if so told. It waits out requests until a deadline.
func (b *browser) activity(ctx context.Context, deadline time.Time, nextFrame bool) (device.Activity, error) {
	t, err := b.front(ctx)
	if err != nil {
		return 0, err
	}
	loaded := func() bool { return !t.working() || t.ended != nil || t != b.newest() }
	if !locked(b, loaded) {
		b.quiet = quiet{}
		err := within(ctx, min(time.Until(deadline), socketReply), errLimit, func(ctx context.Context) error { return b.await(ctx, loaded) })
		if errors.Is(err, errLimit) {
			return device.Loading, nil
		}
		return device.Busy, err
	}

	changes, activity, err := b.pulses(ctx, nextFrame && b.quiet.changes != nil)
	switch {
	case err != nil:
		return 0, err
	case locked(b, func() bool { return t.working() || t != b.newest() }):
		b.quiet = quiet{}
		return device.Loading, nil
	case activity >= device.Busy || !maps.Equal(changes, b.quiet.changes):
		b.quiet = quiet{changes: changes}
	case nextFrame:
		b.quiet.frames++
	}
	if b.quiet.frames < quietFrames {
		return max(activity, device.Busy), nil
	}
	return activity, nil
}

// pulses asks every document, after the tab's next frame if so told. Only the
// main document can wait for that: frames out of sight are not drawn.
func (b *browser) pulses(ctx context.Context, nextFrame bool) (changes map[inpage.World]int, most device.Activity, err error) {
	t, err := b.front(ctx)
	if err != nil {
		return nil, 0, err
	}
	main, err := b.mainWorld(ctx, t)
	if err != nil {
		return nil, 0, err
	}
	own, err := inpage.Answer[pulse](ctx, main.Ask("pulse", nextFrame))
	if err != nil {
		return nil, 0, err
	}
	changes, most = map[inpage.World]int{main: own.Changes}, own.Activity
	questions := map[inpage.World]inpage.Question{}
	for _, w := range b.worlds(t) {
		if w != main {
			questions[w] = w.Ask("pulse", false)
		}
	}
	for w, q := range questions {
		p, err := inpage.Answer[pulse](ctx, q)
		if err != nil {
			return nil, 0, err
		}
		changes[w], most = p.Changes, max(most, p.Activity)
	}
	return changes, most, nil
}

// AwaitChange costs no round trip: after a capture, each document reports its first change.
func (b *browser) AwaitChange(ctx context.Context, limit time.Duration) error {
	err := within(ctx, limit, errLimit, func(ctx context.Context) error {
		if err := b.await(ctx, func() bool { return b.changed }); err != nil {
			return err
		}
		return device.Sleep(ctx, captureGap-time.Since(b.captured))
	})
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}
