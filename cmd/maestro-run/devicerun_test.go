package main_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/helper"
)

// deviceRun is one `maestro-run test` in a folder of its own.
type deviceRun struct {
	*exec.Cmd
	t       *testing.T
	console bytes.Buffer
}

func newDeviceRun(t *testing.T, arguments ...string) *deviceRun {
	r := &deviceRun{t: t}
	r.Cmd = maestroRun(t, append([]string{"test", "--events", "events.jsonl", "--test-output-dir", "out"}, arguments...)...)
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

// writePhoneFlows writes copies of one flow for the simulated app. Its first step is on line 3.
func writePhoneFlows(t *testing.T, dir string, copies int, steps []string) {
	flow := "appId: " + app.ID + "\n---\n- " + strings.Join(steps, "\n- ") + "\n"
	for i := range copies {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("flow%02d.yaml", i)), []byte(flow), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// overlapping runs a case beside the others whatever -parallel says, as they mostly wait.
func overlapping(t *testing.T, cases *sync.WaitGroup, name string, test func(*testing.T)) {
	cases.Go(func() { t.Run(name, test) })
}
