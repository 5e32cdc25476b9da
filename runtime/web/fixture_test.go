package web

import (
	"context"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/device"
)

// provider is the one Chromium that all tests share.
var provider = New(Options{Headless: true, Width: 800, Height: 600})

func TestMain(m *testing.M) {
	status := m.Run()
	provider.Close()
	os.Exit(status)
}

// patience is how long a test waits for what must come. Only a failure takes that long.
const patience = 20 * time.Second

// site maps paths to pages. In a page, OTHER is the same server as another site.
type site map[string]string

// fixture is a browser on a site of its own.
type fixture struct {
	*browser
	t   testing.TB
	ctx context.Context
	url string
	mux *http.ServeMux
}

// shared is the device of the tests that change no setting.
var shared *browser

func openDevice(t testing.TB, p *Provider) *browser {
	t.Helper()
	d, err := p.Open(t.Context(), deviceID)
	if err != nil {
		t.Fatal(err)
	}
	return d.(*browser)
}

// show loads one page in the shared device.
func show(t testing.TB, page string) *fixture { t.Helper(); return visit(t, site{"/": page}) }

// visit loads a site's root in the shared device.
func visit(t testing.TB, pages site) *fixture {
	t.Helper()
	if shared == nil {
		shared = openDevice(t, provider)
	}
	return serve(t, shared, pages).launch("/")
}

// private loads a site's root in a device of the test's own.
func private(t testing.TB, pages site) *fixture {
	t.Helper()
	b := openDevice(t, provider)
	t.Cleanup(func() { b.Close() })
	return serve(t, b, pages).launch("/")
}

func serve(t testing.TB, b *browser, pages site) *fixture {
	f := &fixture{browser: b, t: t, ctx: t.Context(), mux: http.NewServeMux()}
	server := httptest.NewServer(f.mux)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	f.url = server.URL
	other := strings.Replace(f.url, "127.0.0.1", "localhost", 1)
	for path, page := range pages {
		if path == "/" {
			path = "/{$}"
		}
		f.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			io.WriteString(w, "<!doctype html>"+strings.ReplaceAll(page, "OTHER", other))
		})
	}
	return f
}

// gate makes a path answer only once open is called.
func (f *fixture) gate(path, body string) (open func()) {
	opened := make(chan struct{})
	f.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-opened:
			io.WriteString(w, body)
		case <-r.Context().Done():
		case <-f.ctx.Done():
		}
	})
	return func() { close(opened) }
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) launch(path string) *fixture {
	f.t.Helper()
	f.must(f.Launch(f.ctx, f.url+path, nil))
	return f
}

func (f *fixture) screen(css ...string) *device.Screen {
	f.t.Helper()
	screen, err := f.Capture(f.ctx, device.Want{CSS: css})
	f.must(err)
	return screen
}

// named returns the last node with a text or an id, in sight or not.
func named(screen *device.Screen, name string) (found *device.Node) {
	for n := range screen.Root.All() {
		if n.Text == name || slices.Contains(n.IDs, name) {
			found = n
		}
	}
	return found
}

func inSight(n *device.Node) bool { return n != nil && !n.Hidden && !n.Shown.Empty() }

// see waits until a text or an id is in sight.
func (f *fixture) see(name string) *device.Node {
	f.t.Helper()
	for deadline := time.Now().Add(patience); ; f.must(f.AwaitChange(f.ctx, 200*time.Millisecond)) {
		screen := f.screen()
		if n := named(screen, name); inSight(n) {
			return n
		}
		if time.Now().After(deadline) {
			var texts []string
			for n := range screen.Root.All() {
				if inSight(n) && n.Text != "" {
					texts = append(texts, n.Text)
				}
			}
			f.t.Fatalf("%q is not in sight, but %q", name, texts)
		}
	}
}

// shows looks once.
func (f *fixture) shows(name string) bool { f.t.Helper(); return inSight(named(f.screen(), name)) }

func (f *fixture) settle() {
	f.t.Helper()
	if f.activity(patience, device.Idle) != device.Idle {
		f.t.Fatal("the page never came to rest")
	}
}

func (f *fixture) activity(limit time.Duration, enough device.Activity) device.Activity {
	f.t.Helper()
	activity, err := f.AwaitIdle(f.ctx, limit, enough)
	f.must(err)
	return activity
}

func centre(n *device.Node) image.Point { return n.Shown.Min.Add(n.Shown.Size().Div(2)) }

func (f *fixture) tap(name string) {
	f.t.Helper()
	f.settle()
	f.must(f.Tap(f.ctx, device.Tap{At: centre(f.see(name))}))
}
