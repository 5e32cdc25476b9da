package helper

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrHeld says that another run is using a device.
var ErrHeld = errors.New("held by another run")

// Lock claims a device until release is called or the process ends.
func Lock(deviceID string) (release func(), err error) {
	lock, err := lockFile("device-" + deviceID)
	if err != nil {
		return nil, err
	}
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock device %s: %w", deviceID, err)
	}
	if !locked {
		return nil, fmt.Errorf("device %s is %w; wait for that to end, or choose another with --device", deviceID, ErrHeld)
	}
	return func() { lock.Unlock() }, nil
}

// Journal names the file that lists what a run has changed on a device.
func Journal(deviceID string) (string, error) {
	lock, err := lockFile("device-" + deviceID)
	if err != nil {
		return "", err
	}
	return lock.Path() + ".changes", nil
}

// Exclusively runs work while no other run does work of that name, such as a build.
func Exclusively(ctx context.Context, name string, work func() error) error {
	lock, err := lockFile("work-" + name)
	if err != nil {
		return err
	}
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Unlock()
	return work()
}

func lockFile(name string) (*flock.Flock, error) {
	cache, err := CacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "locks")
	return flock.New(filepath.Join(dir, url.QueryEscape(name)+".lock")), os.MkdirAll(dir, 0o755)
}
