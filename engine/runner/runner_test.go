package runner

import (
	"context"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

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
