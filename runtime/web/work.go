package web

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/web/devtools"
)

const (
	// longPoll is how long after an input its requests count. One that lasts longer is a standing connection.
	longPoll = 5 * time.Second

	loading = "loading" // the key in tab.work of the document itself
)

// task is a request or the like that is under way.
type task struct {
	session *devtools.Session
	until   time.Time // when we stop waiting for it
	// path is set while the server has not begun to answer a request.
	path    string
	picture bool
}

// navigation holds the few fields that we need of several events.
type navigation struct {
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

// followWork keeps tab.work and tab.navigating for a session and its topmost frame.
func (b *browser) followWork(t *tab, s *devtools.Session, root cdp.FrameID) {
	b.followRequests(t, s)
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
			t.began, t.byInput = time.Now(), false
			t.work = map[string]task{loading: {session: s, until: t.began.Add(longPoll)}}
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
			for _, k := range t.work {
				if k.picture {
					t.refreshed[k.path] = true
				}
			}
			clear(t.work)
			t.began, t.byInput = time.Now(), true
		})
		return err
	})
}

func (t *tab) working() bool {
	now := time.Now()
	for _, k := range t.work {
		if k.until.After(now) {
			return true
		}
	}
	return t.navigating[t.session]
}

// overdue names a request of the last input that we have stopped waiting for, if any. One
// that a page makes as it loads is more likely a long poll than slow.
func (t *tab) overdue() string {
	for _, k := range t.work {
		if t.byInput && k.path != "" && !k.picture && k.until.Before(time.Now()) {
			return fmt.Sprintf("the request for %s has had no answer after %v", withoutPassword(k.path), longPoll)
		}
	}
	return ""
}
