package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/devices"
	"maestro-tools/engine/session"
)

const (
	browser = "chromium"
	// The most that an answer holds, which a model has to read.
	maxElements, maxPixels = 400, 2000
)

type deviceArguments struct {
	DeviceID string `json:"device_id" jsonschema:"an id from list_devices; the browser's is chromium"`
}

func (s *server) listDevices(ctx context.Context, _ struct{}) (sdk.Content, error) {
	secrets := secret.NewSet()
	providers, err := devices.New(s.Drivers, s.Devices, 0, secrets)
	if err != nil {
		return nil, err
	}
	defer providers.Close()
	list, fault := providers.List(ctx, devices.Platforms...)
	lines := "device_id | platform | name | state\n"
	for _, d := range list {
		lines += fmt.Sprintf("%s | %s | %s | %s\n", d.ID, d.Platform, d.Name, cmp.Or(d.Problem, "ready"))
	}
	if fault != nil {
		lines += "warning: " + fault.Error()
	}
	return text(secrets.Mask(lines)), nil
}

// screen first waits for the screen to rest, since a run ends with its last tap and a menu may
// still be fading in. That step also opens the device.
func (s *server) screen(ctx context.Context, a deviceArguments, request session.ScreenRequest) (session.Screen, error) {
	release, err := s.take(ctx, a.DeviceID)
	if err != nil {
		return session.Screen{}, err
	}
	defer release()
	if s.settled == a.DeviceID {
		screen, err := s.hub.Screen(ctx, request)
		if !errors.Is(err, session.ErrNoScreen) {
			return screen, err
		}
	}
	account, err := s.carryOut(ctx, runArguments{deviceArguments: a, YAML: "- waitForAnimationToEnd: {timeout: 2000}"}, session.TraceOff)
	if err != nil {
		return session.Screen{}, err
	} else if !account.passed {
		return session.Screen{}, errors.New(account.String())
	}
	s.settled = a.DeviceID
	return s.hub.Screen(ctx, request)
}

func (s *server) inspectScreen(ctx context.Context, a deviceArguments) (sdk.Content, error) {
	screen, err := s.screen(ctx, a, session.ScreenRequest{Outline: true})
	return text(outline(screen)), err
}

func outline(screen session.Screen) string {
	if len(screen.Outline) == 0 {
		return "Nothing in sight has a text or an id. To start an app, run `launchApp` under a header."
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Viewport %dx%d. Each line: selector  # type, text if the selector lacks it, states, x,y,width,height\n", screen.Viewport.Width, screen.Viewport.Height)
	for _, e := range screen.Outline[:min(len(screen.Outline), maxElements)] {
		facts := []string{e.Type}
		if e.Text != "" && !strings.Contains(e.Selector, e.TextValue) {
			facts = append(facts, fmt.Sprintf("%q", source.Short(e.Text)))
		}
		fmt.Fprintf(&out, "%s  # %s %d,%d,%d,%d\n", e.Selector, strings.Join(append(facts, e.States...), " "), e.Bounds.X, e.Bounds.Y, e.Bounds.Width, e.Bounds.Height)
	}
	if more := len(screen.Outline) - maxElements; more > 0 {
		fmt.Fprintf(&out, "... and %d more", more)
	}
	return out.String()
}

func (s *server) takeScreenshot(ctx context.Context, a deviceArguments) (sdk.Content, error) {
	screen, err := s.screen(ctx, a, session.ScreenRequest{Screenshot: true})
	if err != nil {
		return nil, err
	}
	data, err := shrink(screen.PNG)
	return &sdk.ImageContent{Data: data, MIMEType: "image/png"}, err
}

func shrink(data []byte) ([]byte, error) {
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := picture.Bounds().Size()
	if max(size.X, size.Y) <= maxPixels {
		return data, nil
	}
	small := image.NewRGBA(image.Rectangle{Max: size.Mul(maxPixels).Div(max(size.X, size.Y))})
	draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	err = png.Encode(&out, small)
	return out.Bytes(), err
}
