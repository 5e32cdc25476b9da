package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"maestro-tools/analysis/source"
	"maestro-tools/engine/session"
)

// maxPixels is the longest side of a picture that a model is given.
const maxPixels = 2000

// screen opens the device if it must. A run leaves the screen at rest, so there is nothing to wait for.
func (s *server) screen(ctx context.Context, a deviceArguments, request session.ScreenRequest) (session.Screen, error) {
	release, err := s.take(ctx, a.DeviceID)
	if err != nil {
		return session.Screen{}, err
	}
	defer release()
	screen, err := s.look(ctx, request)
	if err == nil || ctx.Err() != nil {
		return screen, err
	}
	// Only a run opens a device, or replaces one that has gone.
	opening := s.standIn("- waitForAnimationToEnd: {timeout: 2000}", s.before.Load().folder, headerFor(s.isWeb(), ""))
	account, err := s.carryOut(ctx, opening.request(session.Request{Trace: session.TraceOff}), opening)
	if err != nil {
		return session.Screen{}, err
	} else if !account.passed {
		return session.Screen{}, errors.New(account.String())
	}
	return s.look(ctx, request)
}

// look never gives the screen of another device than the call's. The caller has the turn.
func (s *server) look(ctx context.Context, request session.ScreenRequest) (session.Screen, error) {
	if s.opened != s.device.ID {
		return session.Screen{}, session.ErrNoScreen
	}
	return s.hub.Screen(ctx, request)
}

func (s *server) inspectScreen(ctx context.Context, a deviceArguments) (sdk.Content, error) {
	screen, err := s.screen(ctx, a, session.ScreenRequest{Outline: true})
	return text(outline(screen)), err
}

func outline(screen session.Screen) string {
	found := screen.Outline
	if len(found.Elements) == 0 && screen.Blank {
		return "No page is open. To open one, run `- launchApp: URL`."
	} else if len(found.Elements)+found.Covered == 0 {
		return "Nothing in sight has a text or an id."
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Viewport %dx%d. Each line: selector  # type, text if the selector lacks it, states, x,y,width,height\n", screen.Viewport.Width, screen.Viewport.Height)
	for _, e := range found.Elements {
		facts := []string{e.Type}
		if e.Text != "" && !strings.Contains(e.Selector, e.TextValue) {
			facts = append(facts, fmt.Sprintf("%q", source.Short(e.Text)))
		}
		fmt.Fprintf(&out, "%s  # %s %d,%d,%d,%d\n", e.Selector, strings.Join(append(facts, e.States...), " "), e.Bounds.X, e.Bounds.Y, e.Bounds.Width, e.Bounds.Height)
	}
	if found.More > 0 {
		fmt.Fprintf(&out, "... and %d more\n", found.More)
	}
	if found.Covered > 0 {
		fmt.Fprintf(&out, "%d more are covered, as by a dialog. They cannot be tapped now, but count as visible.", found.Covered)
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
