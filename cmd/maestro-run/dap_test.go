package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-dap"
	"go.lsp.dev/uri"

	"maestro-tools/engine/session"
)

// editor is a client of `maestro-run dap`.
type editor struct {
	*project
	in       io.Writer
	out      *bufio.Reader
	sequence int
	pending  []dapMessage
	console  strings.Builder
}

type dapMessage struct {
	Type, Event, Message string
	Success              bool
	Body                 json.RawMessage
}

type object = map[string]any

// attach starts a debugger, and initializes it.
func (p *project) attach(initialize object) *editor {
	command := p.command("dap")
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		p.t.Fatal(err)
	}
	e := &editor{project: p, in: in, out: bufio.NewReader(out)}
	p.t.Cleanup(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out)
		if err := command.Wait(); err != nil {
			p.t.Errorf("the debugger ended with %v", err)
		}
	})
	e.ask("initialize", initialize, nil)
	return e
}

// debug launches flow.yaml, with breakpoints given by file.
func (p *project) debug(breakpoints map[string]int, launch object) *editor {
	e := p.attach(object{"adapterID": "maestro"})
	launch["program"], launch["cwd"], launch["headless"] = "flow.yaml", p.dir, true
	launch["args"] = []string{"--serve", ".", "--test-output-dir", "out", "--timeout", "1000"}
	e.ask("launch", launch, nil)
	e.await("initialized", nil)
	for file, line := range breakpoints {
		e.ask("setBreakpoints", object{"source": object{"path": filepath.Join(p.dir, file)}, "breakpoints": []object{{"line": line}}}, nil)
	}
	e.ask("configurationDone", nil, nil)
	return e
}

func (e *editor) read() (m dapMessage) {
	text, err := dap.ReadBaseMessage(e.out)
	if err != nil || json.Unmarshal(text, &m) != nil {
		e.t.Fatalf("the debugger stopped talking: %v\n%s", err, &e.console)
	}
	if m.Event == "output" {
		var body dap.OutputEventBody
		_ = json.Unmarshal(m.Body, &body)
		e.console.WriteString(body.Output)
	}
	if strings.Contains(string(text), "canary") {
		e.t.Errorf("a secret shows in %s", text)
	}
	return m
}

// try returns the message of a request that failed.
func (e *editor) try(command string, arguments, body any) string {
	e.sequence++
	text, _ := json.Marshal(object{"seq": e.sequence, "type": "request", "command": command, "arguments": arguments})
	_ = dap.WriteBaseMessage(e.in, text)
	for {
		if m := e.read(); m.Type == "response" {
			_ = json.Unmarshal(m.Body, body)
			return m.Message
		} else {
			e.pending = append(e.pending, m)
		}
	}
}

func (e *editor) ask(command string, arguments, body any) {
	e.t.Helper()
	if fault := e.try(command, arguments, body); fault != "" {
		e.t.Fatalf("%s: %s", command, fault)
	}
}

func (e *editor) await(name string, body any) {
	e.t.Helper()
	for {
		if len(e.pending) == 0 {
			e.pending = append(e.pending, e.read())
		}
		m := e.pending[0]
		e.pending = e.pending[1:]
		if m.Event == name {
			_ = json.Unmarshal(m.Body, body)
			return
		} else if m.Event == "exited" || m.Event == "stopped" {
			e.t.Fatalf("want %s, got %s %s\n%s", name, m.Event, m.Body, &e.console)
		}
	}
}

// stops checks the reason and the stack of the next stop, such as "step a.yaml:3 flow.yaml:5".
func (e *editor) stops(want string) []dap.StackFrame {
	e.t.Helper()
	var stopped dap.StoppedEventBody
	var stack dap.StackTraceResponseBody
	e.await("stopped", &stopped)
	e.ask("stackTrace", object{"threadId": 1}, &stack)
	got := stopped.Reason
	for _, frame := range stack.StackFrames {
		got += fmt.Sprintf(" %s:%d", frame.Source.Name, frame.Line)
	}
	if got != want {
		e.t.Fatalf("stopped as %q; want %q\n%s", got, want, &e.console)
	}
	return stack.StackFrames
}

func (e *editor) send(command string) *editor {
	e.t.Helper()
	e.ask(command, object{"threadId": 1}, nil)
	return e
}

func (e *editor) exits(status int) {
	e.t.Helper()
	var exited dap.ExitedEventBody
	if e.await("exited", &exited); exited.ExitCode != status {
		e.t.Errorf("the run ended with %d; want %d\n%s", exited.ExitCode, status, &e.console)
	}
	e.ask("disconnect", object{}, nil)
}

func (e *editor) variables(frame int) (all []string) {
	var scopes dap.ScopesResponseBody
	e.ask("scopes", object{"frameId": frame}, &scopes)
	for _, scope := range scopes.Scopes {
		var list dap.VariablesResponseBody
		e.ask("variables", object{"variablesReference": scope.VariablesReference}, &list)
		for _, v := range list.Variables {
			if !strings.HasPrefix(v.Name, "MAESTRO_") {
				all = append(all, v.Name+"="+v.Value)
			}
		}
	}
	return all
}

func (e *editor) evaluate(text string) string {
	var result dap.EvaluateResponseBody
	return e.try("evaluate", object{"expression": text, "context": "repl"}, &result) + result.Result
}

const counter = `
-- index.html --
<button id="add" onclick="n.textContent = 'Count ' + ++count">Add</button><p id="n">Count 0</p><script>var count = 0</script>
`

func TestDebugBreakInspectMendAndRetry(t *testing.T) {
	p := newProject(t, counter+`
-- flow.yaml --
url: ${MAESTRO_SERVE_URL}
---
- launchApp
- runScript: make.js
- runFlow:
    file: add.yaml
    env:
      BUTTON: Add
- assertVisible: Count 1
- tapOn: Ad
- assertVisible: Count 3
-- add.yaml --
url: ${MAESTRO_SERVE_URL}
---
- assertVisible: Count 0
# A breakpoint here moves to the step.
- tapOn: ${BUTTON}
- assertVisible: Count 1
-- make.js --
output.token = "can" + "ary"; output.n = 7
`)
	e := p.debug(map[string]int{"add.yaml": 4}, object{"env": object{"PASSWORD": "canary-1"}})
	frames := e.stops("breakpoint add.yaml:5 flow.yaml:5")
	equal(t, e.variables(frames[0].Id), []string{`BUTTON="Add"`, "PASSWORD=***", "token=***", "n=7"})
	equal(t, e.variables(frames[1].Id), []string{"PASSWORD=***", "token=***", "n=7"})
	equal(t, []string{e.evaluate("BUTTON"), e.evaluate("${output.n} ${PASSWORD}")}, []string{"Add", "7 ***"})

	e.send("stepOut").stops("step flow.yaml:9")
	e.send("continue").stops("exception flow.yaml:10")
	contains(t, e.evaluate("tapOn: Addd"), "nothing on the screen matches", `"Add"`)
	contains(t, e.evaluate("tapon: Add"), "did you mean `tapOn`")
	contains(t, e.evaluate("tapOn: Add"), "passed")

	// An edit with an error keeps the run paused. Then the line is fixed, and moves down.
	p.edit("flow.yaml", "- tapOn: Ad\n", "- tapon: Add\n")
	contains(t, e.try("continue", object{"threadId": 1}, nil), "flow.yaml:10:3", "unknown command")
	p.edit("flow.yaml", "- tapon: Add\n", "- tapOn: Add\n")
	p.edit("flow.yaml", "- launchApp\n", "- launchApp\n- assertVisible: Never run\n")
	p.edit("flow.yaml", "Count 3\n", "Count 3\n- runScript: {file: make.js, env: {SECRET: a-new-secret}}\n")
	e.send("next").stops("step flow.yaml:12")
	e.send("continue").exits(0)
	contains(t, e.console.String(), "SECRET: ***")
}

func TestDebugStepsJumpsAndHooks(t *testing.T) {
	p := newProject(t, counter+`
-- flow.yaml --
url: ${MAESTRO_SERVE_URL}
onFlowStart:
  - launchApp
onFlowComplete:
  - assertVisible: Count 4
---
- repeat:
    times: 2
    commands:
      - tapOn: Add
      - assertTrue: "true"
- retry:
    optional: true
    commands:
      - assertTrue: "false"
- tapOn: Nowhere
- tapOn: Add
- assertTrue: "false"
`)
	e := p.debug(map[string]int{"flow.yaml": 5}, object{"stopOnEntry": true})
	e.stops("entry flow.yaml:3")
	e.send("pause") // of a run that stands, which must not make it stop again
	e.send("next").stops("step flow.yaml:7")
	e.send("stepIn").stops("step flow.yaml:10 flow.yaml:7")
	frames := e.send("next").stops("step flow.yaml:11 flow.yaml:7")
	e.ask("restartFrame", object{"frameId": frames[1].Id}, nil)
	e.stops("restart flow.yaml:7")
	e.send("next").stops("step flow.yaml:12")

	// A failure that is taken in stops nothing. One that is not can be passed over, or left to stand.
	e.send("continue").stops("exception flow.yaml:16")
	var targets dap.GotoTargetsResponseBody
	e.ask("gotoTargets", object{"source": object{"path": filepath.Join(p.dir, "flow.yaml")}, "line": 17}, &targets)
	e.ask("goto", object{"threadId": 1, "targetId": targets.Targets[0].Id}, nil)
	e.stops("goto flow.yaml:17")
	e.send("continue").stops("exception flow.yaml:18")
	e.send("continue").stops("breakpoint flow.yaml:5")
	e.send("continue").exits(1)
	contains(t, e.console.String(), "ok    assertVisible: Count 4")
}

func TestDebugPausesALoopAndEndsWhilePaused(t *testing.T) {
	p := newProject(t, counter+"-- flow.yaml --\nurl: ${MAESTRO_SERVE_URL}\n---\n- launchApp\n- repeat: {commands: [{tapOn: Add}]}")
	e := p.debug(map[string]int{"flow.yaml": 3}, object{})
	e.stops("breakpoint flow.yaml:3")
	e.send("next").stops("step flow.yaml:4")
	e.send("continue").send("pause").await("stopped", nil)

	// The language server finds a paused debugger by itself.
	t.Setenv("MAESTRO_RUN_CACHE", p.cache)
	found := session.Find(t.Context(), p.dir)
	if len(found) != 1 || found[0].Status().State != session.Paused {
		t.Fatalf("found %+v", found)
	}
	if screen, err := found[0].Screen(t.Context(), session.ScreenRequest{Selector: "id: add"}); err != nil || len(screen.Matches) != 1 {
		t.Errorf("%+v, %v", screen, err)
	}
	contains(t, e.try("readMemory", object{}, nil), "not supported")
	e.ask("terminate", object{}, nil)
	e.exits(130)
}

func TestDebugSaysWhyAFlowCannotStart(t *testing.T) {
	e := newProject(t, "-- flow.yaml --\nurl: a\n---\n- tapon: A").debug(nil, object{})
	e.exits(1)
	contains(t, e.console.String(), "flow.yaml:3:3", "unknown command")
}

func TestDebugFollowsEditsOfBreakpointsAndOfACallersEnv(t *testing.T) {
	p := newProject(t, counter+`
-- flow.yaml --
url: ${MAESTRO_SERVE_URL}
---
- launchApp
- runScript: make.js
- runFlow: {file: add.yaml, env: {BUTTON: Nowhere}}
- assertVisible: Count 1
-- add.yaml --
url: ${MAESTRO_SERVE_URL}
env: {TARGET: "${BUTTON}"}
---
- tapOn: ${TARGET}
-- make.js --
output.user = {name: "Ada", token: "can" + "ary", teas: [1, 2]}
`)
	e := p.debug(map[string]int{"flow.yaml": 6}, object{})
	e.stops("exception add.yaml:4 flow.yaml:5")
	equal(t, []string{e.evaluate("output"), e.evaluate("${output.user.teas}")}, []string{`{user: {name: "Ada", token: ***, teas: [1, 2]}}`, "[1, 2]"})
	p.edit("flow.yaml", "Nowhere}}\n", "Add}}\n- assertVisible: Add\n")
	e.send("continue").stops("breakpoint flow.yaml:7")
	e.send("continue").exits(0)
}

func TestDebugPausesInALongWait(t *testing.T) {
	p := newProject(t, counter+"-- flow.yaml --\nurl: ${MAESTRO_SERVE_URL}\n---\n- launchApp\n- extendedWaitUntil: {visible: Count 1, timeout: 3600000}")
	e := p.debug(nil, object{})
	for step := (struct{ Command string }{}); step.Command != "extendedWaitUntil"; {
		e.await("maestro/runEvent", &step)
	}
	e.send("pause").stops("pause flow.yaml:4")
	contains(t, e.evaluate("tapOn: Add"), "passed")
	e.send("continue").exits(0)
	contains(t, e.console.String(), "ok    extendedWaitUntil")
}

func TestDebugSpeaksTheClientsDialect(t *testing.T) {
	p := newProject(t, "-- flow.yaml --\nurl: about:blank\n---\n- launchApp\n- back")
	e, name := p.attach(object{"linesStartAt1": false, "columnsStartAt1": false, "pathFormat": "uri"}), string(uri.File(filepath.Join(p.dir, "flow.yaml")))
	var set dap.SetBreakpointsResponseBody
	e.ask("setBreakpoints", object{"source": object{"path": name}, "breakpoints": []object{{"line": 3}}}, &set)
	e.ask("launch", object{"program": name, "headless": true}, nil)
	frame := e.send("configurationDone").stops("breakpoint flow.yaml:3")[0]
	if set.Breakpoints[0].Line != 3 || frame.Name != "back" || frame.Column != 2 || frame.Source.Path != name {
		t.Errorf("got %+v, and the frame %+v in %s", set, frame, frame.Source.Path)
	}
	e.send("continue").exits(0)
}
