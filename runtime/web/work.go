package web

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

const (
	// longPoll is how long after an input its requests count. One that lasts longer is a standing connection.
	longPoll = 5 * time.Second
	// socketReply is how long an answer to a WebSocket message is expected.
	socketReply = 500 * time.Millisecond

	loading = "loading" // the key in tab.work of the document itself
)

// task is a request or the like that is under way.
type task struct {
	session *devtools.Session
	until   time.Time // when we stop waiting for it
}

// The few fields that we need of events that are many and large.
type (
	request struct {
		RequestID string `json:"requestId"`
		LoaderID  string `json:"loaderId"`
		Type      string `json:"type"`
		Request   struct {
			Method string `json:"method"`
			URL    string `json:"url"`
		} `json:"request"`
		Response  response `json:"response"`
		Redirect  response `json:"redirectResponse"`
		Error     string   `json:"errorText"`
		Canceled  bool     `json:"canceled"`
		Initiator struct {
			Stack struct {
				CallFrames []callFrame `json:"callFrames"`
			} `json:"stack"`
		} `json:"initiator"`
	}
	response struct {
		Status int `json:"status"`
	}
	callFrame struct {
		FunctionName string `json:"functionName"`
	}
	navigation struct {
		FrameID cdp.FrameID `json:"frameId"`
		Type    string      `json:"navigationType"`
		Frame   struct {
			ID       cdp.FrameID `json:"id"`
			URL      string      `json:"url"`
			Fragment string      `json:"urlFragment"`
			// Unreachable is the address that the browser's own error page stands for.
			Unreachable string `json:"unreachableUrl"`
		} `json:"frame"`
	}
)

// followWork keeps tab.work and tab.navigating for a session and its topmost frame.
func (b *browser) followWork(t *tab, s *devtools.Session, root cdp.FrameID) {
	onRequest := func(method string, handle func(request)) { on(b, s, cdp.Event[request]{Method: method}, handle) }
	finished := func(r request) { delete(t.work, r.RequestID) }
	onRequest(network.RequestWillBeSent.Method, func(r request) {
		b.noteRequest(t, r)
		switch r.Type {
		case "EventSource", "Media", "Ping", "Prefetch", "Other": // streams, and what the page never sees
		default:
			background := slices.Contains(r.Initiator.Stack.CallFrames, callFrame{inpage.BackgroundMark})
			// With no loader it loads a worker, and only that hears of the end.
			if r.LoaderID != "" && !background {
				t.work[r.RequestID] = task{s, t.workUntil}
			}
		}
	})
	onRequest(network.LoadingFinished.Method, finished)
	onRequest(network.LoadingFailed.Method, func(r request) {
		finished(r)
		b.noteOutcome(t, r.RequestID, r.Error, !r.Canceled)
	})
	onRequest(network.WebSocketFrameSent.Method, func(r request) { t.work[r.RequestID] = task{s, time.Now().Add(socketReply)} })
	onRequest(network.WebSocketFrameReceived.Method, finished)

	onRoot := func(method string, handle func(navigation)) {
		on(b, s, cdp.Event[navigation]{Method: method}, func(n navigation) {
			if n.FrameID == root || n.Frame.ID == root {
				handle(n)
			}
		})
	}
	main := s == t.session
	onRoot(page.FrameStartedNavigating.Method, func(n navigation) {
		t.navigating[s] = !strings.HasSuffix(strings.ToLower(n.Type), "samedocument")
	})
	onRoot(page.FrameNavigated.Method, func(n navigation) {
		delete(t.navigating, s)
		if main {
			b.noteAddress(t, cmp.Or(n.Frame.Unreachable, n.Frame.URL+n.Frame.Fragment))
			t.used = t.used || n.Frame.URL != "about:blank"
			t.workUntil = time.Now().Add(longPoll)
			t.work = map[string]task{loading: {s, t.workUntil}}
		}
	})
	onRoot(page.FrameStoppedLoading.Method, func(navigation) {
		delete(t.navigating, s)
		if main {
			delete(t.work, loading)
		}
	})
}

// beginInput makes all work that is under way background. It waits for the
// documents to take that in, since an input may overtake a question.
func (b *browser) beginInput(ctx context.Context) error {
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		_, err := b.askAll(ctx, t, "beginInput")
		b.quiet = quiet{}
		b.update(func() {
			clear(t.work)
			t.workUntil = time.Now().Add(longPoll)
		})
		return err
	})
}

func (t *tab) working() bool {
	now := time.Now()
	maps.DeleteFunc(t.work, func(_ string, k task) bool { return k.until.Before(now) })
	return t.navigating[t.session] || len(t.work) > 0
}
