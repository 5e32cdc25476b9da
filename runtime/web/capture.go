package web

import (
	"context"
	"image"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

func (b *browser) Capture(ctx context.Context, want device.Want) (screen *device.Screen, err error) {
	err = b.read(ctx, func(ctx context.Context, t *tab, main inpage.World) (err error) {
		b.update(func() { b.changed = false })
		frames := func(_ context.Context, frame cdp.FrameID) (inpage.World, error) { return b.worlds(t)[frame], nil }
		screen, err = inpage.Read(ctx, main, frames, want)
		if err == nil {
			screen.Incomplete = locked(b, t.overdue)
		}
		return err
	})
	b.captured = time.Now()
	return screen, err
}

func (b *browser) Viewport(ctx context.Context) (viewport image.Rectangle, err error) {
	err = b.read(ctx, func(ctx context.Context, _ *tab, main inpage.World) (err error) {
		viewport, err = inpage.Viewport(ctx, main)
		return err
	})
	return viewport, err
}

func (b *browser) Screenshot(ctx context.Context) (png []byte, err error) {
	err = b.read(ctx, func(ctx context.Context, t *tab, _ inpage.World) error {
		if _, err := b.askAll(ctx, t, "hideCaret", true); err != nil {
			return err
		}
		shot, err := devtools.Call(ctx, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
		png = shot.Data
		for _, w := range b.worlds(t) {
			w.Ask("hideCaret", false)
		}
		return err
	})
	return png, err
}
