package phone

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"maestro-tools/runtime/device"
)

// Both engines' calls end here: ours directly, and Maestro's by way of bridge.go.
var _ device.Device = (*phone)(nil)

func (p *phone) Info() device.Info                   { return device.Info{Platform: device.Android} }
func (p *phone) Close() error                        { return nil }
func (p *phone) Log(context.Context) (string, error) { return "", nil }

func (p *phone) Capture(context.Context, device.Want) (*device.Screen, error) {
	time.Sleep(p.app.Capture)
	now := p.lock()
	defer p.mu.Unlock()
	p.captures++
	return &device.Screen{Platform: device.Android, Viewport: viewport, Root: p.tree(now)}, nil
}

func (p *phone) Viewport(context.Context) (image.Rectangle, error) {
	p.lock()
	defer p.mu.Unlock()
	return viewport, nil
}

// Screenshot is a small picture in one shade, which changes as the screen does.
func (p *phone) Screenshot(context.Context) ([]byte, error) {
	time.Sleep(p.app.Capture)
	c, offset := p.shown(p.lock())
	p.mu.Unlock()
	picture := image.NewGray(image.Rectangle{Max: viewport.Max.Div(screenshotScale)})
	for i := range picture.Pix {
		picture.Pix[i] = uint8(100*c.to + offset/5)
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}

const screenshotScale = 20

func (p *phone) Tap(_ context.Context, tap device.Tap) error {
	in := input{kind: "tap", at: tap.At, taps: 1 + tap.Repeats}
	if tap.Hold > 0 {
		in.kind = "longPress"
	}
	for i := range in.taps {
		if i > 0 {
			time.Sleep(tap.Gap)
		}
		_ = p.give(in, "")
	}
	return nil
}

func (p *phone) Pan(_ context.Context, pan device.Pan) error {
	return p.give(input{kind: "swipe"}, "from %v to %v in %s", pan.Origin, pan.End(), pan.Duration)
}

func (p *phone) Type(_ context.Context, text string) error {
	return p.give(input{kind: "type"}, "%q", text)
}

func (p *phone) Erase(_ context.Context, characters int) error {
	return p.give(input{kind: "erase"}, "%d", characters)
}

func (p *phone) Press(_ context.Context, key device.Key) error {
	return p.give(input{kind: "press"}, "%s", key)
}

func (p *phone) Back(context.Context) error         { return p.give(input{kind: "back"}, "") }
func (p *phone) HideKeyboard(context.Context) error { return p.give(input{kind: "hideKeyboard"}, "") }

func (p *phone) Launch(_ context.Context, app string, arguments []device.Argument) error {
	typed := map[string]string{}
	for _, a := range arguments {
		typed[a.Name] = fmt.Sprintf("%#v", a.Value)
	}
	return p.give(input{kind: "launch"}, "%s %v", app, typed)
}

func (p *phone) OpenLink(_ context.Context, link device.Link) error {
	return p.give(input{kind: "openLink"}, "%+v", link)
}

func (p *phone) SetOrientation(_ context.Context, orientation device.Orientation) error {
	return p.give(input{kind: "rotate"}, "%s", orientation)
}

func (p *phone) Install(_ context.Context, file string) error { return p.record("install", "%s", file) }
func (p *phone) Stop(_ context.Context, app string) error     { return p.record("stop", "%s", app) }
func (p *phone) Kill(_ context.Context, app string) error     { return p.record("kill", "%s", app) }
func (p *phone) ClearKeychain(context.Context) error          { return p.record("clearKeychain", "") }

func (p *phone) ClearState(_ context.Context, app string) error {
	return p.record("clearState", "%s", app)
}

func (p *phone) SetPermissions(_ context.Context, app string, permissions map[string]string) error {
	return p.record("setPermissions", "%s %v", app, permissions)
}

func (p *phone) SetLocation(_ context.Context, latitude, longitude float64) error {
	return p.record("setLocation", "%v,%v", latitude, longitude)
}

func (p *phone) AirplaneMode(context.Context) (bool, error) { return p.airplane, nil }

func (p *phone) SetAirplaneMode(_ context.Context, on bool) error {
	p.airplane = on
	return p.record("setAirplaneMode", "%t", on)
}

func (p *phone) DarkMode(context.Context) (bool, error) { return p.dark, nil }

func (p *phone) SetDarkMode(_ context.Context, on bool) error {
	p.dark = on
	return p.record("setDarkMode", "%t", on)
}

func (p *phone) AddMedia(_ context.Context, files []string) error {
	var names []string
	for _, file := range files {
		names = append(names, filepath.Base(file))
	}
	return p.record("addMedia", "%s", names)
}

func (p *phone) Record(_ context.Context, file string) (func(context.Context) error, error) {
	return func(context.Context) error { return os.WriteFile(file, nil, 0o644) }, p.record("record", "")
}
