package main_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"maestro-tools/cmd/internal/programs"
	"maestro-tools/engine/event"
)

// maestroRun is the real program. It is ended after the test's own clean-up, if it still runs.
func maestroRun(t *testing.T, arguments ...string) *exec.Cmd {
	program := filepath.Join(programs.Build(t), "maestro-run")
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute) // only a hang takes this long
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, program, arguments...)
}

// project is a folder in which the real program runs, with a cache and a temporary folder of its own.
type project struct {
	t                     *testing.T
	dir, cache, temporary string
}

func newProject(t *testing.T, archive string) *project {
	// Sockets go in the last two, and their paths must be short.
	short, err := os.MkdirTemp("", "m")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(short) })
	p := &project{t, filepath.Join(t.TempDir(), "my café"), filepath.Join(short, "c"), filepath.Join(short, "t")}
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil || os.CopyFS(p.dir, files) != nil || os.Mkdir(p.temporary, 0o700) != nil {
		t.Fatal("the project cannot be written", err)
	}
	return p
}

func (p *project) command(arguments ...string) *exec.Cmd {
	command := maestroRun(p.t, arguments...)
	command.Dir = p.dir
	command.Env = append(os.Environ(), "MAESTRO_RUN_CACHE="+p.cache, "TMPDIR="+p.temporary, "XDG_STATE_HOME="+p.cache)
	return command
}

// run returns all that the program printed.
func (p *project) run(status int, commandLine string) string {
	p.t.Helper()
	command := p.command(strings.Fields(commandLine)...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		p.t.Fatalf("%s: want the status %d, got %v:\n%s", commandLine, status, err, output)
	}
	return string(output)
}

// following is a run whose events are read as they come.
type following struct {
	*exec.Cmd
	t      *testing.T
	events *json.Decoder
	stdin  io.Closer
	said   strings.Builder
}

func (p *project) follow(commandLine string) *following {
	f := &following{Cmd: p.command(strings.Fields(commandLine + " --events -")...), t: p.t}
	f.Stderr = &f.said
	f.stdin, _ = f.StdinPipe()
	out, _ := f.StdoutPipe()
	f.events = json.NewDecoder(bufio.NewReader(out))
	if err := f.Start(); err != nil {
		p.t.Fatal(err)
	}
	return f
}

// until returns the events up to the next of a kind, with that one.
func (f *following) until(kind event.Kind) (events []event.Event) {
	f.t.Helper()
	for len(events) == 0 || events[len(events)-1].Kind != kind {
		var e event.Event
		if err := f.events.Decode(&e); err != nil {
			_ = f.Wait()
			f.t.Fatalf("no %s came: %v\n%s", kind, err, &f.said)
		}
		events = append(events, e)
	}
	return events
}

func (f *following) exits(status int) {
	f.t.Helper()
	for f.events.Decode(new(event.Event)) == nil {
	}
	if err := f.Wait(); f.ProcessState.ExitCode() != status {
		f.t.Errorf("want the status %d, got %v:\n%s", status, err, &f.said)
	}
}

func (p *project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

func (p *project) edit(name, old, new string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(strings.Replace(p.read(name), old, new, 1)), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
