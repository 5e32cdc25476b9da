package main_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/ios"
)

// iosCaptures parses the real captures, by the names of their files.
func iosCaptures(t *testing.T) map[string]*device.Screen {
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	files, _ := filepath.Glob(filepath.Join(corpus, "hierarchies", "wda-*.xml"))
	if len(files) == 0 {
		t.Fatal("the corpus has no iOS captures")
	}
	screens := map[string]*device.Screen{}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err == nil {
			screens[filepath.Base(file)], err = ios.ParseHierarchy(source)
		}
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
	}
	return screens
}

func TestSelectorsOnIOSCaptures(t *testing.T) {
	screens := iosCaptures(t)
	type q = selector.Query
	for _, c := range []struct {
		capture string
		query   q
		want    []string // each match's type and where it is tapped; "live" if the tap is bound to it
	}{
		{"nested-wrappers", q{Text: new("Start Now")}, []string{"Button (196,786) live"}},
		{"nested-wrappers", q{Text: new("Start Now"), Index: new(1)}, nil},
		{"nested-wrappers", q{ID: new("onboarding-footer-button")}, []string{"Other (196,803) live"}},
		{"nested-wrappers", q{Text: new("Welcome.*")}, []string{"StaticText (196,209)"}},
		{"nested-wrappers", q{Text: new(".*happy to have you.*"), Index: new(0)}, []string{"StaticText (196,268)"}},
		{"rn-login", q{ID: new("username")}, []string{"TextField (207,210) live"}},
		{"rn-login", q{Text: new("alice")}, []string{"TextField (207,210) live"}},
		{"rn-login", q{ID: new("loginBtn")}, []string{"Other (207,346) live"}},
		{"rn-login", q{Text: new("password"), Below: &q{Text: new("alice")}}, []string{"SecureTextField (207,250)"}},
		{"todo-sheet", q{Text: new("Continue")}, []string{"Button (196,766) live"}},
		{"todo-sheet", q{Text: new("Continue"), Index: new(1)}, nil},
		{"todo-sheet", q{Text: new(`Type\.\.\.`)}, []string{"TextField (196,152) live"}},
		{"settings-top", q{Text: new("General")}, []string{"StaticText (195,270)"}},
		{"settings-top", q{Text: new("Game Center")}, []string{"StaticText (195,823)"}}, // the cell's part on the screen
		{"settings-top", q{Text: new("Developer")}, nil},                                // its text is reported at the top
		{"settings-accessibility", q{ID: new("DISPLAY_AND_TEXT")}, []string{"StaticText (187,205)"}},
		{"settings-accessibility", q{Text: new("DISPLAY_AND_TEXT")}, nil},
		{"settings-keyboards", q{Text: new("Check Spelling"), Checked: device.True}, []string{"Switch (344,660)"}},
		{"settings-keyboards", q{Text: new("Predictive"), Checked: device.True}, nil},
		{"settings-keyboards", q{Text: new("Memoji Stickers")}, nil},
		{"signup-form", q{Text: new(`\(Mandatory\)`), Index: new(2)}, []string{"StaticText (136,270)"}},
		{"signup-form", q{Text: new("Last Name")}, []string{"TextField (277,544) live"}},
		{"signup-form", q{Text: new("Birth Date")}, nil},
		{"calendar-ja", q{Text: new("追加")}, []string{"Button (361,69) live"}},
		{"calendar-ja", q{Text: new("12:00")}, []string{"Other (220,189)"}}, // below the scroll view's edge
		{"calendar-ja", q{Text: new("3:00")}, nil},
	} {
		matches, err := selector.Find(screens["wda-"+c.capture+".xml"], &c.query)
		var got []string
		for _, m := range matches {
			got = append(got, fmt.Sprint(m.Node.Type, " ", m.Point())+map[bool]string{true: " live"}[m.Atomic])
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s, %s: got %q, %v; want %q", c.capture, &c.query, got, err, c.want)
		}
	}
	for name, screen := range screens {
		if screen.Root.Type != "Application" || screen.Viewport.Min != (image.Point{}) || screen.Viewport.Dx() < 320 {
			t.Errorf("%s: the root is %s at %v", name, screen.Root.Type, screen.Viewport)
		}
	}
}
