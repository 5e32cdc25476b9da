package android

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

// socketPrefix and a process's id name the socket on which its WebViews serve DevTools.
const socketPrefix = "webview_devtools_remote_"

// pages reads the pages of WebViews through streams of adb, so no port is opened.
type pages struct {
	shell shell
	// socket is the one that last had a page to show.
	socket string
	// open holds a connection to each page that has been read: a new one would
	// put another copy of the reader into the page.
	open map[target]*devtools.Conn
}

// target is one page behind a socket.
type target struct{ socket, id string }

// read returns the page that a WebView shows.
func (p *pages) read(ctx context.Context, view webView, css []string) (page, error) {
	t, area, err := p.find(ctx, view)
	if err != nil {
		return page{}, err
	}
	conn, err := p.connect(ctx, t)
	if err != nil {
		return page{}, err
	}
	var screen *device.Screen
	// A navigation takes the document away from under the reader.
	_, err = poll(ctx, limits.page, func() (bool, error) {
		screen, err = inpage.ReadOnce(ctx, conn.Browser, css)
		if inpage.Gone(err) {
			return false, nil
		}
		return true, err
	})
	if err != nil || screen == nil {
		return page{}, cmp.Or(err, context.DeadlineExceeded)
	}
	metrics, err := devtools.Call(ctx, conn.Browser, cdppage.GetLayoutMetrics, cdp.Empty{})
	result := page{screen: screen, origin: area.Min, scale: float64(area.Dx()) / float64(max(screen.Viewport.Dx(), 1))}
	// WebViews before version 92 do not say how they are zoomed.
	if seen := metrics.CSSVisualViewport; seen != nil && seen.ClientWidth > 0 {
		result.left, result.top, result.scale = seen.OffsetX, seen.OffsetY, float64(area.Dx())/seen.ClientWidth
	}
	return result, err
}

// find returns a WebView's page and its area on the display. It asks only the
// processes of the WebView's own app: a frozen app in the background never answers.
func (p *pages) find(ctx context.Context, view webView) (target, image.Rectangle, error) {
	if p.socket != "" {
		if t, area, _ := p.match(ctx, p.socket, view.node.Bounds); !area.Empty() {
			return t, area, nil
		}
	}
	processes, err := p.shell.read(ctx, "ps", "-A", "-o", "PID,NAME")
	if err != nil {
		return target{}, image.Rectangle{}, err
	}
	reason := errNotDebuggable
	for line := range strings.Lines(processes) {
		pid, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if app, _, _ := strings.Cut(strings.TrimSpace(name), ":"); app != view.owner {
			continue
		}
		t, area, err := p.match(ctx, socketPrefix+pid, view.node.Bounds)
		if !area.Empty() {
			p.socket = t.socket
			return t, area, nil
		}
		if err == nil {
			reason = errors.New("DevTools lists no page in its place")
		}
	}
	return target{}, image.Rectangle{}, cmp.Or(ctx.Err(), reason)
}

// match returns the visible page behind a socket whose area is nearest to bounds, or no area.
func (p *pages) match(ctx context.Context, socket string, bounds image.Rectangle) (best target, area image.Rectangle, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/json/list", nil)
	if err != nil {
		return best, area, err
	}
	response, err := p.client(socket).Do(request)
	if err != nil {
		return best, area, err
	}
	defer response.Body.Close()
	var listed []struct{ ID, Description string }
	err = json.NewDecoder(io.LimitReader(response.Body, device.MaxCaptureBytes)).Decode(&listed)
	bestFit := 0.0
	for _, entry := range listed {
		var d struct {
			Attached, Visible               bool
			ScreenX, ScreenY, Width, Height int
		}
		// A worker has no description.
		if json.Unmarshal([]byte(entry.Description), &d) != nil || !d.Attached || !d.Visible {
			continue
		}
		box := image.Rect(d.ScreenX, d.ScreenY, d.ScreenX+d.Width, d.ScreenY+d.Height)
		if fit := surface(box.Intersect(bounds)) / surface(box.Union(bounds)); fit > bestFit {
			best, area, bestFit = target{socket, entry.ID}, box, fit
		}
	}
	return best, area, err
}

func surface(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }

func (p *pages) client(socket string) *http.Client {
	return &http.Client{Transport: &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return p.shell.adb.DialSocket(ctx, socket) },
		DisableKeepAlives: true,
	}}
}

func (p *pages) connect(ctx context.Context, t target) (*devtools.Conn, error) {
	for known, conn := range p.open {
		select {
		case <-conn.Done():
			conn.Close()
			delete(p.open, known)
		default:
		}
	}
	if p.open[t] == nil {
		socket, _, err := websocket.Dial(ctx, "ws://localhost/devtools/page/"+url.PathEscape(t.id), &websocket.DialOptions{HTTPClient: p.client(t.socket)})
		if err != nil {
			return nil, err
		}
		// The reader keeps to the limit itself; quoting can double its text.
		socket.SetReadLimit(3 * device.MaxCaptureBytes)
		p.open[t] = devtools.Connect(transport{socket})
	}
	return p.open[t], nil
}

func (p *pages) close() {
	for _, conn := range p.open {
		conn.Close()
	}
}

// transport stands in for chromedp's own, which dials nothing but TCP.
type transport struct{ socket *websocket.Conn }

func (t transport) Read(ctx context.Context, message *cdproto.Message) error {
	_, data, err := t.socket.Read(ctx)
	if err != nil {
		return err
	}
	return jsonv2.Unmarshal(data, message, chromedp.DefaultUnmarshalOptions)
}

func (t transport) Write(ctx context.Context, message *cdproto.Message) error {
	data, err := jsonv2.Marshal(message, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	return t.socket.Write(ctx, websocket.MessageText, data)
}

func (t transport) Close() error { return t.socket.CloseNow() }
