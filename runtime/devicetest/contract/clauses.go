package contract

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
)

var clauses = []struct {
	name  string
	check func(*user)
}{
	{"a capture describes the screen", func(u *user) {
		screen := u.screen()
		viewport, err := u.Device.Viewport(u.ctx)
		u.must(err)
		if screen.Viewport != viewport || viewport.Empty() || screen.Bytes == 0 || !u.on(screen.Platform) {
			u.t.Errorf("captured %+v; the viewport is %v", screen, viewport)
		}
		for n := range screen.Root.All() {
			if !n.Shown.In(n.Bounds) || !n.Shown.In(viewport) {
				u.t.Errorf("%s %q shows %v of %v in %v", n.Type, n.IDs, n.Shown, n.Bounds, viewport)
			}
		}
		u.expect("title", "Demo")
		u.expect("username", "Username")
		if add := u.find("add"); add.Enabled != device.True || add.Bounds.Min.Y <= u.find("title").Bounds.Min.Y {
			u.t.Errorf("the button is %+v", add)
		}
	}},
	{"an open device names its helper", func(u *user) {
		if info := u.Device.Info(); info.ID == "" || info.Helper == "" {
			u.t.Errorf("got %+v", info)
		}
	}},
	{"each tap lands once", func(u *user) {
		u.tap("add")
		u.tap("add")
		u.expect("count", "Count: 2")
	}},
	{"only a long press holds", func(u *user) {
		u.tap("hold")
		u.expect("hold", "Hold me")
		u.must(u.Device.Tap(u.ctx, device.Tap{At: device.Centre(u.find("hold").Shown), Hold: 600 * time.Millisecond}))
		u.expect("hold", "Held")
	}},
	{"a switch reports its state", func(u *user) {
		before := u.find("notifications").Checked
		u.tap("notifications")
		if after := u.find("notifications").Checked; before != device.False || after != device.True {
			u.t.Errorf("checked went from %v to %v", before, after)
		}
	}},
	{"typing adds to the focused field and erasing takes from its end", func(u *user) {
		const text = `Żółć 東京 "a" $HOME & <b>`
		u.fill("username", text)
		u.must(u.Device.Type(u.ctx, " more"))
		u.expect("username", text+" more")
		u.must(u.Device.Erase(u.ctx, 5))
		u.expect("username", text)
		u.must(u.Device.Erase(u.ctx, 50))
		u.must(u.Device.Type(u.ctx, "007"))
		u.expect("username", "007")
	}},
	{"a password field is marked, and Enter submits it", func(u *user) {
		u.fill("username", "Ada")
		u.fill("password", app.Password)
		if field := u.find("password"); !field.Password || strings.Contains(field.Text, app.Password) || u.find("username").Password {
			u.t.Errorf("the field is %+v", field)
		}
		u.must(u.Device.Press(u.ctx, "enter"))
		u.expect("status", "Hello, Ada")
	}},
	{"the backspace key erases", func(u *user) {
		u.fill("username", "Adam")
		u.must(u.Device.Press(u.ctx, "backspace"))
		u.expect("username", "Ada")
	}},
	{"hiding a keyboard that is not there leaves the screen alone", func(u *user) {
		u.tap("open-list")
		u.may(u.Device.HideKeyboard(u.ctx))
		u.expect("title", "List")
	}},
	{"a pan scrolls the list", func(u *user) {
		u.tap("open-list")
		list := u.find("list")
		if !list.Scrollable || !u.shows("item-1") || u.shows("item-50") {
			u.t.Fatalf("the list starts as %+v", list)
		}
		pan := device.Pan{Origin: device.Centre(list.Shown), Delta: image.Pt(0, -list.Shown.Dy()*2/5), Duration: 50 * time.Millisecond, Scroll: true}
		for range 10 {
			u.must(u.Device.Pan(u.ctx, pan))
		}
		if u.shows("item-1") {
			u.t.Error("the first item is still in sight")
		}
		u.tap("item-50")
		u.expect("subject", "About Item 50")
	}},
	{"back leaves a screen, or says that it did nothing", func(u *user) {
		u.tap("open-details")
		u.expect("title", "Details")
		if went := u.may(u.Device.Back(u.ctx)); went == u.on(device.IOS) {
			u.t.Fatalf("back had an effect: %v", went)
		} else if went {
			u.expect("title", "Demo")
		}
	}},
	{"a launch keeps what is stored and nothing else", func(u *user) {
		u.tap("add")
		u.fill("username", "Ada")
		u.launch()
		u.expect("count", "Count: 1")
		if field := u.find("username"); field.Text == "Ada" {
			u.t.Error("the field kept its text")
		}
	}},
	{"clearing the state forgets what is stored", func(u *user) {
		u.tap("add")
		u.expect("count", "Count: 1")
		u.must(u.Device.ClearState(u.ctx, u.App))
		u.launch()
		u.expect("count", "Count: 0")
	}},
	{"launch arguments reach the app", func(u *user) {
		u.launch(device.Argument{Name: "a", Value: int64(1)}, device.Argument{Name: "b", Value: "two words"})
		u.expect("arguments", "Arguments: a=1 b=two words")
	}},
	{"an app that is not there is refused", func(u *user) {
		missing := "com.example.missing"
		if u.on(device.Web) {
			missing = "file:///no/such/page.html"
		}
		if err := u.Device.Launch(u.ctx, missing, nil); !is[*device.RefusedError](err) {
			u.t.Errorf("got %T %[1]v", err)
		}
	}},
	{"a link opens its screen", func(u *user) {
		link := "demo://details/tea"
		if u.on(device.Web) {
			link = u.App + "#details/tea"
		}
		u.must(u.Device.OpenLink(u.ctx, device.Link{URL: link, App: u.App}))
		u.expect("subject", "About tea")
	}},
	{"a screenshot is a PNG of the screen as it is now", func(u *user) {
		viewport := u.screen().Viewport
		before, err := u.Device.Screenshot(u.ctx)
		u.must(err)
		size, err := png.DecodeConfig(bytes.NewReader(before))
		u.must(err)
		if size.Width*viewport.Dy() != size.Height*viewport.Dx() {
			u.t.Errorf("a picture of %d by %d for the viewport %v", size.Width, size.Height, viewport)
		}
		u.tap("add")
		u.expect("count", "Count: 1")
		after, err := u.Device.Screenshot(u.ctx)
		u.must(err)
		if bytes.Equal(before, after) {
			u.t.Error("the picture did not change")
		}
	}},
	{"a cancelled call ends, and the device lives on", func(u *user) {
		cancelled, cancel := context.WithCancel(u.ctx)
		cancel()
		if _, err := u.Device.Capture(cancelled, device.Want{}); !errors.Is(err, context.Canceled) || is[*device.LostError](err) {
			u.t.Errorf("got %T %[1]v", err)
		}
		u.expect("title", "Demo")
	}},
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
