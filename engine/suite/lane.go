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
	Platform device.Platform
	// Notice, if set, tells the user that Open is about to take long.
	Notice string
	Open   func(context.Context) (device.Device, error)
	// Spare has a browser open its next empty profile while this one is in use, so that no run waits for that.
	Spare bool

	device  device.Device
	spare   chan device.Device // gives nil if it did not open
	used    device.Device      // the profile before, until prepareSpare closes it
	startup time.Duration      // until a flow has reported it
	blank   bool               // no flow has run on the device
}

// IsWeb is true of a browser.
func (l *Lane) IsWeb() bool { return l.Platform == device.Web }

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
	opened := l.takeSpare()
	if opened == nil || isLost(ctx, opened) {
		var err error
		opened, err = l.Open(ctx)
		if err != nil {
			return err
		}
	}
	l.device, l.startup, l.blank = opened, time.Since(began), true
	return nil
}

// prepareSpare is for when a flow's steps have begun: a browser that is opening or
// closing a profile is slow to answer anything else.
func (l *Lane) prepareSpare(ctx context.Context) {
	if !l.Spare || l.spare != nil {
		return
	}
	spare, used := make(chan device.Device, 1), l.used
	l.spare, l.used = spare, nil
	go func() {
		defer close(spare)
		if used != nil {
			_ = used.Close() // its run is over
		}
		// If it fails, the run that needs it tries again and says why.
		if opened, err := l.Open(context.WithoutCancel(ctx)); err == nil {
			spare <- opened
		}
	}()
}

func (l *Lane) takeSpare() device.Device {
	spare := l.spare
	if spare == nil {
		return nil
	}
	l.spare = nil
	return <-spare
}

// Revive closes a device that went away between runs, so that the next opens it again.
// If fresh, it also closes a browser that was used, so that the next has an empty profile.
func (l *Lane) Revive(ctx context.Context, fresh bool) {
	switch {
	case l.device == nil:
	case l.IsWeb() && fresh && !l.blank && l.spare != nil:
		l.used, l.device = l.device, nil
	case l.IsWeb() && fresh && !l.blank:
		_ = l.device.Close() // the run that used it is over
		l.device = nil
	case isLost(ctx, l.device):
		_ = l.Close() // it is gone already
	}
}

func isLost(ctx context.Context, dev device.Device) bool {
	_, err := dev.Viewport(ctx)
	return errors.As(err, new(*device.LostError))
}

// Close releases the device, if the lane has one.
func (l *Lane) Close() error {
	for _, idle := range []device.Device{l.takeSpare(), l.used} {
		if idle != nil {
			_ = idle.Close() // no run depends on it
		}
	}
	l.used = nil
	open := l.device
	l.device = nil
	if open == nil {
		return nil
	}
	return open.Close()
}
