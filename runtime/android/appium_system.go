package android

import (
	"context"
	"os"

	"maestro-tools/runtime/device"
)

// longestRecording is the most seconds that Appium records.
const longestRecording = 1800

func (r *remote) HideKeyboard(ctx context.Context) error {
	var shown bool
	if err := r.mobile(ctx, "isKeyboardShown", object{}, &shown); err != nil || !shown {
		return err
	}
	return r.Back(ctx)
}

func (r *remote) SetLocation(ctx context.Context, latitude, longitude float64) error {
	err := r.mobile(ctx, "setGeolocation", object{"latitude": latitude, "longitude": longitude}, nil)
	if !isRefusal(err) {
		r.changes.Add("the location", func(ctx context.Context) error {
			// An emulator has no true location to go back to, and refuses.
			if err := r.mobile(ctx, "resetGeolocation", object{}, nil); !isRefusal(err) {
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
		return r.refusal(ctx, "the rotation", r.session.Post(ctx, "/rotation", object{"x": 0, "y": 0, "z": degrees}, nil))
	}
	if !r.changes.Has("the rotation") {
		var before struct{ Z int }
		if err := r.refusal(ctx, "the rotation", r.session.Get(ctx, "/rotation", &before)); err != nil {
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
	if err = set(ctx, on); !isRefusal(err) {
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
		content, err := os.ReadFile(file)
		if err != nil {
			return device.Refused("%v", err)
		}
		err = r.session.Within(transferTimeout).Execute(ctx, "mobile: pushFile", object{"remotePath": path, "payload": content}, nil)
		if err != nil {
			return r.refusal(ctx, "pushFile", err)
		}
	}
	return nil
}

func (r *remote) Record(ctx context.Context, file string) (func(context.Context) error, error) {
	options := object{"timeLimit": longestRecording, "bitRate": bitRate, "forceRestart": true}
	if err := r.session.Post(ctx, "/appium/start_recording_screen", object{"options": options}, nil); err != nil {
		return nil, r.refusal(ctx, "to record", err)
	}
	return func(ctx context.Context) error {
		var video []byte
		if err := r.session.Within(transferTimeout).Post(ctx, "/appium/stop_recording_screen", nil, &video); err != nil {
			return r.refusal(ctx, "the recording", err)
		}
		return os.WriteFile(file, video, 0o644)
	}, nil
}
