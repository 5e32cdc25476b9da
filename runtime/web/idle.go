package web

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/web/internal/devtools"
)

const (
	// longPoll is the age at which a request counts as a standing connection.
	longPoll = 5 * time.Second
	// socketReply is how long an answer to a WebSocket message is expected.
	socketReply = 200 * time.Millisecond
	// quietFrames is how many frames in a row must show no change.
	quietFrames = 2
	// captureGap keeps the lookups on a restless page to one a frame.
	captureGap = 16 * time.Millisecond

	loading = "loading" // the key in tab.work of the document itself
)

var errLimit = errors.New("the limit has passed")

// The few fields that we need of events that are many and large.
type (
	request struct {
		RequestID string `json:"requestId"`
		LoaderID  string `json:"loaderId"`
		Type      string `json:"type"`
	}
	navigation struct {
		FrameID cdp.FrameID `json:"frameId"`
		Type    string      `json:"navigationType"`
		Frame   struct {
			ID  cdp.FrameID `json:"id"`
			URL string      `json:"url"`
		} `json:"frame"`
	}
)

// followWork keeps tab.work and tab.navigating.
func (b *browser) followWork(t *tab, s *devtools.Session) {
	onRequest := func(method string, handle func(request)) { on(b, s, cdp.Event[request]{Method: method}, handle) }
	finished := func(r request) { delete(t.work, r.RequestID) }
	onRequest(network.RequestWillBeSent.Method, func(r request) {
		switch r.Type {
		case "EventSource", "Media", "Ping", "Prefetch", "Other": // streams, and what the page never sees
		default:
			if r.LoaderID != "" { // else it loads a worker, and only that hears of the end
				t.work[r.RequestID] = time.Now().Add(longPoll)
			}
		}
	})
	onRequest(network.LoadingFinished.Method, finished)
	onRequest(network.LoadingFailed.Method, finished)
	onRequest(network.WebSocketFrameSent.Method, func(r request) { t.work[r.RequestID] = time.Now().Add(socketReply) })
	onRequest(network.WebSocketFrameReceived.Method, finished)

	onMain := func(method string, handle func(navigation)) {
		on(b, s, cdp.Event[navigation]{Method: method}, func(n navigation) {
			if n.FrameID == t.mainFrame() || n.Frame.ID == t.mainFrame() {
				handle(n)
			}
		})
	}
	onMain(page.FrameStartedNavigating.Method, func(n navigation) {
		t.navigating = !strings.HasSuffix(strings.ToLower(n.Type), "samedocument")
	})
	onMain(page.FrameStartedLoading.Method, func(navigation) { t.work[loading] = time.Now().Add(longPoll) })
	onMain(page.FrameNavigated.Method, func(n navigation) {
		t.used = t.used || n.Frame.URL != "about:blank"
		t.navigating, t.work = false, map[string]time.Time{loading: time.Now().Add(longPoll)}
	})
	onMain(page.FrameStoppedLoading.Method, func(navigation) { t.navigating = false; delete(t.work, loading) })
}

func (t *tab) working() bool {
	now := time.Now()
	maps.DeleteFunc(t.work, func(_ string, until time.Time) bool { return until.Before(now) })
	return t.navigating || len(t.work) > 0
}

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

func (b *browser) worlds(t *tab) map[cdp.FrameID]world {
	return locked(b, func() map[cdp.FrameID]world { return maps.Clone(t.worlds) })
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
