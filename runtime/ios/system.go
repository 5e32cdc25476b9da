package ios

import (
	"context"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// The settings that a run puts back. The way back is a setting's name and its former value.
const (
	locationSetting    = "the location"
	orientationSetting = "the orientation"
	themeSetting       = "the theme"
)

func (d *iphone) putBack(ctx context.Context, way []string) (err error) {
	switch setting, value := way[0], way[len(way)-1]; setting {
	case locationSetting:
		err = d.host.clearLocation(ctx)
	case orientationSetting:
		_, err = d.rotate(ctx, value)
	case themeSetting:
		err = d.host.setAppearance(ctx, value)
	}
	return err
}

func (d *iphone) SetLocation(ctx context.Context, latitude, longitude float64) error {
	err := d.host.setLocation(ctx, latitude, longitude)
	if err == nil {
		d.undo.Remember(locationSetting, locationSetting)
	}
	return err
}

var orientations = map[device.Orientation]string{
	device.Portrait:       "PORTRAIT",
	device.LandscapeLeft:  "LANDSCAPE",
	device.LandscapeRight: "UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT",
	device.UpsideDown:     "UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN",
}

func (d *iphone) SetOrientation(ctx context.Context, orientation device.Orientation) error {
	if !d.undo.Has(orientationSetting) {
		var before string
		if err := d.agent.get(ctx, "/orientation", &before); err != nil {
			return err
		}
		d.undo.Remember(orientationSetting, orientationSetting, before)
	}
	followed, err := d.rotate(ctx, orientations[orientation])
	if err == nil && !followed {
		return device.NoEffect("the device turned, but the app in front does not support that orientation")
	}
	return err
}

// rotate turns the device, and reports whether the app in front followed.
func (d *iphone) rotate(ctx context.Context, orientation string) (bool, error) {
	err := d.agent.awaitingAnimations(ctx, func() error {
		return d.agent.post(ctx, "/orientation", fields{"orientation": orientation}, nil)
	})
	if webdriver.Reported(err) && strings.Contains(err.Error(), "Unable To Rotate") {
		return false, nil
	}
	return true, err
}

var errAirplaneMode = device.NoEffect("iOS does not let a test read or change airplane mode")

func (d *iphone) AirplaneMode(context.Context) (bool, error)  { return false, errAirplaneMode }
func (d *iphone) SetAirplaneMode(context.Context, bool) error { return errAirplaneMode }

func (d *iphone) AddMedia(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	return d.host.addMedia(ctx, files)
}

func (d *iphone) Record(ctx context.Context, file string) (func(context.Context) error, error) {
	finish, err := d.host.record(ctx, file)
	if err != nil {
		return nil, err
	}
	recording := true
	stop := func(ctx context.Context) error {
		if !recording {
			return nil
		}
		recording = false
		return finish(ctx)
	}
	d.undo.Defer(func() { _ = stop(context.Background()) })
	return stop, nil
}
