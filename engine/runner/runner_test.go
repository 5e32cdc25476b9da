package runner

import (
	"context"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"maestro-tools/engine"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// onePhone is a provider with one device.
type onePhone struct {
	device.Provider
	dev device.Device
}

func (p onePhone) List(context.Context) ([]device.Info, error) {
	return []device.Info{p.dev.Info()}, nil
}

func (p onePhone) Open(context.Context, string) (device.Device, error) { return p.dev, nil }

func onFakeDevice(t testing.TB, dev device.Device) *Runner {
	t.Setenv("MAESTRO_RUN_CACHE", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return New("", func(session.Devices, map[string]any) map[device.Platform]device.Provider {
		return map[device.Platform]device.Provider{device.Android: onePhone{dev: dev}}
	})
}

func requestFor(paths ...string) (request session.Request) {
	request.Devices.Platform = "android"
	for _, path := range paths {
		request.Targets = append(request.Targets, session.Target{Path: path})
	}
	return request
}

func inFolder(t *testing.T, archive string) {
	files, err := txtar.FS(txtar.Parse([]byte(strings.ReplaceAll(archive, "FLOW", "appId: a\n---\n- back"))))
	folder := t.TempDir()
	if err != nil || os.CopyFS(folder, files) != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
}

// play returns all that a run prints, having checked its exit status.
func play(t *testing.T, r *Runner, request session.Request, exit int) string {
	t.Helper()
	var out strings.Builder
	if status := r.Test(t.Context(), request, Caller{Out: &out, Err: &out}); status != exit {
		t.Fatalf("the status is %d, not %d:\n%s", status, exit, &out)
	}
	return out.String()
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// holds checks how often a text holds each part.
func holds(t *testing.T, text string, times int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := strings.Count(text, part); got != times {
			t.Errorf("%q comes %d times, not %d, in:\n%s", part, got, times, text)
		}
	}
}

// stepper calls a function before each step.
type stepper func()

func (s stepper) Before(*engine.Pause) *engine.Jump { s(); return nil }

func (s stepper) After(*engine.Pause) *engine.Jump { return nil }
