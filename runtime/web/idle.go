package web

import (
	"context"
	"errors"
	"maps"
	"time"
)

const (
	// quietFrames is how many frames in a row must show no change.
	quietFrames = 2
	// captureGap keeps the lookups on a restless page to one a frame.
	captureGap = 16 * time.Millisecond
)

var errLimit = errors.New("the limit has passed")

// pulse is what a document says of itself, in agent/watch.js.
type pulse struct {
	Changes int
	Busy    bool // with an animation or a timer
}

// AwaitIdle takes the pulse of every document, frame after frame.
func (b *browser) AwaitIdle(ctx context.Context, limit time.Duration) (bool, error) {
	err := within(ctx, limit, errLimit, func(ctx context.Context) error {
		var before map[world]pulse
		for quiet := 0; quiet < quietFrames; {
			now, busy, err := b.pulses(ctx, before != nil)
			if err != nil && !gone(err) {
				return err
			}
			if quiet++; err != nil || busy || !maps.Equal(now, before) {
				quiet = 0
			}
			before = now
		}
		return nil
	})
	if errors.Is(err, errLimit) {
		return false, nil
	}
	return err == nil, err
}

// pulses asks every document, after the tab's next frame if so told. Only the
// main document can wait for that: frames out of sight are not drawn.
func (b *browser) pulses(ctx context.Context, nextFrame bool) (all map[world]pulse, busy bool, err error) {
	t, err := b.front(ctx)
	if err != nil {
		return nil, false, err
	}
	main, err := b.mainWorld(ctx, t)
	if err != nil {
		return nil, false, err
	}
	own, err := answer[pulse](ctx, main.ask("pulse", nextFrame))
	if err != nil {
		return nil, false, err
	}
	all, busy = map[world]pulse{main: own}, own.Busy
	questions := map[world]question{}
	for _, w := range b.worlds(t) {
		if w != main {
			questions[w] = w.ask("pulse", false)
		}
	}
	for w, q := range questions {
		if all[w], err = answer[pulse](ctx, q); err != nil {
			return nil, false, err
		}
		busy = busy || all[w].Busy
	}
	return all, busy || locked(b, func() bool { return t.working() || t != b.newest() }), nil
}

// AwaitChange costs no round trip: after a capture, each agent reports its first change.
func (b *browser) AwaitChange(ctx context.Context, limit time.Duration) error {
	err := within(ctx, limit, errLimit, func(ctx context.Context) error {
		if err := b.await(ctx, func() bool { return b.changed }); err != nil {
			return err
		}
		return sleep(ctx, captureGap-time.Since(b.captured))
	})
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
