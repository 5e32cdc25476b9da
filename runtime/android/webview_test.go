package android_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
)

const (
	forPhones = `<meta name=viewport content="width=device-width">`
	redBox    = `<div id=pay style="position:absolute;left:60px;top:120px;width:80px;height:60px;background:red;color:red">Pay</div>`
)

var webPages = map[string]string{
	"/phone":   forPhones + redBox + `<p style="position:absolute;top:900px">Terms</p>`,
	"/desktop": redBox,
	"/framed":  forPhones + `<iframe src=/desktop style="position:absolute;left:10px;top:30px;border:0;width:180px;height:250px"></iframe>`,
}

func (r rig) withPages() *device.Screen {
	r.t.Helper()
	screen, err := r.Capture(r.t.Context(), device.Want{WebViews: true})
	must(r.t, err)
	return screen
}

// drawnRed returns where Chromium has drawn red, in the WebView's own pixels.
func drawnRed(t *testing.T, view *androidsim.WebView) (box image.Rectangle) {
	shot, err := chromedp.Call(view.Context, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	must(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == (color.RGBA{255, 0, 0, 255}) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestWebViewsThroughDevTools(t *testing.T) {
	hanging := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/hang" {
			close(hanging)
			<-t.Context().Done()
		}
		io.WriteString(w, "<!doctype html>"+webPages[request.URL.Path])
	}))
	t.Cleanup(site.Close)
	area, r := image.Rect(20, 100, 380, 700), newLab(t).open(t, androidsim.Options{}).launched()
	payButton := image.Rect(140, 340, 300, 460)
	view := r.phone.ShowWebView(t, site.URL+"/phone", area, 2,
		&androidsim.View{Text: "Pay", Hint: "Pay with a card", Bounds: payButton}, &androidsim.View{Text: "Pay", Bounds: payButton})
	run := func(script string) {
		t.Helper()
		must(t, chromedp.Do(view.Context, chromedp.Evaluate[chromedp.Void](script)))
	}

	t.Run("the page adds to accessibility, and repeats nothing", func(t *testing.T) {
		screen := r.withPages()
		for _, c := range []struct {
			query selector.Query
			want  string
		}{
			{selector.Query{ID: new("pay")}, payButton.String()},
			{selector.Query{Text: new("Pay")}, payButton.String()},
			{selector.Query{Text: new("Pay with a card")}, payButton.String()},
			{selector.Query{Text: new("Pay"), Index: new(1)}, ""},
			{selector.Query{Text: new("Terms")}, ""},
		} {
			if got := targets(t, screen, c.query); got != c.want || screen.Incomplete != "" {
				t.Errorf("%s gives %q; %s", &c.query, got, screen.Incomplete)
			}
		}
		if !slices.Contains(texts(screen), "Terms") || targets(t, r.screen(), selector.Query{ID: new("pay")}) != "" {
			t.Errorf("what is out of sight is missing from %q, or the page was read unasked", texts(screen))
		}
	})

	for _, c := range []struct {
		name, path string
		change     func()
	}{
		{"as it loads", "/phone", func() {}},
		{"scrolled", "/phone", func() { run("scrollTo(0, 150)") }},
		{"laid out for a desktop", "/desktop", func() {}},
		{"in a frame", "/framed", func() {}},
		{"zoomed and panned", "/phone", func() {
			_, err := chromedp.Call(view.Context, emulation.SetPageScaleFactor, emulation.SetPageScaleFactorParams{PageScaleFactor: 2})
			must(t, err)
			run("pay.scrollIntoView({block: 'center', inline: 'center'})")
		}},
	} {
		t.Run("an element lies where it is drawn: "+c.name, func(t *testing.T) {
			must(t, chromedp.Do(view.Context, chromedp.Navigate(site.URL+c.path)))
			c.change()
			want := drawnRed(t, view).Add(area.Min)
			matches, err := selector.Find(r.withPages(), &selector.Query{ID: new("pay")})
			if err != nil || len(matches) != 1 {
				t.Fatalf("got %v, %v", matches, err)
			}
			if got := matches[0].Node.Shown; want.Empty() || !got.In(want.Inset(-2)) || !want.In(got.Inset(-2)) {
				t.Errorf("got %v, drawn at %v", got, want)
			}
		})
	}
	if n := r.phone.Count("ps "); n != 1 {
		t.Errorf("the socket was sought %d times", n)
	}

	t.Run("a page that does not answer is reported", func(t *testing.T) {
		android.Hurry(t)
		run(`setTimeout(() => { const request = new XMLHttpRequest(); request.open('GET', '/hang', false); request.send() }), 0`)
		<-hanging
		if screen := r.withPages(); !strings.Contains(screen.Incomplete, "did not answer") || !slices.Contains(texts(screen), "Pay") {
			t.Errorf("%q holds %q", screen.Incomplete, texts(screen))
		}
	})
}
