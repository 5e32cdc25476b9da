package ios

import (
	"context"
	"errors"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/undo"
)

// retryInterval lies between two tries of whatever the driver has to wait for.
const retryInterval = 50 * time.Millisecond

// iphone is an open simulator or phone.
type iphone struct {
	info    device.Info
	agent   *agent
	host    host
	exposed bool // the user accepts an agent that the network can reach
	undo    undo.List

	running     string                  // the app that we launched and have not ended
	behind      bool                    // it was last seen in the background
	permissions map[string]permissions  // what each app was last given
	answers     permissions             // how to answer the system's alerts
	owners      map[*device.Node]string // the process of each overlay's node in the last capture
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
func (d *iphone) restore(what string, restore func(context.Context) error) {
	d.undo.Add(what, func(ctx context.Context) error {
		if err := restore(ctx); !isLost(err) {
			return err
		}
		return nil
	})
}

func (d *iphone) Close() error { return d.undo.Run() }

func isLost(err error) bool {
	_, lost := errors.AsType[*device.LostError](err)
	return lost
}
