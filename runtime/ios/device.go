package ios

import (
	"context"
	"errors"
	"slices"
	"time"

	"maestro-tools/runtime/device"
)

// closeTimeout bounds each thing that Close puts back or stops.
const closeTimeout = 10 * time.Second

// iphone is an open simulator or phone.
type iphone struct {
	info  device.Info
	agent *agent
	host  host

	running     string                 // the app that we launched and have not ended
	behind      bool                   // it was last seen in the background
	permissions map[string]permissions // what each app was last given
	answers     permissions            // how to answer the system's alerts
	located     bool
	rotated     bool
	undo        []func(context.Context) error
}

var (
	_ device.Device       = (*iphone)(nil)
	_ device.TargetTapper = (*iphone)(nil)
)

func newIPhone(info device.Info) *iphone {
	return &iphone{info: info, permissions: map[string]permissions{}}
}

func (d *iphone) Info() device.Info { return d.info }

// restore makes Close put something back, unless the device is lost by then.
func (d *iphone) restore(undo func(context.Context) error) {
	d.undo = append(d.undo, func(ctx context.Context) error {
		if err := undo(ctx); !isLost(err) {
			return err
		}
		return nil
	})
}

func (d *iphone) onClose(release func()) {
	d.restore(func(context.Context) error { release(); return nil })
}

func (d *iphone) Close() error {
	var errs []error
	for _, undo := range slices.Backward(d.undo) {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		errs = append(errs, undo(ctx))
		cancel()
	}
	d.undo = nil
	return errors.Join(errs...)
}

func isLost(err error) bool {
	_, lost := errors.AsType[*device.LostError](err)
	return lost
}
