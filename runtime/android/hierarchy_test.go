package android_test

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
)

// synthetic is written from the helper's source: no capture we have holds a
// hint, a toast or a second window.
const synthetic = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0" width="100" height="180">
  <android.widget.FrameLayout class="android.widget.FrameLayout" package="app" bounds="[0,0][100,180]">
    <android.widget.EditText text="Name" hint="Name" error="Too short" showing-hint="true" focused="true" bounds="[-10,10][50,30]"/>
    <android.view.View class="a.B$C" text="a&#10;&lt;b&gt;" bounds="[0,90][50,40]"/>
  </android.widget.FrameLayout>
  <android.widget.FrameLayout package="com.android.systemui" content-desc="Back" bounds="[0,180][100,200]"/>
  <android.widget.Toast class="android.widget.Toast" package="com.android.settings" text="Saved"/>
</hierarchy>`

func targets(t *testing.T, screen *device.Screen, query selector.Query) string {
	matches, err := selector.Find(screen, &query)
	must(t, err)
	var boxes []string
	for _, match := range matches {
		boxes = append(boxes, match.Target.String())
	}
	return strings.Join(boxes, " ")
}

func TestHintsToastsAndWindows(t *testing.T) {
	screen, err := android.ParseHierarchy([]byte(synthetic))
	must(t, err)
	field, gone := screen.Root.Children[0].Children[0], screen.Root.Children[0].Children[1]
	if field.Text != "" || field.Hint != "Name" || field.Focused != device.True || field.Checked != device.Unknown || field.Shown != image.Rect(0, 10, 50, 30) {
		t.Errorf("got %+v", field)
	}
	if got := []device.Flag{field.Editable, gone.Editable, screen.Root.Children[0].Editable}; !slices.Equal(got, []device.Flag{device.True, device.Unknown, device.False}) {
		t.Errorf("a field, a custom view and a layout are editable: %v", got)
	}
	if gone.Type != "a.B$C" || gone.Text != "a\n<b>" || !gone.Shown.Empty() {
		t.Errorf("got %+v", gone)
	}
	for text, want := range map[string]string{"Saved": "(25,170)-(75,180)", "Back": "(0,180)-(100,200)", "Too short": "(0,10)-(50,30)", "a.*": ""} {
		if got := targets(t, screen, selector.Query{Text: &text}); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestBadHierarchies(t *testing.T) {
	for source, want := range map[string]string{
		"":                "no <hierarchy>",
		"<html/>":         "root is <html>",
		"<hierarchy>\n<a": "line 2",
		`<hierarchy><a bounds="[1,2][3]"/></hierarchy>`: "are not [left,top][right,bottom]",
		"<hierarchy>" + strings.Repeat("<a>", 100000):   "deeper than the limit",
		strings.Repeat(" ", device.MaxCaptureBytes+1):   "32 MiB",
	} {
		_, err := android.ParseHierarchy([]byte(source))
		wantError(t, err, "fault", want)
	}
}

// captures returns the corpus's Android screens by file name.
func captures(t *testing.T) map[string]*device.Screen {
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	files, _ := filepath.Glob(filepath.Join(corpus, "hierarchies", "uia*.xml"))
	if len(files) == 0 {
		t.Fatal("the corpus has no Android captures")
	}
	screens := map[string]*device.Screen{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		screen, err := android.ParseHierarchy(data)
		must(t, err)
		elements := bytes.Count(data, []byte("</")) + bytes.Count(data, []byte("/>"))
		if nodes := len(slices.Collect(screen.Root.All())); nodes != elements {
			t.Errorf("%s: %d nodes of %d elements", file, nodes, elements)
		}
		screens[strings.TrimSuffix(filepath.Base(file), ".xml")] = screen
	}
	return screens
}

func TestSelectorsOnRealCaptures(t *testing.T) {
	screens := captures(t)
	text := func(s string) *selector.Query { return &selector.Query{Text: &s} }
	for _, c := range []struct {
		screen string
		query  *selector.Query
		want   string
	}{
		{"uia2-anr-dialog", text("close app"), "(72,1016)-(1008,1148)"},
		{"uia2-clock-alarm", &selector.Query{ID: new("digital_clock"), Index: new(1)}, "(88,667)-(461,828)"},
		{"uia2-clock-alarm", text("Monday, .*"), "(88,469)-(512,601)"},
		{"uia2-play-store", &selector.Query{Text: new("For you|New"), Selected: device.True}, "(66,220)-(342,352)"},
		{"uia2-play-store", text("App: Gardenscapes Casual .*"), "(265,1336)-(685,1489)"},
		{"uia2-rn-login", &selector.Query{Text: new("Login"), Below: text("password")}, "(456,736)-(624,849)"},
		{"uia2-settings-datetime-ja", text("日付"), "(66,764)-(176,838)"},
		{"uia2-settings-network", &selector.Query{Text: new("Wi‑Fi"), Checked: device.True}, "(860,220)-(1080,420)"},
		{"uia2-settings-network", text("Wi-Fi"), ""},
		{"uia2-settings-top", text("Network & internet"), "(198,441)-(573,500)"},
		{"uia2-signup-form", text("hoge@example.com"), "(44,352)-(1036,493)"},
		{"uia2-signup-form", text("Image3"), ""},
		{"uia2-wikipedia-1080", &selector.Query{ID: new("org.wikipedia.alpha:id/voice_search_button")}, "(915,293)-(1059,437)"},
		{"uia2-wikipedia-1440", &selector.Query{Text: new("Search Wikipedia"), Index: new(-1)}, "(193,445)-(1247,511)"},
		{"uiautomator-launcher", text("Apps"), "(192,706)-(288,800)"},
	} {
		if got := targets(t, screens[c.screen], *c.query); got != c.want {
			t.Errorf("%s: %s gives %q, want %q", c.screen, c.query, got, c.want)
		}
	}
}

func TestEveryTextOnRealCapturesHasASelector(t *testing.T) {
	for name, screen := range captures(t) {
		picker := selector.NewPicker(screen)
		for node := range screen.Root.All() {
			if node.Text == "" || node.Shown.Empty() {
				continue
			}
			query := picker.For(node)
			if query == nil || targets(t, screen, *query) != fmt.Sprint(node.Shown) {
				t.Errorf("%s: %q has the selector %v", name, node.Text, query)
			}
		}
	}
}

func FuzzParseHierarchy(f *testing.F) {
	f.Add([]byte(synthetic))
	f.Add([]byte(`<hierarchy><node bounds="[0,0][2147483647,2147483647]"><node class="android.widget.Toast"/></node></hierarchy>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		screen, err := android.ParseHierarchy(data)
		if err != nil {
			return
		}
		for node := range screen.Root.All() {
			if node.Bounds != node.Bounds.Canon() || !node.Shown.In(screen.Viewport) || !node.Shown.In(node.Bounds) {
				t.Errorf("bounds %v, shown %v, viewport %v", node.Bounds, node.Shown, screen.Viewport)
			}
		}
	})
}
