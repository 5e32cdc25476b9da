// Package runs is the language server's side of running flows: it asks a session
// for runs, remembers failures while their files are edited, and relates the live
// screen to a flow's text. It knows no LSP types.
package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// Result is how a run ended.
type Result struct {
	// Status is Skipped if the run was stopped.
	Status event.Status
	// Report is the path of the HTML report, if there is one.
	Report string
}

// Runner adds to a hub what an editor needs: a folder for reports, and the last
// screen for completion. It is safe for concurrent use.
type Runner struct {
	*session.Hub

	mu sync.Mutex
	// scratch holds reports and failure screenshots, which would litter the project.
	scratch string
	screen  cachedScreen
}

// NewRunner starts nothing.
func NewRunner(owner session.Owner) *Runner {
	r, changed := &Runner{}, owner.Changed
	owner.Changed = func(status session.Status, death error) {
		r.forgetScreen()
		if status.State == session.Warm || status.State == session.Paused {
			r.refreshScreen()
		}
		changed(status, death)
	}
	r.Hub = session.NewHub(owner)
	return r
}

// Run starts the runner in dir, after the runs before it. The error is for a run
// that could not start or that broke off; a flow that fails is a Result.
func (r *Runner) Run(ctx context.Context, settings Settings, dir string, request session.Request, observe event.Observer) (Result, error) {
	program, err := settings.program()
	if err != nil {
		return Result{}, err
	}
	request.DebugOutput, err = r.newFolder()
	if err != nil {
		return Result{}, err
	}
	request.Env, request.Profile = settings.Env, settings.Profile
	request.Devices = session.Devices{IDs: settings.Device, Headless: settings.Headless}
	request.KeepScreens = true
	if !request.Step {
		request.Report = session.Report{Format: "html", Output: filepath.Join(request.DebugOutput, "report.html")}
	}

	explained, fault := false, ""
	ended, err := r.Hub.Run(ctx, session.Launch{Program: program, Dir: dir, Idle: settings.idle()}, request, func(e event.Event) {
		explained = explained || e.Kind != event.RunEnd && e.Status == event.Failed
		if e.Kind == event.Log && e.Level == event.Error {
			fault = cmp.Or(fault, e.Message)
		}
		observe(e)
	})
	result := Result{Status: event.Failed}
	if _, missing := os.Stat(request.Report.Output); missing == nil {
		result.Report = request.Report.Output
	}
	switch {
	case ctx.Err() != nil || ended.Exit == session.ExitInterrupted:
		result.Status, err = event.Skipped, nil
	case err != nil:
	case ended.Exit == 0:
		result.Status = event.Passed
	case !explained:
		err = errors.New(ForEditor(cmp.Or(fault, strings.TrimSpace(ended.Output), fmt.Sprintf("maestro-run ended with status %d", ended.Exit))))
	}
	return result, err
}

func (r *Runner) newFolder() (_ string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, missing := os.Stat(r.scratch); missing != nil {
		r.scratch, err = os.MkdirTemp("", "maestro-ls-")
		if err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(r.scratch, "run-")
}

// Close releases the device for good and deletes what the runs wrote.
func (r *Runner) Close() {
	r.Hub.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = os.RemoveAll(r.scratch) // what is left is in the system's temporary folder
}
