//go:build unix

package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"maestro-tools/engine/event"
)

// debugger is a `maestro-run dap` of which the server is told nothing.
type debugger struct {
	*runner
	in  io.Writer
	out *bufio.Reader
}

func (r *runner) debug(launch object) debugger {
	command := exec.Command(filepath.Join(filepath.Dir(realServer(r.t)), "maestro-run"), "dap")
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	r.check(command.Start())
	r.t.Cleanup(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out)
		r.check(command.Wait())
	})
	d := debugger{r, in, bufio.NewReader(out)}
	d.send("launch", launch)
	d.send("configurationDone", nil)
	return d
}

func (d debugger) send(command string, arguments object) {
	text, _ := json.Marshal(object{"seq": 1, "type": "request", "command": command, "arguments": arguments})
	d.check(dap.WriteBaseMessage(d.in, text))
}

// until returns the first message that holds a text.
func (d debugger) until(text string) string {
	for {
		message, err := dap.ReadBaseMessage(d.out)
		d.check(err)
		if strings.Contains(string(message), text) {
			return string(message)
		}
		if strings.Contains(string(message), `"terminated"`) {
			d.t.Fatalf("the debugger ended with no %s", text)
		}
	}
}

func TestADebuggerRunsTheEditorsTextAndShowsItsFailure(t *testing.T) {
	t.Parallel()
	const saved = webHeader + "- launchApp\n"
	r := startRunner(t, map[string]string{"a.yaml": saved}, object{})
	r.run(r.offer("a.yaml", 1, "Run flow"), event.Passed)
	warm := r.family()

	// The debugger names the project by a link, and the step is never saved.
	link := filepath.Join(t.TempDir(), "link")
	r.check(os.Symlink(r.root, link))
	r.edit("a.yaml", saved+"- extendedWaitUntil: {visible: Cuont 0, timeout: 100}\n")
	r.offered("a.yaml", 1) // the server has the edit once it has answered
	d := r.debug(object{"program": filepath.Join(link, "a.yaml"), "cwd": link, "headless": true, "runId": "debug-1", "args": []string{"--test-output-dir", t.TempDir()}})
	if end := d.until(`"event":"stepEnd"`); strings.Contains(end, "failed") {
		t.Fatal(end)
	}
	if next := d.until(`"event":"stepEnd"`); !strings.Contains(next, "Cuont") {
		t.Fatal(next)
	}
	r.awaitGone(warm)
	r.heardOf("maestro/event", `"debug-1"`)
	r.heardOf("maestro/device", `"paused"`)
	r.awaitCodes("a.yaml:4 step-failed")

	// The paused screen is the server's to use.
	r.edit("a.yaml", saved+"- assertVisible: Count 1\n- tapOn: More\n")
	r.run(r.offer("a.yaml", 5, "Run this step"), event.Passed)
	d.send("continue", object{"threadId": 1})
	if exited := d.until(`"exited"`); !strings.Contains(exited, `"exitCode":0`) {
		t.Error(exited)
	}
	r.heardOf("maestro/event", `"runEnd"`)
	r.heardOf("maestro/device", `"cold"`)
	r.awaitCodes()
}

func TestADebuggerKeepsAnAutoSavedFixAndGoesOnPastAStepDoneByHand(t *testing.T) {
	t.Parallel()
	text := webHeader + "- launchApp\n" + sees("Absent") + sees("Nowhere") + sees("Count 1")
	r := startRunner(t, map[string]string{"a.yaml": text}, object{})
	r.edit("a.yaml", text)
	lens := r.offer("a.yaml", 1, "Run flow")
	d := r.debug(object{"program": "a.yaml", "cwd": r.root, "headless": true, "args": []string{"--test-output-dir", t.TempDir()}})
	d.until(`"stopped"`)
	r.heardOf("maestro/device", `"paused"`)
	if _, err := r.execute(lens.Command, lens.Arguments[0]); err == nil {
		t.Error("a run is taken while the debugger is paused")
	}
	r.awaitCodes("a.yaml:4 step-failed")

	text = strings.Replace(text, "Absent", "More", 1)
	r.edit("a.yaml", text)
	r.check(os.WriteFile(filepath.Join(r.root, "a.yaml"), []byte(text), 0o644))
	r.awaitCodes()
	d.send("continue", object{"threadId": 1})
	d.until(`"stopped"`)
	r.heardOf("maestro/device", `"debugging"`)
	r.heardOf("maestro/device", `"paused"`)
	r.awaitCodes("a.yaml:5 step-failed")

	// The panel writes a step below the failed one, and runs it. It must not run twice.
	skip := r.offer("a.yaml", 5, "Skip and continue")
	r.edit("a.yaml", strings.Replace(text, sees("Nowhere"), sees("Nowhere")+"- tapOn: More\n", 1))
	r.run(r.offer("a.yaml", 6, "Run this step"), event.Passed)
	r.run(skip, "")
	d.until(`"continued"`)
	if end := r.heardOf("maestro/event", `"flowEnd"`); !strings.Contains(end, `"partial":true`) || !strings.Contains(end, `"passed"`) {
		t.Error(end)
	}
}
