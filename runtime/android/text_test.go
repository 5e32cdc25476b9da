package android_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

// awkward holds what a shell, `input text`, XML or the helper would read as more than text.
var awkward = []string{
	"'", "''", `'\''`, `"`, `\`, `\n`, "$HOME", "${X}", "$(echo no)", "`echo no`", "$((1+1))", ";", "&", "&&", "|", "<", "(", ")", "{a,b}",
	"*", "?", "[a]", "~", "#", "!", "%s", "%", " ", "  ", "-", "--es", "=", "a", "Z", "&amp;", "]]>", "é", "e\u0301", "日本", "😀", "\u202e", "\uE003", "\u00a0",
}

func awkwardText(random *rand.Rand, more ...string) string {
	parts := append(more, awkward...)
	var text strings.Builder
	for range 1 + random.IntN(8) {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

// The simulated phone has every command line parsed by a real sh.
func awkwardTextArrivesUnchanged(t *testing.T, open opener) {
	r, ctx, random := open(t, androidsim.Options{}), t.Context(), rand.New(rand.NewPCG(5, 1))
	for range 25 {
		link := "demo://" + awkwardText(random, "\n", "\t", "\r")
		must(t, r.OpenLink(ctx, device.Link{URL: link}))
		if r.phone.LastIntent().Data != link {
			t.Errorf("the link %q arrived as %q", link, r.phone.LastIntent().Data)
		}
		r.phone.App.Stop()
		name, value := awkwardText(random, "\n"), awkwardText(random, "\n", "\t", "")
		must(t, r.Launch(ctx, app.ID, []device.Argument{{Name: name, Value: value}}))
		if got := r.phone.LastIntent().Extras; len(got) != 1 || got[name] != "--es "+value {
			t.Errorf("the argument %q=%q arrived as %q", name, value, got)
		}
		for _, field := range []string{"username", "password"} {
			first, second := awkwardText(random), awkwardText(random)
			r.tap(field)
			must(t, r.Type(ctx, first))
			must(t, r.Type(ctx, second))
			if r.phone.App.Field(field) != first+second {
				t.Errorf("%q and %q arrived in %s as %q", first, second, field, r.phone.App.Field(field))
			}
		}
	}
	if clip, left := r.phone.Settings()["clipboard"]; left {
		t.Errorf("the clipboard holds %q", clip)
	}
}

func TestLongTextAndLines(t *testing.T) {
	r, ctx := newLab(t).open(t, androidsim.Options{}).launched(), t.Context()
	r.tap("username")
	for _, text := range []string{strings.Repeat("<", 250), strings.Repeat("<😀", 15000)} {
		must(t, r.Type(ctx, text))
		if r.phone.App.Field("username") != text {
			t.Errorf("%d bytes arrived as %d", len(text), len(r.phone.App.Field("username")))
		}
		r.phone.App.SetText("Zoë" + strings.Repeat("x", 450))
		must(t, r.Erase(ctx, 453))
	}
	must(t, r.Type(ctx, "Zoë\r\n"))
	if got := r.phone.App.Field("username"); got != "Zoë" || r.node("status").Text != "Wrong password" {
		t.Errorf("the field holds %q; was Enter pressed?", got)
	}
	wantError(t, r.Type(ctx, "é"), "refused", "no field has the focus")
	wantError(t, r.OpenLink(ctx, device.Link{URL: "demo://\x00"}), "fault", "NUL")
	wantError(t, r.OpenLink(ctx, device.Link{URL: "demo://" + strings.Repeat("x", 1<<16)}), "fault", "limit of 65535 bytes")
}

func TestKeysKeepTheirPauseAfterAStall(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{Stall: 400 * time.Millisecond}).launched()
	r.tap("username")
	must(t, r.Type(t.Context(), "ann@example.com"))
	if r.phone.App.Field("username") != "ann@example.com" {
		t.Errorf("got %q", r.phone.App.Field("username"))
	}
}

func TestAPasswordThatTakesNoPasteIsLeftAlone(t *testing.T) {
	r := newLab(t).open(t, androidsim.Options{NoPaste: true}).launched()
	r.tap("password")
	must(t, r.Type(t.Context(), "abc"))
	wantError(t, r.Type(t.Context(), "é"), "refused", "did not take pasted text")
	if got := r.phone.App.Field("password"); got != "abc" || r.phone.Settings()["clipboard"] != "" {
		t.Errorf("the field holds %q, the clipboard %q", got, r.phone.Settings()["clipboard"])
	}
}

func hideKeyboardNeverLeavesTheScreen(t *testing.T, open opener) {
	r := open(t, androidsim.Options{}).launched()
	r.tap("username")
	r.node("keyboard_view")
	must(t, r.HideKeyboard(t.Context()))
	must(t, r.HideKeyboard(t.Context()))
	if r.node("username").Focused != device.False {
		t.Error("the keyboard is still shown")
	}
}
