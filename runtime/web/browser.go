package web

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

const (
	callLimit = 15 * time.Second // for a page to answer
	loadLimit = 30 * time.Second // for a server to answer
	pingLimit = 3 * time.Second  // for a page that we can replace
	hungLimit = time.Second      // for a page that has missed a deadline before
)

// browser is one private browser context: a device.Device, and an Idler, an Aimer, a Resetter and a Journal.
type browser struct {
	conn    *connection
	context cdp.BrowserContextID
	info    device.Info
	release func() error
	limit   time.Duration // callLimit, but for tests

	// Only the device's user touches these.
	size      image.Point
	offline   bool
	emulated  map[string]bool // the settings that a flow has changed
	arguments map[string]string
	captured  time.Time
	quiet     quiet

	// The rest is shared with the event handlers.
	mu       sync.Mutex
	updated  chan struct{} // closed and replaced by each update
	tabs     []*tab        // the last is in front
	settings map[string]setting
	scripts  []argumentScript
	changed  bool // since the last capture
	log      []string
	journal  []device.Entry
	media    []string
	picture  []byte // the latest frame of a recording
}

func newBrowser(c *connection, size image.Point, release func() error) *browser {
	b := &browser{
		conn:      c,
		info:      device.Info{ID: deviceID, Name: c.product, Platform: device.Web, Helper: "devtools", HelperVersion: c.version},
		release:   release,
		limit:     callLimit,
		size:      size,
		emulated:  map[string]bool{},
		arguments: map[string]string{},
		updated:   make(chan struct{}),
	}
	b.settings = map[string]setting{"viewport": viewport(size, nil)}
	return b
}

func (b *browser) open(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("the browser opened no tab within %v", startLimit))
	defer cancel()
	created, err := devtools.Call(ctx, b.conn.Browser, target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if err != nil {
		return err
	}
	b.context = created.BrowserContextID
	b.conn.owners.Store(b.context, b)
	devtools.Send(b.conn.Browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: b.context})
	return b.freshTab(ctx)
}

func (b *browser) Info() device.Info { return b.info }

func (b *browser) Close() error {
	if _, open := b.conn.owners.LoadAndDelete(b.context); open {
		devtools.Send(b.conn.Browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.context})
	}
	b.update(func() {
		for _, t := range b.tabs {
			t.end(devtools.ErrDetached)
		}
		b.tabs = nil
	})
	return b.release()
}

// update changes the shared state and wakes whoever awaits it.
func (b *browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	close(b.updated)
	b.updated = make(chan struct{})
}

// locked reads the shared state.
func locked[T any](b *browser, read func() T) T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return read()
}

// await returns once a condition on the shared state holds.
func (b *browser) await(ctx context.Context, holds func() bool) error {
	for {
		b.mu.Lock()
		done, updated := holds(), b.updated
		b.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-updated:
		case <-b.conn.Done():
			return devtools.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// within runs work under a deadline, and knows a lost browser by its error.
func within(ctx context.Context, limit time.Duration, late error, work func(context.Context) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, late)
	defer cancel()
	err := work(ctx)
	if errors.Is(err, devtools.ErrClosed) {
		return device.Lost("the browser has closed or crashed")
	}
	return err
}

// call runs work that only the browser program has to answer.
func (b *browser) call(ctx context.Context, work func(context.Context) error) error {
	return within(ctx, b.limit, device.Lost("the browser did not answer within %v", b.limit), work)
}

// onPage runs work on the tab in front, once that has no navigation pending.
func (b *browser) onPage(ctx context.Context, work func(context.Context, *tab) error) error {
	t, err := b.front(ctx)
	if err != nil {
		return err
	}
	limit, wait := b.limit, loadLimit
	if t.hung {
		limit, wait = min(limit, hungLimit), hungLimit
	}
	late := fmt.Errorf("the page did not arrive within %v; its server does not answer", loadLimit)
	err = within(ctx, wait, late, func(ctx context.Context) error {
		return b.await(ctx, func() bool { return !t.navigating[t.session] || t.ended != nil })
	})
	if err == nil {
		late = fmt.Errorf("the page did not respond within %v; a script of its own may be stuck", b.limit)
		err = within(ctx, limit, late, func(ctx context.Context) error { return work(ctx, t) })
	}
	t.hung = errors.Is(err, late)
	return err
}
