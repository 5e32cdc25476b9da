package web

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

const (
	// socketReply is how long a message is expected after one was sent, or a stream was opened.
	socketReply = 500 * time.Millisecond
	// workerDelay is how soon after an input a worker's request is taken for its doing. We have no hooks there to tell.
	workerDelay = time.Second
)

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
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
	}
	callFrame struct {
		FunctionName string `json:"functionName"`
	}
)

func (b *browser) onRequest(s *devtools.Session, method string, handle func(request)) {
	on(b, s, cdp.Event[request]{Method: method}, handle)
}

// followRequests keeps the requests that the last input started in tab.work.
func (b *browser) followRequests(t *tab, s *devtools.Session) {
	b.onRequest(s, network.RequestWillBeSent.Method, func(r request) {
		b.noteRequest(t, r)
		// With no loader it loads a worker, and only that hears of the end.
		if r.LoaderID != "" {
			t.begin(s, r)
		}
	})
	b.followReplies(t, s)
}

// followWorker follows the requests of a worker, and lets it start.
func (b *browser) followWorker(t *tab, s *devtools.Session) {
	b.onRequest(s, network.RequestWillBeSent.Method, func(r request) {
		b.noteRequest(t, r)
		if time.Since(t.began) < workerDelay {
			t.begin(s, r)
		}
	})
	b.followReplies(t, s)
	enableNetwork(s)
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func enableNetwork(s *devtools.Session) {
	// We never read a body, so the browser need keep none.
	devtools.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0))})
}

// begin passes over what the page never sees, and what goes on regardless of the input.
func (t *tab) begin(s *devtools.Session, r request) {
	path, _, _ := strings.Cut(r.Request.URL, "?")
	k := task{session: s, until: t.began.Add(longPoll), path: path, picture: r.Type == "Image"}
	unseen := slices.Contains([]string{"Media", "Ping", "Prefetch", "Other"}, r.Type)
	background := slices.Contains(r.Initiator.Stack.CallFrames, callFrame{inpage.BackgroundMark}) || k.picture && t.refreshed[path]
	if !unseen && !background && k.until.After(time.Now()) {
		t.work[r.RequestID] = k
	}
}

func (b *browser) followReplies(t *tab, s *devtools.Session) {
	finished := func(r request) { delete(t.work, r.RequestID) }
	expectMessage := func(r request) { t.work[r.RequestID] = task{session: s, until: time.Now().Add(socketReply)} }
	b.onRequest(s, network.ResponseReceived.Method, func(r request) {
		b.noteStatus(t, r.RequestID, r.Response.Status)
		k, counts := t.work[r.RequestID]
		switch {
		case !counts:
		case r.Type == "EventSource":
			expectMessage(r)
		case r.Type == "Fetch" && r.Response.forbidsStoring():
			// Such a body finishes only if the page reads it, and hooks.js follows that.
			finished(r)
		default:
			t.work[r.RequestID] = task{session: s, until: k.until}
		}
	})
	b.onRequest(s, network.LoadingFinished.Method, finished)
	b.onRequest(s, network.LoadingFailed.Method, func(r request) {
		finished(r)
		b.noteOutcome(t, r.RequestID, r.Error, !r.Canceled)
	})
	b.onRequest(s, network.EventSourceMessageReceived.Method, finished)

	b.onRequest(s, network.WebSocketCreated.Method, func(r request) { t.begin(s, r) })
	b.onRequest(s, network.WebSocketHandshakeResponseReceived.Method, expectMessage)
	b.onRequest(s, network.WebSocketFrameSent.Method, expectMessage)
	b.onRequest(s, network.WebSocketFrameReceived.Method, finished)
	b.onRequest(s, network.WebSocketClosed.Method, finished)
}

func (r response) forbidsStoring() bool {
	for name, value := range r.Headers {
		if strings.EqualFold(name, "Cache-Control") && strings.Contains(value, "no-store") {
			return true
		}
	}
	return false
}
