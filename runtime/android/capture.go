package android

import (
	"context"
	"fmt"
	"image"
	"time"

	"maestro-tools/runtime/webdriver"
)

// staleTimeout is how long the tree may keep changing under the helper as it reads.
const staleTimeout = 10 * time.Second

// source captures the hierarchy. Between two windows, and on a splash screen,
// the helper lists only the system bars or nothing at all. That is not the
// screen, so it looks again; if that lasts, the result says that it is incomplete.
func (a *automator) source(ctx context.Context) (*source, error) {
	var result *source
	_, err := poll(ctx, limits.window, func() (done bool, err error) {
		result, err = a.snapshotWithWebViews(ctx)
		return err == nil && result.hasApp, err
	})
	if err != nil {
		return nil, err
	}
	if !result.hasApp {
		result.screen.Incomplete = "Android lists no window of any app, as while one starts or the screen is off"
	}
	if err := a.measure(ctx, result.display.size, result.extent()); err != nil {
		return nil, err
	}
	result.place(a.viewport)
	return result, nil
}

// snapshotWithWebViews has the helper list invisible nodes while a WebView shows:
// Android at times calls a page's content invisible although it is on the
// screen. Elsewhere those nodes would only make the capture slower.
func (a *automator) snapshotWithWebViews(ctx context.Context) (*source, error) {
	result, err := a.snapshot(ctx)
	if err != nil || !result.hasApp {
		return result, err
	}
	needed := len(result.webViews) > 0
	if needed == a.listsInvisible {
		return result, nil
	}
	if err := a.configure(ctx, object{"allowInvisibleElements": needed}); err != nil {
		return nil, err
	}
	a.listsInvisible = needed
	if !needed {
		return result, nil
	}
	return a.snapshot(ctx)
}

// snapshot asks again if the helper loses the window that it is reading.
func (a *automator) snapshot(ctx context.Context) (*source, error) {
	var text string
	var failure error
	_, err := poll(ctx, staleTimeout, func() (bool, error) {
		failure = a.session.Get(ctx, "/source", &text)
		return !webdriver.Is(failure, webdriver.StaleElement), nil
	})
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, a.explain(ctx, failure)
	}
	return parseSource([]byte(text))
}

func (a *automator) Viewport(ctx context.Context) (image.Rectangle, error) {
	var stated struct{ Width, Height int }
	if err := a.routes.windowSize(ctx, &stated); err != nil {
		return image.Rectangle{}, a.explain(ctx, err)
	}
	size := image.Pt(stated.Width, stated.Height)
	err := a.measure(ctx, size, image.Rectangle{Max: size})
	return a.viewport, err
}

// measure brings the viewport up to date. The size that the helper states can
// leave the system bars out, so it only tells when the display has turned. The
// true size comes with the state of every radio, which is slow and can fail;
// then known, the area that is known to be on the display, stands in.
func (a *automator) measure(ctx context.Context, stated image.Point, known image.Rectangle) error {
	if a.viewport.Empty() || stated != a.statedSize {
		var info struct{ RealDisplaySize string }
		if err := a.explain(ctx, a.routes.deviceInfo(ctx, &info)); err != nil && !answered(err) {
			return err
		}
		a.viewport, a.statedSize = image.Rectangle{}, stated
		_, err := fmt.Sscanf(info.RealDisplaySize, "%dx%d", &a.viewport.Max.X, &a.viewport.Max.Y)
		a.estimated = err != nil
	}
	if a.estimated {
		a.viewport = a.viewport.Union(known)
	}
	return nil
}
