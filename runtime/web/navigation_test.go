package web

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
)

func TestNewTabs(t *testing.T) {
	f := visit(t, site{
		"/": `<a href="OTHER/popup" target=_blank>Link</a> <button onclick="window.open('/popup', '', 'width=300,height=300')">Window</button>
			<button onclick="window.open().document.write('<p>Written')">Blank</button><p id=out>Home</p>`,
		"/popup": `<script>alert("first thing")</script><button onclick="opener.out.textContent='Allowed'; window.close()">Allow</button>`,
	})
	f.tap("Link")
	f.see("Allow")
	f.must(f.Back(f.ctx))
	f.tap("Window")
	f.tap("Allow")
	f.see("Allowed")
	f.tap("Blank")
	f.see("Written")
	f.launch("/").see("Home")
	if tabs := locked(f.browser, func() int { return len(f.tabs) }); tabs != 1 {
		t.Errorf("a launch left %d tabs", tabs)
	}
}

func TestLinksThatLeadNowhere(t *testing.T) {
	f := show(t, `<a href=/file>Download</a> <a href=/file target=_blank>New tab</a> <a href=/nothing>Empty</a> <a href="mailto:ada@example.com">Mail</a>
		<button onclick="textContent='Still here'">Check</button>`)
	f.mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		io.WriteString(w, "data")
	})
	f.mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	for _, name := range []string{"Download", "New tab", "Empty", "Mail", "Check"} {
		f.tap(name)
	}
	f.see("Still here")
}

func TestRedirectsAndHistory(t *testing.T) {
	f := visit(t, site{
		"/":     `<a href=/moved>Start</a>`,
		"/meta": `<meta http-equiv=refresh content="0; url=OTHER/end">`,
		"/end":  `<button onclick="history.pushState(0, '', '/pushed'); textContent='Pushed'">End</button><script>onpopstate = () => document.body.append("Popped")</script>`,
	})
	f.mux.Handle("/moved", http.RedirectHandler("/meta", http.StatusFound))
	f.tap("Start")
	f.tap("End")
	f.must(f.Back(f.ctx))
	f.see("Popped")
	f.must(f.Back(f.ctx))
	f.see("Start")
	f.launch("/missing").see("404 page not found")
}

func TestLaunchReloadsAndALinkNeedNot(t *testing.T) {
	f := show(t, `<body><script>document.write("Load ", sessionStorage.n = +(sessionStorage.n ?? 0) + 1)</script>`)
	f.must(f.OpenLink(f.ctx, device.Link{URL: f.url + "/#a"}))
	f.see("Load 1")
	if f.launch("/#b"); !f.shows("Load 2") {
		t.Error("the launch kept the document")
	}
}

func TestWithScheme(t *testing.T) {
	for address, want := range map[string]string{
		"example.com": "https://example.com", "localhost:8080/a": "https://localhost:8080/a", "a.com/?to=http://b": "https://a.com/?to=http://b",
		"http://a": "http://a", "file:///a": "file:///a", "about:blank": "about:blank", "data:,a": "data:,a",
	} {
		if got := withScheme(address); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}

func TestStateIsPrivateAndCanBeCleared(t *testing.T) {
	f := visit(t, site{"/": `<body><script>
		document.write("Has:", localStorage.a ?? "", sessionStorage.b ?? "", document.cookie)
		onpagehide = () => { localStorage.a = "local "; sessionStorage.b = "session "; document.cookie = "c=1" }</script>`})
	f.launch("/").launch("/").see("Has:local session c=1")

	other := *f
	other.browser = openDevice(t, provider)
	other.launch("/").see("Has:")
	f.must(other.Close())

	f.must(f.ClearState(f.ctx, f.url+"/some/page"))
	f.launch("/").see("Has:")
}

func TestSettingsReachEveryTab(t *testing.T) {
	f := private(t, site{"/ping": "", "/": `<a href=/ target=_blank>New</a><button onclick="look()">Look</button><p id=a></p><p id=b></p><p id=c></p><script>
		function look() {
			navigator.geolocation.getCurrentPosition(({ coords }) => a.textContent = coords.latitude + " " + coords.longitude, () => a.textContent = "denied")
			fetch("/ping").then(() => "online", () => "offline").then((text) => b.textContent = text + " " + navigator.onLine)
			c.textContent = innerWidth + " " + screen.orientation.type + " " + Notification.permission
		}</script>`})
	f.must(f.SetPermissions(f.ctx, "", map[string]string{"all": "allow", "notifications": "deny"}))
	f.must(f.SetLocation(f.ctx, 0, -3.5))
	f.must(f.SetOrientation(f.ctx, device.Portrait))
	f.tap("New")
	f.tap("Look")
	f.see("0 -3.5")
	f.see("online true")
	f.see("600 portrait-primary denied")
	shot, err := f.Screenshot(f.ctx)
	f.must(err)
	if size, _ := png.DecodeConfig(bytes.NewReader(shot)); image.Pt(size.Width, size.Height) != f.screen().Viewport.Size() {
		t.Errorf("the screenshot is %d by %d", size.Width, size.Height)
	}

	f.must(f.SetPermissions(f.ctx, "", map[string]string{"location": "never"}))
	f.must(f.SetAirplaneMode(f.ctx, true))
	f.tap("Look")
	f.see("denied")
	f.see("offline false")
	if err := f.Launch(f.ctx, f.url, nil); !is[*device.RefusedError](err) || !strings.Contains(err.Error(), "DISCONNECTED") {
		t.Errorf("got %v", err)
	}
	f.must(f.SetAirplaneMode(f.ctx, false))
	f.launch("/").see("Look")
}

func TestLog(t *testing.T) {
	f := show(t, "")
	f.Log(f.ctx)
	f = show(t, `<link rel=icon href=data:,><script>console.warn("low", 3, null); throw new Error("boom")</script>`)
	f.settle()
	if log, _ := f.Log(f.ctx); !strings.Contains(log, "warning: low 3 null\nuncaught: Error: boom") {
		t.Errorf("got %q", log)
	}
	if log, _ := f.Log(f.ctx); log != "" {
		t.Errorf("read twice: %q", log)
	}
}

func TestRecording(t *testing.T) {
	f := show(t, `<body style="background:#00f"><button onclick="parentNode.style.background='#f00'">Go</button>`)
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("no ffmpeg")
	}
	film := filepath.Join(t.TempDir(), "a film.mp4")
	stop, err := f.Record(f.ctx, film)
	f.must(err)
	f.tap("Go")
	f.must(stop(f.ctx))
	pixels, err := exec.Command("ffmpeg", "-i", film, "-vf", "scale=1:1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-").Output()
	if f.must(err); len(pixels) < 6 || pixels[2] < 200 || pixels[len(pixels)-3] < 200 {
		t.Errorf("the film does not go from blue to red: %v", pixels)
	}

	t.Setenv("PATH", "")
	if _, err := f.Record(f.ctx, film); !is[*device.RefusedError](err) || !strings.Contains(err.Error(), "ffmpeg") {
		t.Errorf("got %v", err)
	}
}
