package main_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"maestro-tools/cmd/internal/programs"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/contract"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/web"
)

// deviceRun is one `maestro-run test` in a folder of its own.
type deviceRun struct {
	*exec.Cmd
	t       *testing.T
	console bytes.Buffer
}

func newDeviceRun(t *testing.T, arguments ...string) *deviceRun {
	program := filepath.Join(programs.Build(t), "maestro-run")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only a hang takes this long
	t.Cleanup(cancel)
	r := &deviceRun{t: t}
	r.Cmd = exec.CommandContext(ctx, program, append([]string{"test", "--events", "events.jsonl", "--test-output-dir", "out"}, arguments...)...)
	r.Dir, r.Stdout, r.Stderr = t.TempDir(), &r.console, &r.console
	if os.Getenv(helper.CacheVariable) == "" {
		r.Env = append(r.Environ(), helper.CacheVariable+"="+t.TempDir())
	}
	return r
}

// wantStatus runs the program to its end.
func (r *deviceRun) wantStatus(status int) *deviceRun {
	r.t.Helper()
	if err := r.Run(); r.ProcessState.ExitCode() != status {
		r.t.Fatalf("want the status %d, got %v:\n%s", status, err, &r.console)
	}
	return r
}

// events returns those of one kind that have been written so far.
func (r *deviceRun) events(kind event.Kind) (events []event.Event) {
	log, _ := os.ReadFile(filepath.Join(r.Dir, "events.jsonl"))
	for line := range bytes.Lines(log) {
		var e event.Event
		if json.Unmarshal(line, &e) == nil && e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

// passPortableFlows runs the flows that every platform must pass.
func passPortableFlows(t *testing.T, app, link string, arguments ...string) *deviceRun {
	t.Helper()
	folder, _ := filepath.Abs(filepath.Join("testdata", "portable"))
	flows, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	r := newDeviceRun(t, append(arguments, "-e", "APP="+app, "-e", "LINK="+link, folder)...).wantStatus(0)
	ends := r.events(event.FlowEnd)
	if len(ends) == 0 || len(ends) != len(flows) || slices.ContainsFunc(ends, func(e event.Event) bool { return e.Status != event.Passed }) {
		t.Errorf("want %d passed flows:\n%s", len(flows), &r.console)
	}
	return r
}

func TestPortableFlowsOnChromium(t *testing.T) {
	if infos, _ := web.New(web.Options{}).List(t.Context()); len(infos) == 0 || infos[0].Problem != "" {
		t.Skip("there is no browser")
	}
	t.Parallel()
	twin := httptest.NewServer(http.HandlerFunc(contract.Twin))
	defer twin.Close()
	passPortableFlows(t, twin.URL+"/", twin.URL+"/#", "--platform", "web", "--headless")
}
