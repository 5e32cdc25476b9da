package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.lsp.dev/protocol"

	"maestro-tools/cmd/internal/programs"
)

func realServer(t testing.TB) string { return filepath.Join(programs.Build(t), "maestro-ls") }

// launch starts a server as a program.
func (e *editor) launch(program ...string) *os.Process {
	command := exec.Command(program[0], program[1:]...)
	in, out, err := os.Pipe()
	e.check(err)
	defer out.Close()
	command.Stdout, command.Stderr = out, os.Stderr
	input, err := command.StdinPipe()
	e.check(err)
	e.check(command.Start())
	e.connect(in, input, func() int {
		_ = command.Wait() // the exit code says all
		return command.ProcessState.ExitCode()
	})
	return command.Process
}

func TestRealBinary(t *testing.T) {
	e := newEditor(t, nil)
	e.launch(realServer(t), "--stdio")
	e.initialize(capable)

	e.edit("a.yaml", "appId: shop\r\n---\r\n- tapOn: {text: 😀, idd: b}\r\n")
	want := protocol.Range{Start: protocol.Position{Line: 2, Character: 20}, End: protocol.Position{Line: 2, Character: 23}}
	if found := e.awaitEdit("a.yaml"); len(found) != 1 || found[0].Range != want || found[0].Code != protocol.String("unknown-key") {
		t.Errorf("got %+v, want unknown-key at %v", found, want)
	}
	e.edit("a.yaml", "appId: shop\r\n---\r\n- tapOn: {text: 😀, id: b}\r\n")
	if found := e.awaitEdit("a.yaml"); len(found) != 0 {
		t.Errorf("after the edit: %+v", found)
	}

	ask[any](e, "shutdown", nil)
	e.notify("exit", nil)
	if code := e.exitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}
