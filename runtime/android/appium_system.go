package android

import (
	"context"
	"os"
	"regexp"

	"maestro-tools/runtime/device"
)

var shellSpecial = regexp.MustCompile(`[^\pL\pN/._-]`)

func (r *remote) HideKeyboard(ctx context.Context) error {
	var shown bool
	if err := r.mobile(ctx, "isKeyboardShown", object{}, &shown); err != nil || !shown {
		return err
	}
	return r.Back(ctx)
}

func (r *remote) SetLocation(ctx context.Context, latitude, longitude float64) error {
	err := r.mobile(ctx, "setGeolocation", object{"latitude": latitude, "longitude": longitude}, nil)
	if !answered(err) {
		r.changes.Add("the location", func(ctx context.Context) error {
			// An emulator has no true location to go back to, and refuses.
			if err := r.mobile(ctx, "resetGeolocation", object{}, nil); !answered(err) {
				return err
			}
			return nil
		})
	}
	return err
}

func (r *remote) SetOrientation(ctx context.Context, orientation device.Orientation) error {
	rotation, ok := rotations[orientation]
	if !ok {
		return device.Refused("Android has no orientation %q", orientation)
	}
	turn := func(ctx context.Context, degrees int) error {
		return failed("the rotation", r.explain(ctx, r.session.Post(ctx, "/rotation", object{"x": 0, "y": 0, "z": degrees}, nil)))
	}
	if !r.changes.Has("the rotation") {
		var before struct{ Z int }
		if err := r.explain(ctx, r.session.Get(ctx, "/rotation", &before)); err != nil {
			return err
		}
		r.changes.Add("the rotation", func(ctx context.Context) error { return turn(ctx, before.Z) })
	}
	return turn(ctx, 90*rotation)
}

func (r *remote) AirplaneMode(ctx context.Context) (bool, error) {
	var state struct{ AirplaneMode bool }
	err := r.mobile(ctx, "getConnectivity", object{"services": []string{"airplaneMode"}}, &state)
	return state.AirplaneMode, err
}

func (r *remote) SetAirplaneMode(ctx context.Context, on bool) error {
	before, err := r.AirplaneMode(ctx)
	if err != nil || before == on {
		return err
	}
	set := func(ctx context.Context, on bool) error {
		return r.mobile(ctx, "setConnectivity", object{"airplaneMode": on}, nil)
	}
	err = set(ctx, on)
	if !answered(err) {
		r.changes.Add("airplane mode", func(ctx context.Context) error { return set(ctx, before) })
	}
	return err
}

// AddMedia leaves the media scan to Appium, which does one after each push.
func (r *remote) AddMedia(ctx context.Context, files []string) error {
	for _, file := range files {
		path, err := mediaPath(file)
		if err != nil {
			return err
		}
		// Appium hands the path to the device's shell unquoted.
		path = shellSpecial.ReplaceAllString(path, "_")
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		err = r.server.Transfer(ctx, "pushFile", object{"remotePath": path, "payload": content}, nil)
		if err != nil {
			return failed("pushFile", err)
		}
	}
	return nil
}

func (r *remote) Record(ctx context.Context, file string) (func(context.Context) error, error) {
	return r.server.Record(ctx, file, object{"bitRate": bitRate})
}
