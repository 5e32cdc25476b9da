package debugger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/go-dap"

	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/event"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// debugger is one debug session.
type debugger struct {
	ctx     context.Context
	runner  *runner.Runner
	client  *client
	dialect dialect

	launch launchArguments
	// request and server are set by `launch`.
	request             session.Request
	server              *session.Server
	configured, started bool
	running             sync.WaitGroup

	pauseWanted atomic.Bool
	mu          sync.Mutex
	breakpoints map[string]*breakpoints // by the file's real path

	// using is held by whoever touches the paused run.
	using  sync.Mutex
	paused atomic.Pointer[pause]
}

// launchArguments are those of the `launch` request.
type launchArguments struct {
	RunID                     string // the editor's name for the run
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
	if d.server != nil {
		return errors.New("a flow has been launched already; start a new debug session")
	}
	d.launch = launchArguments{}
	a := &d.launch
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, a)); ok {
		return fmt.Errorf("in the launch configuration, `%s` cannot take this %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	a.Program, a.Cwd = pathOf(a.Program), pathOf(a.Cwd)
	if a.Program == "" {
		return errors.New("set `program` to the flow to debug")
	}
	if a.Cwd != "" {
		if err := os.Chdir(a.Cwd); err != nil {
			return fmt.Errorf("`cwd` cannot be used: %w", err)
		}
	}
	given, err := flags.Parse(a.Args, a.Program)
	if err != nil {
		return err
	}
	d.request = a.fill(given.Request)
	if err := runner.Validate(d.request); err != nil {
		return err
	}
	d.server = session.NewServer(d, session.Status{State: session.Debugging, Debugger: true, RunID: a.RunID})
	if err := d.server.Listen(); err != nil {
		fmt.Fprintf(output{d.client, "stderr"}, "The editor may miss this run's steps, and the run its unsaved text: %v\n", err)
	}
	return nil
}

// fill sets what `args` left open. One flow at a time can be stepped through, whatever they say.
func (a *launchArguments) fill(r session.Request) session.Request {
	r.Split, r.All, r.Profile = 0, 0, cmp.Or(r.Profile, a.Profile)
	r.Devices.IDs, r.Devices.Platform = cmp.Or(r.Devices.IDs, a.Device), cmp.Or(r.Devices.Platform, strings.ToLower(a.Platform))
	r.Devices.Headless = r.Devices.Headless || a.Headless
	for name, value := range a.Env {
		if _, given := r.Env[name]; !given {
			r.Env[name] = string(value)
		}
	}
	return r
}

// startIfReady waits for both `launch` and `configurationDone`, which come in either order.
func (d *debugger) startIfReady() {
	if d.server != nil && d.configured && !d.started {
		d.started = true
		d.running.Go(d.run)
	}
}

func (d *debugger) run() {
	d.releaseWarmDevices()
	d.request.Buffers = d.server.Buffers(d.ctx)
	d.placeEarlyBreakpoints()
	for i, target := range d.request.Targets {
		d.request.Targets[i].Path = editorsName(target.Path, d.request.Buffers)
	}
	caller := runner.Caller{
		Workspace: runner.Workspace(d.request), Out: output{d.client, "stdout"}, Err: output{d.client, "stderr"},
		Observer: func(e event.Event) {
			d.server.Broadcast(e)
			d.client.event("maestro/runEvent", e)
		},
	}
	if !d.launch.NoDebug {
		caller.Stepper = newStepper(d, caller.Workspace)
	}
	exit := d.runner.Test(d.ctx, d.request, caller)
	if err := d.runner.Release(); err != nil {
		fmt.Fprintf(caller.Err, "A device was not released cleanly: %v\n", d.masked(err))
	}
	d.hangUp()
	d.client.event("exited", dap.ExitedEventBody{ExitCode: exit})
	d.client.event("terminated", nil)
}

// editorsName spells a path as the editor does, which may reach the project by another
// link. Under any other name its unsaved text would be missed, and the disk's run instead.
func editorsName(path string, buffers map[string]string) string {
	absolute, _ := filepath.Abs(path)
	if _, isOpen := buffers[absolute]; isOpen {
		return path
	}
	own, name, nearest := workspace.RealPath(filepath.Dir(absolute)), path, ""
	for _, open := range slices.Sorted(maps.Keys(buffers)) {
		for folder := filepath.Dir(open); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			shared := workspace.RealPath(folder)
			if len(shared) > len(nearest) && workspace.Within(shared, own) {
				below, _ := filepath.Rel(shared, own)
				name, nearest = filepath.Join(folder, below, filepath.Base(path)), shared
			}
		}
	}
	return name
}

func (d *debugger) hangUp() {
	if d.server != nil {
		d.server.Close()
	}
}

// releaseWarmDevices frees what this project's editors keep, since the debugger takes their place.
func (d *debugger) releaseWarmDevices() {
	for _, other := range session.Find(d.ctx, d.server.Status().Dir) {
		if status := other.Status(); status.State == session.Warm && !status.Agent {
			_ = other.Release(d.ctx) // if it keeps the device, opening that says so
		}
		other.Close()
	}
}

func (d *debugger) whilePaused(use func(*pause) error) error {
	d.using.Lock()
	defer d.using.Unlock()
	p := d.paused.Load()
	if p == nil {
		return session.ErrNotPaused
	}
	return use(p)
}
