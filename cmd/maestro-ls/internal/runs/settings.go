package runs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/engine/event"
)

// Settings are the editor's choices for runs.
type Settings struct {
	RunnerPath  string            `json:"runnerPath"`
	Device      string            `json:"device"`
	Profile     string            `json:"profile"`
	Headless    bool              `json:"headless"`
	Env         map[string]string `json:"env"`
	IdleSeconds *float64          `json:"idleSeconds"`
}

func (s Settings) idle() time.Duration {
	if s.IdleSeconds == nil {
		return 10 * time.Minute
	}
	const year = 365 * 24 * 60 * 60
	return time.Duration(min(*s.IdleSeconds, year) * float64(time.Second))
}

// program finds the runner: where the settings say, or else beside the server, then on PATH.
func (s Settings) program() (string, error) {
	if s.RunnerPath != "" {
		path, err := exec.LookPath(s.RunnerPath)
		if err != nil {
			return "", fmt.Errorf("`runnerPath` names no maestro-run that can be started: %s", s.RunnerPath)
		}
		return filepath.Abs(path)
	}
	if server, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(server), "maestro-run")); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath("maestro-run"); err == nil {
		return path, nil
	}
	return "", errors.New("maestro-run is neither beside maestro-ls nor on PATH; install it, or set `runnerPath`")
}

// Devices lists what the runner can run on. It opens none of them.
func (s Settings) Devices(ctx context.Context) ([]event.Device, error) {
	program, err := s.program()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, "devices", "--json")
	// It may start the adb server, which keeps the pipes open.
	command.Stderr, command.WaitDelay = &stderr, time.Second
	output, failure := command.Output()
	var listed []struct {
		event.Device
		Problem string `json:"problem"`
	}
	if err := json.Unmarshal(output, &listed); err != nil {
		return nil, fmt.Errorf("maestro-run lists no devices: %s", cmp.Or(strings.TrimSpace(stderr.String()), cmp.Or(failure, err).Error()))
	}
	var devices []event.Device
	for _, device := range listed {
		if device.Problem == "" {
			devices = append(devices, device.Device)
		}
	}
	return devices, nil
}

// ForEditor rewords the runner's advice that names a flag, which an editor has no place for.
var ForEditor = strings.NewReplacer(
	"with --browser", "as `browser` in maestro-run.toml",
	"pick one with `--device`", "choose one as the editor's device",
	"choose another with --device", "choose another as the editor's device",
	"install it, or give its APK with --app", "install it first",
).Replace
