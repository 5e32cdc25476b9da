package engine

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
	"maestro-tools/engine/picture"
	"maestro-tools/runtime/device"
)

// still is false unless both screenshots can be read and are alike.
func still(a, b []byte) bool {
	if len(a) > 0 && bytes.Equal(a, b) {
		return true
	}
	first, err := picture.Decode(a)
	if err != nil {
		return false
	}
	second, err := picture.Decode(b)
	return err == nil && first.Rect == second.Rect && picture.Difference(first, second) <= StillThreshold
}

// waitForAnimationToEnd watches the picture, not the hierarchy. Once that is
// still, so is the pending boundary.
func (r *run) waitForAnimationToEnd(a *flow.WaitForAnimationToEndArgs) error {
	timeout, err := evalOr(r, a.Timeout, DefaultAnimationTimeout)
	if err != nil {
		return err
	} else if timeout < 0 {
		timeout = DefaultAnimationTimeout
	}
	deadline := time.Now().Add(timeout)
	defer r.screen.forget()
	for {
		first, err := r.screen.screenshot(r.ctx)
		// A browser's pair is so quick that it could fall between two steps of an animation.
		if err == nil && r.screen.idler != nil {
			_, err = r.screen.awaitIdle(r.ctx, time.Until(deadline))
		}
		var second []byte
		if err == nil {
			second, err = r.screen.screenshot(r.ctx)
		}
		switch {
		case r.ctx.Err() != nil || is[*device.LostError](err):
			return r.bestEffort(err)
		case err == nil && still(first, second):
			r.screen.pending = nil
			return nil
		case !time.Now().Before(deadline):
			r.note(fmt.Sprintf("the screen was still moving after %s", timeout))
			return nil
		case err != nil:
			_ = sleep(r.ctx, PollInterval) // the next round sees a cancellation
		}
	}
}

// shoot takes a screenshot at rest, of one element if cropOn is set.
func (r *run) shoot(cropOn *flow.Selector) ([]byte, error) {
	if cropOn == nil {
		if err := r.settle(); err != nil {
			return nil, err
		}
		return r.screen.screenshot(r.ctx)
	}
	element, err := r.targetOf(cropOn)
	if err != nil {
		return nil, err
	}
	if element.Node.Shown.Empty() {
		return nil, failf("the `cropOn` element has no area on the screen")
	}
	png, err := r.screen.screenshot(r.ctx)
	if err != nil {
		return nil, err
	}
	whole, err := picture.Decode(png)
	if err != nil {
		return nil, fmt.Errorf("the device's screenshot cannot be read: %w", err)
	}
	return picture.Encode(picture.Crop(whole, element.in.Viewport, element.Node.Shown)), nil
}

const screenshotFolder = "takeScreenshot"

func (r *run) takeScreenshot(a *flow.TakeScreenshotArgs) error {
	name, err := r.artifactName(screenshotFolder, a.Path, ".png")
	if err != nil {
		return err
	}
	png, err := r.shoot(a.CropOn)
	if err == nil {
		r.save(event.Screenshot, name, png)
	}
	return err
}

func (r *run) assertScreenshot(a *flow.AssertScreenshotArgs) error {
	name, err := eval(r, a.Path)
	if err != nil {
		return err
	}
	threshold, err := evalOr(r, a.Threshold, DefaultScreenshotThreshold)
	if err != nil {
		return err
	}
	path, reference, err := r.reference(name)
	if err != nil {
		return err
	}
	png, err := r.shoot(a.CropOn)
	if err != nil {
		return err
	}
	actual, err := picture.Decode(png)
	if err != nil {
		return fmt.Errorf("the device's screenshot cannot be read: %w", err)
	}

	stem := filepath.Join("assertScreenshot", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if actual.Rect != reference.Rect {
		err = failf("the screenshot is %d×%d, and `%s` is %d×%d", actual.Rect.Dx(), actual.Rect.Dy(), name, reference.Rect.Dx(), reference.Rect.Dy())
	} else if percent, diff := picture.Compare(reference, actual); percent < threshold {
		err = failf("%.2f%% of the pixels match `%s`, and `thresholdPercentage` is %g", percent, name, threshold)
		r.save(event.Diff, stem+"_diff.png", picture.Encode(diff))
	}
	if err != nil {
		r.attach(event.Reference, path)
		r.save(event.Screenshot, stem+"_actual.png", png)
	}
	return err
}

var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tiff", ".wbmp", ".heic", ".heif"}

// reference looks beside the flow, among this run's screenshots, and in the working directory.
func (r *run) reference(name string) (string, *image.RGBA, error) {
	if !slices.Contains(pictureExtensions, strings.ToLower(filepath.Ext(name))) {
		name += ".png"
	}
	places := []string{name}
	if !filepath.IsAbs(name) {
		beside := func(f *source.File) string { return filepath.Join(filepath.Dir(f.Path), name) }
		places = []string{beside(r.current.step.Span.File), beside(r.includes[0].File), filepath.Join(r.ArtifactDir, screenshotFolder, name), name}
	}
	for _, path := range places {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		reference, err := picture.Read(path)
		if err != nil {
			return "", nil, failf("`%s` cannot be read as a picture: %v", name, err)
		}
		return path, reference, nil
	}
	return "", nil, failf("there is no picture `%s` beside the flow; make one with `takeScreenshot` and copy it there", name)
}
