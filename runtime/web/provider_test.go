package web

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

func TestHungPageFailsAndTheNextLaunchRecovers(t *testing.T) {
	f := private(t, site{"/": `<button onclick="for (;;);">Hang</button>`})
	f.settle()
	at := centre(f.see("Hang"))
	f.limit = 2 * time.Second // the click must arrive, on a busy machine too
	tapped := f.Tap(f.ctx, device.Tap{At: at})
	f.limit = 200 * time.Millisecond
	_, captured := f.Capture(f.ctx, device.Want{})
	_, pictured := f.Screenshot(f.ctx)
	for _, err := range []error{tapped, captured, pictured} {
		if err == nil || !strings.Contains(err.Error(), "did not respond") || is[*device.LostError](err) {
			t.Errorf("got %v", err)
		}
	}
	f.staysBusy()
	f.limit = callLimit
	f.must(f.SetPermissions(f.ctx, "", map[string]string{"all": "allow"}))
	f.launch("/").see("Hang")
}

func TestCrashedPageFailsAndTheNextLaunchRecovers(t *testing.T) {
	f := show(t, `<p>Alive`)
	if _, err := devtools.Call(f.ctx, locked(f.browser, f.newest).session, page.Crash, cdp.Empty{}); err != errCrashed {
		t.Fatalf("got %v", err)
	}
	if _, err := f.Capture(f.ctx, device.Want{}); err != errCrashed {
		t.Errorf("got %v", err)
	}
	f.launch("/").see("Alive")
}

func TestDeadBrowserIsLostAndTheNextOpenStartsAnother(t *testing.T) {
	p := New(Options{Headless: true})
	defer p.Close()
	b, ctx := openDevice(t, p), t.Context()
	devtools.Call(ctx, b.conn.Browser, cdpbrowser.Crash, cdp.Empty{})
	_, captured := b.Capture(ctx, device.Want{})
	_, waited := b.AwaitIdle(ctx, patience, device.Idle)
	for i, err := range []error{captured, waited, b.Tap(ctx, device.Tap{}), b.Launch(ctx, "about:blank", nil), b.ClearState(ctx, "about:blank")} {
		if !is[*device.LostError](err) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
	if err := b.Close(); err != nil {
		t.Error(err)
	}
	if _, err := openDevice(t, p).Capture(ctx, device.Want{}); err != nil {
		t.Error(err)
	}
}

func TestMissingBrowser(t *testing.T) {
	p := New(Options{Browser: filepath.Join(t.TempDir(), "chrome")})
	listed, _ := p.List(t.Context())
	_, err := p.Open(t.Context(), deviceID)
	if err == nil || listed[0].Problem != err.Error() || !strings.Contains(err.Error(), "install") || p.Doctor(t.Context())[0].OK {
		t.Errorf("listed %+v, and opening gave %v", listed, err)
	}
}

// standIn returns a provider whose browser is a shell script.
func standIn(t *testing.T, script string) *Provider {
	if runtime.GOOS == "windows" {
		t.Skip("no shell")
	}
	program := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	return New(Options{Browser: program})
}

func TestBrowserThatDoesNotStartIsQuoted(t *testing.T) {
	if _, err := standIn(t, "echo libnss3.so is missing >&2").Open(t.Context(), deviceID); err == nil || !strings.Contains(err.Error(), "libnss3.so is missing") {
		t.Errorf("got %v", err)
	}
}

func TestBrowserWithoutASandboxIsStartedAgain(t *testing.T) {
	p := standIn(t, `if mkdir "$0.tried"; then echo "No usable sandbox!"; else echo "Again with $*"; fi`)
	if _, err := p.Open(t.Context(), deviceID); err == nil || !strings.Contains(err.Error(), "Again with") || !strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("got %v", err)
	}
}
