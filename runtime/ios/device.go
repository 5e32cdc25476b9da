package ios

import (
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

// Close does not fail for a device that is lost, whose settings are left to the next run.
func (d *iphone) Close() error {
	if err := d.undo.Run(); !isLost(err) {
		return err
	}
	return nil
}

func isLost(err error) bool {
	_, lost := errors.AsType[*device.LostError](err)
	return lost
}
