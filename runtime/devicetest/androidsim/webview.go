package androidsim

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"maestro-tools/runtime/devicetest/app"
)

// appProcess is the demo app's process id, and so ends the name of its DevTools socket.
const appProcess = "4321"

// WebView is a page of real Chromium that the phone serves on the app's DevTools socket.
type WebView struct {
	// Context runs chromedp's actions on the page.
	Context context.Context

	area    image.Rectangle
	address string // of the browser's own DevTools
	density int
}

// ShowWebView loads a page into a WebView that lies at area and has density
// pixels to each CSS pixel. Taps on it go to the page. accessible is what
// Android's own tree shows of it. Without Chromium the test is skipped.
func (p *Phone) ShowWebView(t testing.TB, url string, area image.Rectangle, density int, accessible ...*View) *WebView {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		t.Skip("the simulated WebView needs Chromium")
	}
	view := &WebView{area: area, density: density}
	dial := func(ctx context.Context, address string) (chromedp.Transport, error) {
		view.address = strings.Split(address, "/")[2]
		return remote.DialContext(ctx, address)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[at]), chromedp.NoSandbox, chromedp.WithDialer(dial), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, release := chromedp.NewExecAllocator(context.Background(), options...)
	view.Context, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() {
		chromedp.Cancel(view.Context)
		release()
	})
	size := area.Size().Div(density)
	screen := chromedp.EmulateViewport(int64(size.X), int64(size.Y), chromedp.EmulateScale(float64(density)), chromedp.EmulateMobile)
	if err := chromedp.Do(view.Context, screen, chromedp.Navigate(url)); err != nil {
		t.Fatal(err)
	}
	p.locked(func() { p.webView = view })
	p.Show(&View{Class: webViewClass, Bounds: area, Children: accessible})
	return view
}

// tap holds for a page that is not zoomed.
func (v *WebView) tap(at image.Point) error {
	at = at.Sub(v.area.Min).Div(v.density)
	return chromedp.Do(v.Context, chromedp.MouseClickXY(float64(at.X), float64(at.Y)))
}

// serve lists the page as a WebView does, and hands any other request to Chromium.
func (v *WebView) serve(conn net.Conn) {
	reader := bufio.NewReader(conn)
	request, err := http.ReadRequest(reader)
	if err != nil {
		return
	}
	if request.URL.Path == "/json/list" {
		list := v.list()
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(list), list)
		return
	}
	browser, err := net.Dial("tcp", v.address)
	if err != nil {
		return
	}
	defer browser.Close()
	request.Write(browser)
	go func() {
		io.Copy(browser, reader)
		browser.Close()
	}()
	io.Copy(conn, browser)
}

// list also has what a browser app's would: a worker, a tab behind this one, and a WebView elsewhere.
func (v *WebView) list() []byte {
	entry := func(id string, visible bool, area image.Rectangle) object {
		description, _ := json.Marshal(object{
			"attached": true, "never_attached": false, "empty": false, "visible": visible,
			"screenX": area.Min.X, "screenY": area.Min.Y, "width": area.Dx(), "height": area.Dy(),
		})
		return object{"id": id, "type": "page", "description": string(description)}
	}
	list, _ := json.Marshal([]object{
		{"id": "worker", "type": "service_worker", "description": ""},
		entry("behind", false, v.area),
		entry("banner", true, image.Rectangle{v.area.Min, v.area.Min.Add(image.Pt(50, 50))}),
		entry(string(chromedp.FromContext(v.Context).Target.TargetID), true, v.area),
	})
	return list
}

func (p *Phone) listProcesses([]string) output {
	out := prints("  PID NAME\n    1 init\n  999 %s.other", app.ID)
	if p.running() {
		out.stdout += " 4320 " + app.ID + ":sync\n " + appProcess + " " + app.ID + "\n"
	}
	return out
}

// devToolsService returns the handler of a local socket, or nil where nothing listens.
func (p *Phone) devToolsService(name string) (serve func(net.Conn)) {
	p.locked(func() {
		switch {
		case name == "webview_devtools_remote_999":
			p.reject("a call to another app, which may be frozen")
		case name == "webview_devtools_remote_"+appProcess && p.webView != nil:
			serve = p.webView.serve
		}
	})
	return serve
}
