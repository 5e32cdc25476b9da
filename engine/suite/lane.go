package suite

import (
	"context"
	"errors"
	"time"

	"maestro-tools/runtime/device"
)

// Lane is a place where one flow runs at a time: a phone, or an isolated
// browser. It opens its device when first needed, and keeps it between runs.
type Lane struct {
	Web  bool
	Open func(context.Context) (device.Device, error)

	device  device.Device
	startup time.Duration // until a flow has reported it
	blank   bool          // no flow has run on the device
}

// Device is nil unless the lane is open.
func (l *Lane) Device() device.Device { return l.device }

func (l *Lane) ready(ctx context.Context) (err error) {
	if l.device == nil {
		began := time.Now()
		if l.device, err = l.Open(ctx); err != nil {
			l.device = nil
		}
		l.startup, l.blank = time.Since(began), true
	}
	return err
}

// Revive closes a device that went away between runs, so that the next opens it again.
func (l *Lane) Revive(ctx context.Context) {
	if l.device == nil {
		return
	}
	if _, err := l.device.Viewport(ctx); errors.As(err, new(*device.LostError)) {
		_ = l.Close() // it is gone already
	}
}

// Close releases the device, if the lane has one.
func (l *Lane) Close() error {
	open := l.device
	if l.device = nil; open == nil {
		return nil
	}
	return open.Close()
}
