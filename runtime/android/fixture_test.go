package android_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
)

// lab is an adb server and a helper cache.
type lab struct{ *androidsim.Server }

func newLab(t *testing.T) lab {
	androidsim.CacheHelper(t, android.Helper)
	return lab{androidsim.StartServer(t)}
}

// rig is an open device and the simulated phone behind it.
type rig struct {
	device.Device
	t     *testing.T
	phone *androidsim.Phone
}

type opener func(*testing.T, androidsim.Options) rig

func (l lab) open(t *testing.T, options androidsim.Options) rig {
	t.Helper()
	phone := l.Attach(t, options)
	return rig{open(t, android.Options{}, phone.Serial), t, phone}
}

func open(t *testing.T, options android.Options, id string) device.Device {
	t.Helper()
	d, err := android.New(options).Open(t.Context(), id)
	must(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

// eventually waits for what a device does in its own time. Only a failure takes long.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for ", what)
		}
	}
}

func (r rig) throughAppium() bool { return r.Info().Helper == "appium" }

// launched starts the app.
func (r rig) launched() rig {
	r.t.Helper()
	must(r.t, r.Launch(r.t.Context(), app.ID, nil))
	return r
}

func (r rig) node(id string) *device.Node {
	r.t.Helper()
	screen, err := r.Capture(r.t.Context(), device.Want{})
	must(r.t, err)
	for node := range screen.Root.All() {
		if slices.ContainsFunc(node.IDs, func(full string) bool { return strings.HasSuffix(full, ":id/"+id) }) {
			return node
		}
	}
	r.t.Fatalf("no %s on the screen", id)
	return nil
}

func (r rig) aim(id string) device.Tap {
	r.t.Helper()
	box := r.node(id).Shown
	return device.Tap{At: box.Min.Add(box.Size().Div(2))}
}

func (r rig) tap(id string) {
	r.t.Helper()
	must(r.t, r.Tap(r.t.Context(), r.aim(id)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError checks an error's kind ("refused", "no effect", "warning", "crash", "lost" or "fault") and a part of its text.
func wantError(t *testing.T, err error, kind, text string) {
	t.Helper()
	got := "fault"
	switch {
	case errors.As(err, new(*device.LostError)):
		got = "lost"
	case errors.As(err, new(*device.RefusedError)):
		got = "refused"
	case errors.As(err, new(*device.NoEffectError)):
		got = "no effect"
	case errors.As(err, new(*device.WarningError)):
		got = "warning"
	case errors.As(err, new(*device.CrashError)):
		got = "crash"
	}
	if err == nil || got != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got %s: %v\nwant %s: ...%s...", got, err, kind, text)
	}
}

func tempFile(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, content, 0o644))
	return path
}
