//go:build unix

package lsp

import (
	"encoding/json"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"maestro-tools/engine/event"
)

// TestMain keeps the tests apart from the user's own runners and adb server.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "runs")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("MAESTRO_RUN_CACHE", cache)

	noPhones, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	go func() {
		for conn, err := noPhones.Accept(); err == nil; conn, err = noPhones.Accept() {
			_, _ = conn.Read(make([]byte, 1024)) // any question has the same answer
			_, _ = conn.Write([]byte("OKAY0000"))
			conn.Close()
		}
	}()
	os.Setenv("ADB_SERVER_SOCKET", "tcp:"+noPhones.Addr().String())
	m.Run()
}

const (
	webHeader = "url: ${MAESTRO_SERVE_URL}\n---\n"
	// waitsLong is a step that only a cancellation ends.
	waitsLong = "- extendedWaitUntil: {visible: Never, timeout: 600000}\n"
	page      = `<!doctype html><meta charset=utf-8>
<button id=more onclick="count.textContent = 'Count ' + ++window.n">More</button> <p id=count>Count 0</p>
<p>Total: $5 (net)</p> <p>Row</p> <p>Row</p> <script>window.n = 0</script>`
)

// runner is an editor whose server is the real program, with the real runner beside it.
type runner struct {
	*editor
	server *os.Process
}

func startRunner(t testing.TB, files map[string]string, options object) *runner {
	files["maestro-run.toml"], files["app/index.html"] = "serve = \"app\"\nsource = false", page
	r := &runner{editor: newEditor(t, files)}
	r.server = r.launch(realServer(t), "--stdio")
	options["headless"] = true
	r.initializeWith(options)
	return r
}

func (e *editor) initializeWith(options object) {
	var can object
	e.check(json.Unmarshal([]byte(capable), &can))
	can["window"].(object)["workDoneProgress"] = true
	ask[any](e, "initialize", object{"rootUri": e.uri(""), "capabilities": can, "initializationOptions": options})
	e.notify("initialized", object{})
}

func (e *editor) execute(name string, argument any) (result runResult, err error) {
	err = e.call("workspace/executeCommand", object{"command": name, "arguments": []any{argument}}, &result)
	return result, err
}

// run runs what a lens or a code action offers, and checks how it ends.
func (e *editor) run(c protocol.Command, want event.Status) runResult {
	e.t.Helper()
	result := ask[runResult](e, "workspace/executeCommand", object{"command": c.Command, "arguments": c.Arguments})
	if result.Status != want {
		e.t.Fatalf("%s: got %+v, want %s; messages %s", c.Title, result, want, e.messages("window/showMessage"))
	}
	return result
}

// offered returns the lenses of a file and the code actions on one of its lines, by title.
func (e *editor) offered(name string, line int) (map[string]protocol.Command, map[string]*protocol.WorkspaceEdit) {
	commands, edits := map[string]protocol.Command{}, map[string]*protocol.WorkspaceEdit{}
	for _, lens := range ask[[]protocol.CodeLens](e, "textDocument/codeLens", e.document(name)) {
		commands[lens.Command.Title] = lens.Command
	}
	end := e.file(name).Line(line - 1).End
	for _, action := range ask[[]protocol.CodeAction](e, "textDocument/codeAction", e.at(name, end, end)) {
		commands[action.Title], edits[action.Title] = action.Command, action.Edit
	}
	return commands, edits
}

func (e *editor) offer(name string, line int, title string) protocol.Command {
	e.t.Helper()
	commands, _ := e.offered(name, line)
	if _, ok := commands[title]; !ok {
		e.t.Fatalf("%s:%d does not offer %q, only %v", name, line, title, commands)
	}
	return commands[title]
}

// heardOf waits for a message that holds a text, and forgets it and those before it.
func (e *editor) heardOf(method, text string) (message string) {
	e.t.Helper()
	e.await(func() bool {
		i := slices.IndexFunc(e.heard[method], func(m string) bool { return strings.Contains(m, text) })
		if i >= 0 {
			message, e.heard[method] = e.heard[method][i], e.heard[method][i+1:]
		}
		return i >= 0
	})
	return message
}

func (e *editor) awaitCodes(codes ...string) {
	e.t.Helper()
	e.await(func() bool { return slices.Equal(e.codes(), codes) })
}

// family lists the processes under the server, the runner first.
func (r *runner) family() []int {
	parents := r.processes()
	family := []int{r.server.Pid}
	for i := 0; i < len(family); i++ {
		for _, pid := range slices.Sorted(maps.Keys(parents)) {
			if parents[pid] == family[i] {
				family = append(family, pid)
			}
		}
	}
	return family[1:]
}

// processes maps each living process to its parent.
func (r *runner) processes() map[int]int {
	table, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,stat=").Output()
	r.check(err)
	parents := map[int]int{}
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); fields[2][0] != 'Z' {
			pid, _ := strconv.Atoi(fields[0])
			parents[pid], _ = strconv.Atoi(fields[1])
		}
	}
	return parents
}

func (r *runner) awaitGone(family []int) {
	r.t.Helper()
	if len(family) < 2 {
		r.t.Fatalf("expected a runner and its browser, got the processes %v", family)
	}
	deadline := time.After(time.Minute)
	for tick := time.Tick(50 * time.Millisecond); len(family) > 0; {
		select {
		case <-tick:
			living := r.processes()
			family = slices.DeleteFunc(family, func(pid int) bool { _, alive := living[pid]; return !alive })
		case <-deadline:
			r.t.Fatalf("the processes %v live on", family)
		}
	}
}
