// Package fake is a device for tests that records what it is asked, and shows
// whatever the test says. Run it under testing/synctest, where its delays are free.
package fake

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

// Call is one thing that the device was asked.
type Call struct {
	Name string
	Args string
	At   time.Time
}

func (c Call) String() string { return strings.TrimSpace(c.Name + " " + c.Args) }

// Mutates is false of the calls that only read.
func (c Call) Mutates() bool {
	return !strings.Contains(" capture viewport screenshot log airplaneMode darkMode awaitIdle awaitChange close ", " "+c.Name+" ")
}

// Device implements device.Device.
type Device struct {
	ID       string
	Platform device.Platform
	Size     image.Point
	// Show gives the elements on the screen now.
	Show func() []*device.Node
	// Shade gives the grey that a screenshot is filled with now.
	Shade func() uint8
	// On is told of each call, and decides its error.
	On func(Call) error
	// Amend may change a capture, knowing what was asked of it.
	Amend func(*device.Screen, device.Want)
	// CaptureTime is how long a capture takes. It shows the screen as it was at the start.
	CaptureTime time.Duration

	Calls          []Call
	airplane, dark bool
}

// New returns a 400×800 Android phone that shows rows of text.
func New(rows ...string) *Device {
	return &Device{ID: "fake", Platform: device.Android, Size: image.Pt(400, 800), Show: func() []*device.Node { return Rows(rows...) }}
}

// Rows are elements 50 high, one below the other.
func Rows(texts ...string) (rows []*device.Node) {
	for i, text := range texts {
		rows = append(rows, &device.Node{Type: "Text", Text: text, Bounds: image.Rect(0, 50*i, 400, 50*i+50)})
	}
	return rows
}

// Named lists the calls with one of the names, or all of them.
func (d *Device) Named(names ...string) (calls []string) {
	for _, call := range d.Calls {
		if len(names) == 0 || strings.Contains(" "+strings.Join(names, " ")+" ", " "+call.Name+" ") {
			calls = append(calls, call.String())
		}
	}
	return calls
}

// Note records a call, for a type that adds methods.
func (d *Device) Note(ctx context.Context, name string, args ...any) error {
	call := Call{name, strings.TrimSpace(fmt.Sprintln(args...)), time.Now()}
	d.Calls = append(d.Calls, call)
	if d.On != nil {
		if err := d.On(call); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (d *Device) Info() device.Info {
	return device.Info{ID: d.ID, Name: "Fake", Platform: d.Platform, Helper: "fake", HelperVersion: "1"}
}

func (d *Device) Capture(ctx context.Context, want device.Want) (*device.Screen, error) {
	if err := d.Note(ctx, "capture"); err != nil {
		return nil, err
	}
	viewport := image.Rectangle{Max: d.Size}
	root := &device.Node{Type: "Root", Bounds: viewport, Children: d.Show()}
	for n := range root.All() {
		n.Shown = n.Bounds.Intersect(viewport)
	}
	screen := &device.Screen{Platform: d.Platform, Viewport: viewport, Root: root, Bytes: 1000}
	if d.Amend != nil {
		d.Amend(screen, want)
	}
	time.Sleep(d.CaptureTime)
	return screen, nil
}

// ScreenshotTime is how long one takes, so that a loop of them lets time pass.
const ScreenshotTime = 50 * time.Millisecond

// Screenshot has one pixel for every ten units.
func (d *Device) Screenshot(ctx context.Context) ([]byte, error) {
	if err := d.Note(ctx, "screenshot"); err != nil {
		return nil, err
	}
	time.Sleep(ScreenshotTime)
	picture, shade := image.NewGray(image.Rectangle{Max: d.Size.Div(10)}), color.Gray{}
	if d.Shade != nil {
		shade.Y = d.Shade()
	}
	draw.Draw(picture, picture.Rect, image.NewUniform(shade), image.Point{}, draw.Src)
	var out bytes.Buffer
	err := png.Encode(&out, picture)
	return out.Bytes(), err
}

func (d *Device) Viewport(ctx context.Context) (image.Rectangle, error) {
	return image.Rectangle{Max: d.Size}, d.Note(ctx, "viewport")
}

// Tap records each tap of a series.
func (d *Device) Tap(ctx context.Context, tap device.Tap) error {
	if tap.Hold > 0 {
		return d.Note(ctx, "tap", tap.At, tap.Hold)
	}
	err := d.Note(ctx, "tap", tap.At)
	for i := 0; i < tap.Repeats && err == nil; i++ {
		time.Sleep(tap.Gap)
		err = d.Note(ctx, "tap", tap.At)
	}
	return err
}

func (d *Device) Pan(ctx context.Context, pan device.Pan) error {
	err := d.Note(ctx, "pan", pan.Origin, pan.End(), pan.Duration, map[device.Profile]string{device.EndpointHold: "hold"}[pan.Profile])
	time.Sleep(pan.Duration)
	return err
}

func (d *Device) Record(ctx context.Context, file string) (func(context.Context) error, error) {
	return func(ctx context.Context) error {
		if err := d.Note(ctx, "stopRecording"); err != nil {
			return err
		}
		return os.WriteFile(file, nil, 0o644)
	}, d.Note(ctx, "record")
}

func (d *Device) SetAirplaneMode(ctx context.Context, on bool) error {
	d.airplane = on
	return d.Note(ctx, "setAirplaneMode", on)
}

func (d *Device) SetDarkMode(ctx context.Context, on bool) error {
	d.dark = on
	return d.Note(ctx, "setDarkMode", on)
}

func (d *Device) DarkMode(ctx context.Context) (bool, error) { return d.dark, d.Note(ctx, "darkMode") }

func (d *Device) AirplaneMode(ctx context.Context) (bool, error) {
	return d.airplane, d.Note(ctx, "airplaneMode")
}

func (d *Device) Launch(ctx context.Context, app string, arguments []device.Argument) error {
	return d.Note(ctx, "launch", app, arguments)
}

func (d *Device) SetPermissions(ctx context.Context, app string, permissions map[string]string) error {
	return d.Note(ctx, "permissions", app, permissions)
}

func (d *Device) SetLocation(ctx context.Context, latitude, longitude float64) error {
	return d.Note(ctx, "location", latitude, longitude)
}

func (d *Device) SetOrientation(ctx context.Context, orientation device.Orientation) error {
	return d.Note(ctx, "orientation", orientation)
}

// Log holds every call so far, and so whatever was typed.
func (d *Device) Log(ctx context.Context) (string, error) {
	return strings.Join(d.Named(), "\n"), d.Note(ctx, "log")
}

func (d *Device) Type(ctx context.Context, text string) error     { return d.Note(ctx, "type", text) }
func (d *Device) Erase(ctx context.Context, count int) error      { return d.Note(ctx, "erase", count) }
func (d *Device) Press(ctx context.Context, key device.Key) error { return d.Note(ctx, "press", key) }
func (d *Device) Back(ctx context.Context) error                  { return d.Note(ctx, "back") }
func (d *Device) HideKeyboard(ctx context.Context) error          { return d.Note(ctx, "hideKeyboard") }
func (d *Device) Install(ctx context.Context, file string) error  { return d.Note(ctx, "install", file) }
func (d *Device) Stop(ctx context.Context, app string) error      { return d.Note(ctx, "stop", app) }
func (d *Device) Kill(ctx context.Context, app string) error      { return d.Note(ctx, "kill", app) }
func (d *Device) ClearState(ctx context.Context, app string) error {
	return d.Note(ctx, "clearState", app)
}
func (d *Device) ClearKeychain(ctx context.Context) error           { return d.Note(ctx, "clearKeychain") }
func (d *Device) OpenLink(ctx context.Context, l device.Link) error { return d.Note(ctx, "open", l) }
func (d *Device) AddMedia(ctx context.Context, files []string) error {
	return d.Note(ctx, "media", files)
}
func (d *Device) Close() error { return d.Note(context.Background(), "close") }
