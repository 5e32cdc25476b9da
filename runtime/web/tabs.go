package web

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

var errCrashed = errors.New("the page has crashed")

// tab is a top-level page. The browser's lock guards what events change.
type tab struct {
	id      target.ID
	session *devtools.Session
	hung    bool // it missed its last deadline

	sessions   map[target.SessionID]*devtools.Session // its own, and one for each worker and each frame in another process
	worlds     map[cdp.FrameID]inpage.World
	work       map[string]task            // by request id
	navigating map[*devtools.Session]bool // those that answer nothing until a new document comes
	began      time.Time                  // when the last input or navigation did
	byInput    bool                       // it was an input
	refreshed  map[string]bool            // pictures that were still loading at an input, as a camera's always is
	address    string
	requests   map[string]sent // by id, until they are answered
	used       bool            // it has shown more than a blank page
	ended      error
}

// mainFrame has the id of its tab.
func (t *tab) mainFrame() cdp.FrameID { return cdp.FrameID(t.id) }

// ping returns when a page has dealt with all that it was sent.
func ping(ctx context.Context, s *devtools.Session) error {
	_, err := devtools.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	return err
}

func (t *tab) ping(ctx context.Context) error { return ping(ctx, t.session) }

func (t *tab) end(cause error) {
	t.ended = cause
	for _, s := range t.sessions {
		s.End(cause)
	}
}

// front returns the newest tab, and opens one if the page has closed the last.
func (b *browser) front(ctx context.Context) (*tab, error) {
	for {
		if t := locked(b, b.newest); t != nil {
			return t, nil
		}
		if err := b.call(ctx, b.freshTab); err != nil {
			return nil, err
		}
	}
}

func (b *browser) newest() *tab {
	if len(b.tabs) == 0 {
		return nil
	}
	return b.tabs[len(b.tabs)-1]
}

// freshTab replaces all tabs with a blank one.
func (b *browser) freshTab(ctx context.Context) error {
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: b.context}
	created, err := devtools.Call(ctx, b.conn.Browser, target.CreateTarget, params)
	if err != nil {
		return err
	}
	var fresh *tab
	err = b.await(ctx, func() bool {
		if i := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.id == created.TargetID }); i >= 0 {
			fresh = b.tabs[i]
		}
		return fresh != nil
	})
	if err != nil {
		return err
	}
	if err := b.closeTabs(ctx, func(t *tab) bool { return t != fresh }); err != nil {
		return err
	}
	// A navigation that overtakes the tab's set-up loses events, and can crash the page.
	return fresh.ping(ctx)
}

// closeTabs returns when the chosen tabs are gone, and so can store nothing more.
func (b *browser) closeTabs(ctx context.Context, chosen func(*tab) bool) error {
	closing := map[*tab]bool{}
	return b.await(ctx, func() (gone bool) {
		gone = true
		for _, t := range b.tabs {
			if !chosen(t) {
				continue
			}
			gone = false
			if !closing[t] {
				closing[t] = true
				devtools.Send(b.conn.Browser, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
			}
		}
		return gone
	})
}

// tabOpened brings a new tab to the front, as a person would see it.
func (b *browser) tabOpened(e target.EventAttachedToTarget) {
	b.update(func() {
		s := b.conn.Session(e.SessionID)
		t := &tab{
			id:         e.TargetInfo.TargetID,
			session:    s,
			sessions:   map[target.SessionID]*devtools.Session{e.SessionID: s},
			worlds:     map[cdp.FrameID]inpage.World{},
			navigating: map[*devtools.Session]bool{},
			work:       map[string]task{},
			refreshed:  map[string]bool{},
			requests:   map[string]sent{},
		}
		b.tabs, b.changed = append(b.tabs, t), true
		on(b, s, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.end(errCrashed); b.changed = true })
		devtools.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		b.prepare(t, s, t.mainFrame())
	})
}

// prepare sets up a tab or a frame of another process before its first script runs.
func (b *browser) prepare(t *tab, s *devtools.Session, root cdp.FrameID) {
	on(b, s, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		frame := b.conn.Session(e.SessionID)
		t.sessions[e.SessionID] = frame
		if e.TargetInfo.Type == "worker" {
			b.followWorker(t, frame)
			return
		}
		on(b, frame, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.forget(frame) })
		b.prepare(t, frame, cdp.FrameID(e.TargetInfo.TargetID))
	})
	devtools.On(s, target.DetachedFromTarget, b.detached)
	b.followWorlds(t, s)
	b.followWork(t, s, root)
	b.followLog(s)
	b.followAddress(t, s)
	b.answerDialogs(s)

	devtools.Send(s, page.Enable, page.EnableParams{})
	devtools.Send(s, runtime.Enable, cdp.Empty{})
	enableNetwork(s)
	devtools.Send(s, target.SetAutoAttach, autoAttach("iframe", "worker"))
	inpage.Install(s)
	for _, setting := range b.settings {
		if setting.frames || s == t.session {
			setting.apply(s)
		}
	}
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (b *browser) detached(e target.EventDetachedFromTarget) {
	b.update(func() {
		for i, t := range b.tabs {
			s := t.sessions[e.SessionID]
			switch s {
			case nil:
				continue
			case t.session:
				t.end(devtools.ErrDetached)
				b.tabs = slices.Delete(b.tabs, i, i+1)
				if front := b.newest(); front != nil {
					devtools.Send(front.session, page.BringToFront, cdp.Empty{})
				}
			default:
				s.End(devtools.ErrDetached)
				delete(t.sessions, e.SessionID)
				delete(t.navigating, s)
				maps.DeleteFunc(t.work, func(_ string, k task) bool { return k.session == s })
				t.forget(s)
			}
			b.changed = true
			return
		}
	})
}

// on sets a handler that updates the shared state.
func on[E any](b *browser, s *devtools.Session, event cdp.Event[E], handle func(E)) {
	devtools.On(s, event, func(e E) { b.update(func() { handle(e) }) })
}
