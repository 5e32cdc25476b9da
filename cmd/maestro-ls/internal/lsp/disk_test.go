package lsp

import (
	"os"
	"os/exec"
	"testing"

	"go.lsp.dev/protocol"
)

func TestADeletedFileCountsOnlyWithUnsavedChanges(t *testing.T) {
	e := start(t, map[string]string{"a.yaml": calling("sub/b.yaml"), "sub/b.yaml": "\uFEFF" + sound})
	remove := func() {
		e.settle()
		e.check(os.RemoveAll(e.path("sub")))
		e.changedOnDisk("sub")
	}
	e.edit("sub/b.yaml", sound)
	remove()
	e.expect("a.yaml:3 missing-file")

	e.write("sub/b.yaml", sound)
	e.changedOnDisk("sub")
	e.expect()
	remove()
	e.expect("a.yaml:3 missing-file")

	e.edit("sub/b.yaml", broken)
	e.changedOnDisk("sub/b.yaml")
	e.expect("a.yaml:3 broken-include", "sub/b.yaml:3 unknown-command")
}

// VS Code edits a file before it moves it, and keeps the text at the old path open for minutes.
func TestAMoveAndItsUndoLeaveNothingAtTheOldPaths(t *testing.T) {
	e := start(t, map[string]string{"a.yaml": calling("b.yaml"), "b.yaml": sound, "sub/keep.txt": ""})
	move := func(from, to, text string) {
		e.edit(from, text)
		e.settle()
		e.check(os.Remove(e.path(from)))
		e.write(to, text)
		e.notify("workspace/didRenameFiles", object{"files": []object{{"oldUri": e.uri(from), "newUri": e.uri(to)}}})
		e.edit(to, text)
		e.changedOnDisk(from, to)
		e.expect()
	}
	move("a.yaml", "sub/a.yaml", calling("../b.yaml"))
	move("sub/a.yaml", "a.yaml", calling("b.yaml"))
}

func TestSettingsAboveTheEditorsFolderAreNoticed(t *testing.T) {
	e := start(t, map[string]string{"a.yaml": expression})
	e.expect("a.yaml:3 expression-in-lookup-mode")
	e.write("../maestro-run.toml", "expressions = 'javascript'\n")
	e.await(func() bool { return len(e.codes()) == 0 })
	e.check(os.Remove(e.path("../maestro-run.toml")))
	e.await(func() bool { return len(e.codes()) == 1 })
}

func TestAClientWithoutLiteralsGetsCommands(t *testing.T) {
	e := newEditor(t, map[string]string{"a.yaml": header + "- tapon: A\n"}).serve(methods)
	e.initialize(`{"workspace": {"applyEdit": true}}`)
	first := ask[[]protocol.Command](e, "textDocument/codeAction", e.at("a.yaml", len(header), len(header)))[0]
	ask[any](e, "workspace/executeCommand", object{"command": first.Command, "arguments": first.Arguments})
	var sent protocol.ApplyWorkspaceEditParams
	e.check(protocol.Unmarshal([]byte(e.messages("workspace/applyEdit")[0]), &sent))
	if got := e.apply(&sent.Edit)["a.yaml"]; got != header+"- tapOn: A\n" {
		t.Errorf("%q gives %q", first.Title, got)
	}
}

func TestTheServerEndsWithItsEditor(t *testing.T) {
	// A second server stands in for the editor: it lives until its input closes.
	parent := exec.Command(realServer(t))
	e := newEditor(t, nil).serve(methods)
	input, err := parent.StdinPipe()
	e.check(err)
	e.check(parent.Start())
	ask[any](e, "initialize", object{"processId": parent.Process.Pid, "capabilities": object{}})
	input.Close()
	_ = parent.Wait()
	if code := e.exitCode(); code != 1 {
		t.Errorf("exit code %d", code)
	}
}
