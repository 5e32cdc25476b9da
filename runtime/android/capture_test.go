package android_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

func (r rig) screen() *device.Screen {
	r.t.Helper()
	screen, err := r.Capture(r.t.Context(), device.Want{})
	must(r.t, err)
	return screen
}

func texts(screen *device.Screen) (all []string) {
	for node := range screen.Root.All() {
		if node.Text != "" {
			all = append(all, node.Text)
		}
	}
	return all
}

func TestTheAppWinsTiesWithTheKeyboardAndTheBars(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{}).launched()
	wantWinner := func(text, id string) {
		t.Helper()
		matches, err := selector.Find(r.screen(), &selector.Query{Text: &text})
		if err != nil || len(matches) != 2 || matches[0].Node.IDs[0] != app.ID+":id/"+id {
			t.Errorf("%s has the matches %+v, %v", text, matches, err)
		}
	}
	r.tap("username")
	must(t, r.Type(t.Context(), "ann"))
	wantWinner("ann", "username")
	r.tap("open-details")
	wantWinner("Back", "back")
}

func TestTheBarsAreTheSystemsAndTheKeyboardIsNot(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{}).launched()
	r.tap("username")
	var system []bool
	for _, window := range r.screen().Root.Children {
		system = append(system, window.System)
	}
	// The app, the navigation bar, the status bar and the keyboard.
	if !slices.Equal(system, []bool{false, true, true, false}) {
		t.Errorf("got %v", system)
	}
}

func TestOnlyAProgressBarWithoutANumberIsASpinner(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{}).launched()
	bar := func(id, text string) *androidsim.View {
		return &androidsim.View{Class: "android.widget.ProgressBar", ID: app.ID + ":id/" + id, Text: text, Bounds: image.Rect(0, 100, 100, 200)}
	}
	r.phone.Show(bar("wheel", ""), bar("storage", "25.0"))
	if wheel, storage := r.node("wheel").Spinner, r.node("storage").Spinner; !wheel || storage {
		t.Errorf("the wheel: %v, the storage bar: %v", wheel, storage)
	}
}

func aCaptureBetweenWindowsIsTakenAgain(t *testing.T, open opener) {
	r := open(t, androidsim.Options{}).launched()
	r.phone.App.FailCaptures(1)
	r.node("title")
	r.phone.GoStale(3)
	r.node("title")
}

func TestTheSystemBarsAloneAreNotTheScreen(t *testing.T) {
	android.Hurry(t)
	r := newLab(t).open(t, androidsim.Options{}).launched()
	r.phone.App.FailCaptures(1 << 20)
	if screen := r.screen(); !strings.Contains(screen.Incomplete, "no window of any app") || !slices.Contains(texts(screen), "10:13 PM") {
		t.Errorf("%q holds %q", screen.Incomplete, texts(screen))
	}
	r.phone.App.FailCaptures(0)
	if r.screen().Incomplete != "" {
		t.Error("a whole screen is incomplete")
	}
}

func TestATreeCutAtTheDepthLimitSaysSo(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{}).launched()
	for depth, cut := range map[int]bool{190: false, 210: true} {
		view := &androidsim.View{Text: "deep", Bounds: image.Rect(0, 100, 100, 200)}
		for range depth {
			view = &androidsim.View{Bounds: view.Bounds, Children: []*androidsim.View{view}}
		}
		r.phone.Show(view)
		if screen := r.screen(); slices.Contains(texts(screen), "deep") == cut || (screen.Incomplete != "") != cut {
			t.Errorf("at depth %d: %q, %q", depth, texts(screen), screen.Incomplete)
		}
	}
}

func aWebViewKeepsAllItsDescendants(t *testing.T, open opener) {
	r, box := open(t, androidsim.Options{}).launched(), image.Rect(0, 100, 400, 500)
	view := func(class, text string, invisible bool, children ...*androidsim.View) *androidsim.View {
		return &androidsim.View{Class: class, Text: text, Bounds: box, Invisible: invisible, Children: children}
	}
	const web = "android.webkit.WebView"
	gone := view("", "gone", true, view(web, "page in a hidden tab", false))
	r.phone.Show(gone, view(web, "", false, view(web, "Checkout", false, view("", "", true, view("", "Pay", true)))), gone)
	if got := texts(r.screen()); !slices.Equal(got[:3], []string{"Checkout", "Pay", "Back"}) {
		t.Errorf("got %q", got)
	}
	// This app has no DevTools socket, and Appium has no way to one.
	screen, err := r.Capture(t.Context(), device.Want{WebViews: true})
	must(t, err)
	if !strings.Contains(screen.Incomplete, "through accessibility alone") || !slices.Contains(texts(screen), "Pay") {
		t.Errorf("%q holds %q", screen.Incomplete, texts(screen))
	}
	r.phone.Show(gone)
	if got := texts(r.screen()); got[0] != "Back" || r.phone.HelperSetting("allowInvisibleElements") != false {
		t.Errorf("without a WebView: %q, and invisible nodes are listed: %v", got, r.phone.HelperSetting("allowInvisibleElements"))
	}
}

func theDisplayIsMeasuredOnceForEachTurn(t *testing.T, open opener) {
	r, ctx := open(t, androidsim.Options{}).launched(), t.Context()
	const info = "GET /appium/device/info"
	before := r.phone.Count(info)
	for _, want := range []image.Point{{app.Width, app.Height}, {app.Height, app.Width}} {
		for range 3 {
			if got, err := r.Viewport(ctx); err != nil || got.Max != want || r.screen().Viewport != got {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		}
		must(t, r.SetOrientation(ctx, device.LandscapeLeft))
	}
	if n := r.phone.Count(info) - before; n != 2 || r.phone.HelperSetting("simpleBoundsCalculation") != true {
		t.Errorf("%d requests; simple bounds: %v", n, r.phone.HelperSetting("simpleBoundsCalculation"))
	}
}

func TestWithoutDeviceInfoTheWindowsGiveTheSize(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{NoDeviceInfo: true}).launched()
	want := image.Rect(0, 0, app.Width, app.Height)
	captured := r.screen().Viewport
	if asked, err := r.Viewport(t.Context()); err != nil || captured != want || asked != want {
		t.Errorf("got %v and %v, %v", captured, asked, err)
	}
}
