package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/go-dap"

	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-run/internal/runner"
	"maestro-tools/cmd/maestro-run/internal/session"
	"maestro-tools/engine/event"
	"maestro-tools/engine/event/live"
)

// debugger is one debug session.
type debugger struct {
	ctx    context.Context
	runner *runner.Runner
	client *client

	launch              launchArguments
	flags               *runner.Flags
	configured, started bool
	running             sync.WaitGroup

	pauseWanted atomic.Bool
	mu          sync.Mutex
	breakpoints map[string]map[int]bool // the first lines of steps, by file
	stopStep    context.CancelFunc      // of a step that the editor is running

	// using is held by whoever touches the paused run.
	using  sync.Mutex
	paused atomic.Pointer[pause]
}

// launchArguments are those of the `launch` request.
type launchArguments struct {
	Program                   string
	Cwd                       string
	Env                       map[string]scalar
	Device, Platform, Profile string
	Headless                  bool
	StopOnEntry, NoDebug      bool
	Args                      []string // more flags of `maestro-run test`
}

// scalar is a JSON text, number or truth value, as text.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	if strings.ContainsAny(string(raw[:1]), `"[{n`) {
		return json.Unmarshal(raw, (*string)(s))
	}
	*s = scalar(raw)
	return nil
}

func (d *debugger) configure(raw json.RawMessage) (err error) {
	if d.flags != nil {
		return errors.New("a flow has been launched already; start a new debug session")
	}
	d.launch = launchArguments{}
	a := &d.launch
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, a)); ok {
		return fmt.Errorf("in the launch configuration, `%s` cannot take this %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	if a.Program == "" {
		return errors.New("set `program` to the flow to debug")
	}
	if a.Cwd != "" {
		if err := os.Chdir(a.Cwd); err != nil {
			return fmt.Errorf("`cwd` cannot be used: %w", err)
		}
	}
	args := []string{"--device", a.Device, "--platform", a.Platform, "--profile", a.Profile, fmt.Sprint("--headless=", a.Headless)}
	for name, value := range a.Env {
		args = append(args, "--env", name+"="+string(value))
	}
	// One flow at a time can be stepped through, whatever the extra flags say.
	flags, err := runner.Parse(append(append(args, a.Args...), "--shard-split=0", "--shard-all=0", "--", a.Program))
	if err == nil {
		d.flags = flags
	}
	return err
}

// startIfReady waits for both `launch` and `configurationDone`, which come in either order.
func (d *debugger) startIfReady() {
	if d.flags != nil && d.configured && !d.started {
		d.started = true
		d.running.Go(d.run)
	}
}

func (d *debugger) run() {
	releaseWarmDevices(d.ctx)
	// Without the socket the editor only misses what is on the screen.
	if _, stopListening, err := session.Listen(d); err == nil {
		defer stopListening()
	}
	request := runner.Request{
		Flags: d.flags, Workspace: d.flags.NewWorkspace(), Out: output{d.client, "stdout"}, Err: output{d.client, "stderr"},
		Observer: func(e event.Event) { d.client.event("maestro/runEvent", e) },
	}
	if !d.launch.NoDebug {
		request.Stepper = newStepper(d, request.Workspace)
	}
	exit := d.runner.Test(d.ctx, request)
	if err := d.runner.Release(); err != nil {
		fmt.Fprintf(request.Err, "A device was not released cleanly: %v\n", err)
	}
	d.client.event("exited", dap.ExitedEventBody{ExitCode: exit})
	d.client.event("terminated", nil)
}

// releaseWarmDevices frees what this project's editors keep, since a phone serves one runner.
func releaseWarmDevices(ctx context.Context) {
	here, _ := os.Getwd()
	for _, other := range live.Find(ctx) {
		if s := other.Status; s.State == live.Warm && !s.Debugger && (workspace.Within(s.Dir, here) || workspace.Within(here, s.Dir)) {
			_ = other.Release(ctx) // if it keeps the device, opening that says so
		}
	}
}

var errRunning = errors.New("the flow is not paused")

func (d *debugger) whilePaused(use func(*pause) error) error {
	d.using.Lock()
	defer d.using.Unlock()
	p := d.paused.Load()
	if p == nil {
		return errRunning
	}
	if err := use(p); err != nil {
		return errors.New(p.at.Secrets().Mask(err.Error()))
	}
	return nil
}
