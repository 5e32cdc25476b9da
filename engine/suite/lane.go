package suite

import (
	"context"
	"errors"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// Lane is a place where one flow runs at a time: a phone, or an isolated
// browser. It opens its device when first needed, and keeps it between runs.
type Lane struct {
	Web bool
	// Notice, if set, tells the user that Open is about to take long.
	Notice string
	Open   func(context.Context) (device.Device, error)

	device  device.Device
	startup time.Duration // until a flow has reported it
	blank   bool          // no flow has run on the device
}

// Device is nil unless the lane is open.
func (l *Lane) Device() device.Device { return l.device }

func (l *Lane) ready(ctx context.Context, observe event.Observer) error {
	if l.device != nil {
		return nil
	}
	if l.Notice != "" {
		observe(event.Event{Kind: event.Log, Level: event.Info, Message: l.Notice})
	}
	began := time.Now()
	opened, err := l.Open(ctx)
	if err == nil {
		l.device, l.startup, l.blank = opened, time.Since(began), true
	}
	return err
}

// Revive closes a device that went away between runs, so that the next opens it again.
// If fresh, it also closes a browser that was used, so that the next has an empty profile.
func (l *Lane) Revive(ctx context.Context, fresh bool) {
	if l.device == nil {
		return
	}
	if l.Web && fresh && !l.blank {
		_ = l.Close() // the run that used it is over
		return
	}
	if _, err := l.device.Viewport(ctx); errors.As(err, new(*device.LostError)) {
		_ = l.Close() // it is gone already
	}
}

// Close releases the device, if the lane has one.
func (l *Lane) Close() error {
	open := l.device
	l.device = nil
	if open == nil {
		return nil
	}
	return open.Close()
}
