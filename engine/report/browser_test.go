package report

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"maestro-tools/engine/event"
)

// tab is a report in a real browser.
type tab struct {
	*testing.T
	ctx      context.Context
	url      string
	requests *atomic.Int32
}

func startBrowser(t *testing.T) context.Context {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		t.Skip("needs Chromium")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(names[at]), chromedp.NoSandbox)...)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() { chromedp.Cancel(ctx); release(); cancel() })
	return ctx
}

func open(ctx context.Context, t *testing.T, page string) tab {
	requests := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	b := tab{t, ctx, server.URL, requests}
	b.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(server.URL))
	return b
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// press sends a character with its key-down, as a keyboard does, so that a page can prevent it.
func (b tab) press(keys string) {
	b.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, e := range events {
			if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *e); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// shows compares an expression with want. In it, `seen(css)` is the text of the visible elements that match.
func (b tab) shows(expression, want string) {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`new Promise((done) => requestAnimationFrame(() => setTimeout(done))).then(async () => {
		const seen = (css) => [...document.querySelectorAll(css)].filter((e) => e.checkVisibility()).map((e) => e.textContent.trim());
		return String(`+expression+`) })`, chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		b.Errorf("%s\n got %q, %v\nwant %q", expression, got, err, want)
	}
}

const (
	flowNames = `seen('.flow > summary b')`
	focused   = `document.activeElement.querySelector('b')?.textContent`
)

func TestThePageInABrowser(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "out/orders/failure.png"), noise(300, 600))
	ctx, page := startBrowser(t), html(t, sample(dir).run())

	t.Run("the failure comes first, with its near miss outlined", func(t *testing.T) {
		b := open(ctx, t, page)
		b.shows(flowNames, "Orders,Search,Banner,Basket,Login")
		b.shows(`seen('.failure :is(.message, .path, pre, li)')`,
			"nothing matches shipped,sub.yaml:6:3,- assertVisible: shipped,included from orders.yaml:4:3,\"Order 12 shipped\" matches only part of the text")
		b.shows(`seen('.step .step > summary .what')`, "tapOn: Orders,assertVisible: shipped")
		b.shows(`(([picture, o]) => [o.x - picture.x, o.y - picture.y, o.width, o.height].map((n) => Math.round(n * 200 / picture.width)))(
			['img', '.outline'].map((css) => document.querySelector(css).getBoundingClientRect()))`, "20,100,100,40")
		b.do(chromedp.Focus(chromedp.CSS(".picture")))
		b.press(kb.Enter)
		b.shows(`seen('dialog .outline').length`, "1")
		b.press(kb.Escape)
		b.shows(`seen('dialog').length`, "0")
		if n := b.requests.Load(); n != 1 {
			t.Errorf("the page made %d requests", n)
		}
	})
	t.Run("filter and search by keyboard", func(t *testing.T) {
		b := open(ctx, t, page)
		b.press(kb.Tab + kb.ArrowRight + kb.ArrowRight)
		b.shows(flowNames+`.concat(seen('#shown'))`, "Search,1 of 5 flows match")
		b.press(kb.Escape + "/SMOKE seeded")
		b.shows(flowNames, "Login")
		b.press(kb.Escape + "seeded" + kb.Enter + kb.Enter)
		b.shows(`seen('.log')`, "seeded 3 users")
		b.press("/seed.js")
		b.shows(`seen('.found > summary .what')`, "runScript: seed.js")
		b.press("jk")
		b.shows(flowNames+`.concat(seen('#shown'))`, "0 of 5 flows match")
		b.press(kb.Escape + kb.Enter + "jjk")
		b.shows(focused, "Search")
	})
	t.Run("a link opens its flow", func(t *testing.T) {
		b := open(ctx, t, page)
		b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"#flow-2"))
		b.shows(`seen('.attempt > summary')`, "Attempt 1 failed: nothing matches Go")
	})
	t.Run("dark follows the system until it is switched", func(t *testing.T) {
		const isDark = `parseInt(getComputedStyle(document.documentElement).backgroundColor.slice(4)) < 128`
		b := open(ctx, t, page)
		b.shows(isDark, "false")
		if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
		}); err != nil {
			t.Fatal(err)
		}
		b.shows(isDark, "true")
		b.do(chromedp.Click(chromedp.CSS("#theme")))
		b.shows(isDark, "false")
	})
	t.Run("users' text stays text", func(t *testing.T) {
		b := open(ctx, t, html(t, hostileRun().run()))
		b.shows(`[window.hit, document.images.length, document.scripts.length, document.querySelectorAll('[onerror], a:not([href^="#"])').length]`, ",0,1,0")
		b.shows(flowNames+`[0]`, oneLine(hostile))
		b.press("/<img")
		b.shows(flowNames+`.length`, "2")
	})
	t.Run("steps far down a long report are found and built on demand", func(t *testing.T) {
		r := begin(event.Event{})
		for range maxEagerFlows {
			r.flow("A", event.Event{}).succeed()
		}
		r.flow("Z", event.Event{}).pass("</noscript>"+hostile, "tapOn: 1+1 & <b>").succeed()
		b := open(ctx, t, html(t, r.run()))
		b.press("/1+1 <b>")
		b.shows(flowNames+`.concat(document.querySelectorAll('.step').length)`, "Z,0")
		b.press(kb.Enter + kb.Enter)
		b.shows(`seen('.found > summary .what').concat(window.hit, document.images.length)`, "tapOn: 1+1 & <b>,,0")
	})
	t.Run("it fits a phone", func(t *testing.T) {
		b := open(ctx, t, page)
		b.do(chromedp.EmulateViewport(360, 700))
		b.shows(`document.documentElement.scrollWidth <= innerWidth`, "true")
	})
}
