package web

import (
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

// followWork keeps tab.work and tab.navigating for a session and its topmost frame.
func (b *browser) followWork(t *tab, s *devtools.Session, root cdp.FrameID) {
	onRequest := func(method string, handle func(request)) { on(b, s, cdp.Event[request]{Method: method}, handle) }
	finished := func(r request) { delete(t.work, r.RequestID) }
	onRequest(network.RequestWillBeSent.Method, func(r request) {
		switch r.Type {
		case "EventSource", "Media", "Ping", "Prefetch", "Other": // streams, and what the page never sees
		default:
			if r.LoaderID != "" { // else it loads a worker, and only that hears of the end
				t.work[r.RequestID] = task{s, time.Now().Add(longPoll)}
			}
		}
	})
	onRequest(network.LoadingFinished.Method, finished)
	onRequest(network.LoadingFailed.Method, finished)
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
		if delete(t.navigating, s); main {
			t.used = t.used || n.Frame.URL != "about:blank"
			t.work = map[string]task{loading: {s, time.Now().Add(longPoll)}}
		}
	})
	onRoot(page.FrameStoppedLoading.Method, func(navigation) {
		if delete(t.navigating, s); main {
			delete(t.work, loading)
		}
	})
}

func (t *tab) working() bool {
	now := time.Now()
	maps.DeleteFunc(t.work, func(_ string, k task) bool { return k.until.Before(now) })
	return t.navigating[t.session] || len(t.work) > 0
}
