package host

import (
	"context"
	"errors"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/session"
	"maestro-tools/engine/trace"
	"maestro-tools/runtime/device"
)

// Recall answers a question about a screen that a run has saved, as if a device showed it.
func Recall(ctx context.Context, question session.Recall) (session.Screen, error) {
	screen, err := trace.ReadScreen(question.File, question.StepID, question.After)
	if err != nil {
		return session.Screen{}, err
	}
	question.Screenshot = false
	// The screen was masked when it was saved.
	return Inspector{Device: stillDevice{screen: screen}, Secrets: secret.NewSet()}.Screen(ctx, question.ScreenRequest)
}

// stillDevice can only be captured.
type stillDevice struct {
	device.Device
	screen *device.Screen
}

func (d stillDevice) Capture(_ context.Context, want device.Want) (*device.Screen, error) {
	if len(want.CSS) > 0 {
		return nil, errors.New("`css` takes a live page")
	}
	return d.screen, nil
}
