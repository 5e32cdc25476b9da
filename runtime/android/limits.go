package android

import (
	"context"
	"time"

	"maestro-tools/runtime/device"
)

const (
	commandTimeout  = time.Minute
	transferTimeout = 10 * time.Minute
	// probeTimeout is how long a device may take to show that it is still there.
	probeTimeout = 5 * time.Second
	pollInterval = 50 * time.Millisecond
)

// waits are the times that tests shorten, as they would otherwise sit through them.
type waits struct {
	// effect is how long the screen may take to show a paste, a turn or a browser's next page.
	effect time.Duration
	// window is how long a capture waits for an app's window, or for the rest of its crash report.
	window time.Duration
	// start is how long `am start -W` may take to see the first frame. Android itself gives up after 10 s.
	start time.Duration
	// page is how long a WebView's page may take to be read. One that shows an alert never answers.
	page time.Duration
	// helperInstall is the limit for the helper's 18 MB.
	helperInstall time.Duration
	// repeat is the time between two location fixes, and between two looks for a network.
	repeat time.Duration
}

var limits = waits{
	effect: 2 * time.Second, window: 2 * time.Second, start: 15 * time.Second,
	page: 10 * time.Second, helperInstall: 2 * time.Minute, repeat: 2 * time.Second,
}

// poll calls try until it reports done or fails, and returns false once limit has passed.
func poll(ctx context.Context, limit time.Duration, try func() (done bool, err error)) (bool, error) {
	for deadline := time.Now().Add(limit); ; {
		if done, err := try(); done || err != nil || time.Now().After(deadline) {
			return done, err
		}
		if err := device.Sleep(ctx, pollInterval); err != nil {
			return false, err
		}
	}
}
