package engine

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
	"maestro-tools/engine/picture"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
)

func (r *run) waitForAnimationToEnd(a *flow.WaitForAnimationToEndArgs) error {
	timeout, err := evalOr(r, a.Timeout, DefaultAnimationTimeout)
	if err != nil {
		return err
	} else if timeout < 0 {
		timeout = DefaultAnimationTimeout
	}
	still, err := r.screen.AwaitStill(r.ctx, timeout)
	if err == nil && !still {
		r.note(fmt.Sprintf("the screen was still moving after %s", timeout))
	}
	return err
}

// shoot takes a screenshot at rest, of one element if cropOn is set.
func (r *run) shoot(cropOn *flow.Selector) ([]byte, error) {
	if cropOn == nil {
		if err := r.screen.Settle(r.ctx); err != nil {
			return nil, err
		}
		return r.screen.Steady(func() ([]byte, error) { return r.screen.Screenshot(r.ctx) })
	}
	element, err := r.element(cropOn)
	if err != nil {
		return nil, err
	}
	if element.Node.Shown.Empty() {
		return nil, screen.Failf("the `cropOn` element has no area on the screen")
	}
	return r.screen.Steady(func() ([]byte, error) { return r.shootElement(element) })
}

func (r *run) shootElement(element screen.Found) ([]byte, error) {
	png, err := r.screen.Screenshot(r.ctx)
	if err != nil {
		return nil, err
	}
	whole, err := picture.Decode(png)
	if err != nil {
		return nil, fmt.Errorf("the device's screenshot cannot be read: %w", err)
	}
	return picture.Encode(picture.Crop(whole, element.In.Viewport, element.Node.Shown)), nil
}

const screenshotFolder = "takeScreenshot"

func (r *run) takeScreenshot(a *flow.TakeScreenshotArgs) error {
	name, err := r.artifactName(screenshotFolder, a.Path, ".png")
	if err != nil {
		return err
	}
	png, err := r.shoot(a.CropOn)
	if err == nil && r.save(event.Screenshot, name, png) {
		r.note("saved to " + shownPath(filepath.Join(r.ArtifactDir, name)))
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
	r.Secrets.KeepPath(flow.PictureFile(name))
	path, reference, err := r.reference(name)
	if err != nil {
		return err
	}
	if reference == nil && !r.UpdateScreenshots {
		return fmt.Errorf("there is no picture `%s` beside the flow; `--update-screenshots` makes one", flow.PictureFile(name))
	}
	png, err := r.shoot(a.CropOn)
	if err != nil {
		return err
	}
	actual, err := picture.Decode(png)
	if err != nil {
		return fmt.Errorf("the device's screenshot cannot be read: %w", err)
	}
	if reference == nil {
		return r.updateReference(path, actual, "wrote")
	}

	var diff *image.RGBA
	var percent float64
	if actual.Rect == reference.Rect {
		percent, diff = picture.Compare(reference, actual)
	}
	if actual.Rect != reference.Rect {
		err = screen.Failf("the screenshot is %d×%d, and `%s` is %d×%d", actual.Rect.Dx(), actual.Rect.Dy(), name, reference.Rect.Dx(), reference.Rect.Dy())
	} else if percent < threshold {
		err = screen.Failf("%.2f%% of the pixels match `%s`, and `thresholdPercentage` is %g", percent, name, threshold)
	} else if r.isBlank(actual, a.CropOn) && !r.isBlank(reference, a.CropOn) {
		// A form is mostly background, so an empty page would pass the threshold.
		err = screen.Failf("the screenshot is blank, and `%s` is not", name)
	}
	if err == nil {
		return nil
	}
	// A screenshot from earlier in this flow is a check of the app, and no baseline.
	if r.UpdateScreenshots && path != r.ownScreenshot(name) {
		return r.updateReference(path, actual, "replaced")
	}
	stem := filepath.Join("assertScreenshot", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if diff != nil {
		r.save(event.Diff, stem+"_diff.png", picture.Encode(diff))
	}
	r.attach(event.Reference, path)
	r.save(event.Screenshot, stem+"_actual.png", png)
	if a.CropOn == nil {
		r.trace.Pictured(png)
	}
	return err
}

func (r *run) ownScreenshot(name string) string {
	return filepath.Join(r.ArtifactDir, screenshotFolder, flow.PictureFile(name))
}

func (r *run) updateReference(path string, actual *image.RGBA, verb string) error {
	if err := picture.Write(path, actual); err != nil {
		return fmt.Errorf("the reference `%s` cannot be written: %w", shownPath(path), err)
	}
	r.attach(event.Updated, path)
	r.note(verb + " " + shownPath(path))
	return nil
}

// isBlank leaves out the system's bars on a phone's whole screen, as they show whatever the app does.
func (r *run) isBlank(p *image.RGBA, cropOn *flow.Selector) bool {
	part := p.Rect
	if r.platform != device.Web && cropOn == nil {
		bar := max(part.Dx(), part.Dy()) * systemBar / 100
		part.Min.Y, part.Max.Y = part.Min.Y+bar, part.Max.Y-bar
	}
	return picture.Blank(p, part)
}

// reference looks beside the flow, among this run's screenshots, and in the working directory.
// If there is none, it gives the path where one belongs.
func (r *run) reference(name string) (string, *image.RGBA, error) {
	name = flow.PictureFile(name)
	places := []string{name}
	if !filepath.IsAbs(name) {
		beside := func(f *source.File) string { return filepath.Join(filepath.Dir(f.Path), name) }
		places = []string{beside(r.current.step.Span.File), beside(r.includes[0].File), r.ownScreenshot(name), name}
	}
	for _, path := range places {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		reference, err := picture.Read(path)
		if err != nil {
			return "", nil, fmt.Errorf("`%s` cannot be read as a picture: %w", name, err)
		}
		return path, reference, nil
	}
	return places[0], nil, nil
}
