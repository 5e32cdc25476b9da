package ios_test

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/iphone"
)

func TestTapTarget(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		expect := func(n *device.Node, want device.TargetOutcome) {
			t.Helper()
			before := len(d.sim.State().Touches)
			got, err := d.tapTarget(n)
			must(t, err)
			touches := d.sim.State().Touches[before:]
			var wantTouches []iphone.Touch
			if want == device.Tapped {
				wantTouches = []iphone.Touch{{From: centre(n).At, To: centre(n).At, Element: true}}
			}
			if got != want || len(touches)+len(wantTouches) > 0 && !cmp.Equal(touches, wantTouches) {
				t.Errorf("%s: outcome %d with %v, want %d", n.IDs, got, touches, want)
			}
		}
		count := d.node("count")
		expect(d.node("add"), device.Tapped)
		expect(count, device.Missing) // its text has changed

		expect(d.node("username"), device.Tapped)
		must(t, d.Type(t.Context(), `a "b" \ %@ 名' OR 1 == 1`))
		expect(d.node("username"), device.Tapped)

		d.sim.ShowAlert("Sure?", "OK", "OK")
		expect(d.node("OK"), device.Ambiguous)
		d.tap("OK")

		d.tap("open-list")
		row := d.node("item-5")
		d.sim.App.Pan(image.Pt(200, 500), image.Pt(200, 490))
		expect(row, device.Moved)

		row = d.node("item-5")
		d.sim.Before(func(request string) iphone.Fault {
			if strings.HasSuffix(request, "tap") { // between the search and the tap
				d.sim.App.Back()
			}
			return iphone.NoFault
		})
		expect(row, device.Missing)
	})
}

func TestDoubleTapIsOneGesture(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		at := centre(d.node("add")).At
		requests := d.requests()
		must(t, d.Tap(t.Context(), device.Tap{At: at, Repeats: 1, Gap: 100 * time.Millisecond}))
		touches := d.sim.State().Touches
		if len(*requests) != 1 || len(touches) != 2 || touches[1].From != at || touches[0].Rest+touches[1].After != 100*time.Millisecond {
			t.Errorf("%q gave %+v", *requests, touches)
		}
	})
}

func TestSwipeMovesFastThenHolds(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		from, to := image.Pt(200, 700), image.Pt(200, 100)
		pan := device.Pan{Origin: from, Delta: to.Sub(from), Duration: 400 * time.Millisecond, Profile: device.EndpointHold}
		must(t, d.Pan(t.Context(), pan))
		pan.Profile = device.TimedPan
		must(t, d.Pan(t.Context(), pan))
		want := []iphone.Touch{
			{From: from, To: to, Move: 100 * time.Millisecond, Rest: pan.Duration},
			{From: from, To: to, Move: pan.Duration},
		}
		if diff := cmp.Diff(want, d.sim.State().Touches); diff != "" {
			t.Error(diff)
		}
	})
}

func TestHideKeyboardSwipesOnlyWhileItIsUp(t *testing.T) {
	each(t, dialects, func(t *testing.T, d rig) {
		must(t, d.HideKeyboard(t.Context()))
		d.tap("password")
		password := func() *device.Node { return lookUp(d.capture(device.Want{Focus: true}), "password") }
		if n := password(); n.Focused != device.True || !n.Password {
			t.Errorf("the field is %+v", n)
		}
		must(t, d.HideKeyboard(t.Context()))
		state := d.sim.State()
		if password().Focused != device.False || len(state.Touches) != 2 || state.Settings["animationCoolOffTimeout"] != 0.0 {
			t.Errorf("state = %+v", state)
		}

		field := centre(d.node("password")).At
		d.sim.Before(func(string) iphone.Fault { d.sim.App.Tap(field, 0); return iphone.NoFault })
		wantError(t, d.HideKeyboard(t.Context()), "refused", "keyboard stays up")
	})
}
