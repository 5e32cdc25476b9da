package main_test

import (
	"bytes"
	"context"
	"image/png"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/analysis/git/gittest"
	"maestro-tools/engine/session"
)

type agent struct {
	*mcp.ClientSession
	t        *testing.T
	server   *exec.Cmd
	input    io.Closer
	progress <-chan string
}

func (p *project) agent(flags ...string) agent {
	command := p.command(append([]string{"mcp", "--headless", "--screen-size", "2400x600"}, flags...)...)
	progress := make(chan string, 100)
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Message }}
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		p.t.Fatal(err)
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(p.t.Context(), &mcp.IOTransport{Reader: output, Writer: input}, nil)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		client.Close()
		command.Wait()
	})
	return agent{client, p.t, command, input, progress}
}

func (a agent) in(t *testing.T) agent {
	a.t = t
	return a
}

func (a agent) call(tool string, arguments object, fails bool) mcp.Content {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	} else if result.IsError != fails {
		a.t.Fatalf("%s %v: isError is %t: %+v", tool, arguments, result.IsError, result.Content[0])
	}
	return result.Content[0]
}

func (a agent) ask(tool string, arguments object) string {
	a.t.Helper()
	return a.call(tool, arguments, false).(*mcp.TextContent).Text
}

func (a agent) fails(tool string, arguments object) string {
	a.t.Helper()
	return a.call(tool, arguments, true).(*mcp.TextContent).Text
}

const endlessStep = "- extendedWaitUntil: {visible: Never, timeout: 600000}"

// begin returns once a run has reported that it is at its endless step.
func (a agent) begin(arguments object) (cancel func()) {
	ctx, stop := context.WithCancel(a.t.Context())
	params, ended := &mcp.CallToolParams{Name: "run", Arguments: arguments}, make(chan *mcp.CallToolResult, 1)
	params.SetProgressToken("endless")
	go func() {
		result, _ := a.CallTool(ctx, params)
		ended <- result
	}()
	for step := ""; !strings.Contains(step, "Never"); {
		select {
		case step = <-a.progress:
		case result := <-ended:
			a.t.Fatalf("the endless run ended: %+v", result)
		}
	}
	return func() { stop(); <-ended }
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func onChromium(yaml string) object { return object{"device_id": "chromium", "yaml": yaml} }

func TestMCPWritesAFlowStepByStep(t *testing.T) {
	p := newProject(t, `
-- maestro-run.toml --
serve = "."
-- index.html --
<button onclick="n.textContent = 'Count ' + ++count">Add (1)</button><p id="n">Count 0</p><input id="key"><script>var count = 0</script>
-- flow.yaml --
`)
	a, browser := p.agent(), object{"device_id": "chromium"}
	contains(t, a.ask("inspect_screen", browser), "No page is open")
	written := "url: ${MAESTRO_SERVE_URL}\n---\n- launchApp\n"
	a.ask("run", onChromium(written))
	var button string
	for line := range strings.Lines(a.ask("inspect_screen", browser)) {
		if selector, _, found := strings.Cut(line, "  # button"); found {
			button = selector
		}
	}
	for _, step := range []string{"- tapOn: " + button, "- tapOn: " + button, "- assertVisible: Count 2"} {
		contains(t, a.ask("run", onChromium(step)), "passed")
		written += step + "\n"
	}
	a.ask("run", onChromium("url: ${MAESTRO_SERVE_URL}\n---\n- assertVisible: Count 2"))
	p.edit("flow.yaml", "", written)
	p.debug(nil, object{}).exits(0)
	a.ask("run", onChromium("- assertVisible: Count 2")) // the debugger has left the agent its page
	contains(t, a.ask("check", object{"files": []string{"flow.yaml"}}), "errors: 0, warnings: 0")
	contains(t, a.ask("run", object{"device_id": "chromium", "files": []string{"flow.yaml"}}), "flow flow.yaml\n  passed")

	typing := onChromium("- tapOn: {id: key}\n- inputText: ${API_TOKEN}\n- extendedWaitUntil: {visible: count 2., timeout: 1}")
	typing["env"] = object{"API_TOKEN": "hunter2-hunter2"}
	failure := a.fails("run", typing)
	contains(t, failure, "failed at (inline).yaml:3", `- "Count 2"`, "trace.html", "On the screen now", button, "focused")
	lacks(t, failure+a.ask("inspect_screen", browser), "hunter2")
	picture, err := png.DecodeConfig(bytes.NewReader(a.call("take_screenshot", browser, false).(*mcp.ImageContent).Data))
	if err != nil || picture.Width != 2000 || picture.Height != 500 {
		t.Errorf("the picture is %dx%d: %v", picture.Width, picture.Height, err)
	}

	a.begin(onChromium(endlessStep))()
	contains(t, a.ask("inspect_screen", browser), "No page is open")

	t.Setenv("MAESTRO_RUN_CACHE", p.cache)
	runners := session.Find(t.Context(), p.dir)
	if len(runners) != 1 {
		t.Fatalf("%d runners hold a device", len(runners))
	}
	a.Close()
	<-runners[0].Done()
}

func TestMCPShowsTheScreenAtRestWithoutWhatIsCovered(t *testing.T) {
	a := newProject(t, `
-- maestro-run.toml --
serve = "."
-- index.html --
<button onclick="bar.style.width = '2000px'">Open</button>
<div id="bar" style="height: 50px; width: 0; background: red; transition: width 1s linear" ontransitionend="ask.showModal()"></div>
<dialog id="ask"><button>Agree</button></dialog>
-- fails.yaml --
url: ${MAESTRO_SERVE_URL}
---
- assertTrue: false
-- passes.yaml --
url: ${MAESTRO_SERVE_URL}
---
- launchApp
`).agent()
	const open = "url: ${MAESTRO_SERVE_URL}\n---\n- launchApp\n- tapOn: Open\n"
	a.ask("run", onChromium(open))
	screen := a.ask("inspect_screen", object{"device_id": "chromium"})
	contains(t, screen, "Agree  # button", "2 more are covered")
	lacks(t, screen, "Open  # button")
	contains(t, a.fails("run", onChromium(open+"- assertTrue: false")), "Agree  # button")

	both := a.fails("run", object{"device_id": "chromium", "files": []string{"fails.yaml", "passes.yaml"}})
	contains(t, both, "Flows: 1 passed, 1 failed")
	lacks(t, both, "On the screen now")
}

func TestMCPInspectsACrowdedPageThatAnimates(t *testing.T) {
	a := newProject(t, `
-- maestro-run.toml --
serve = "."
-- index.html --
<style>@keyframes sway { to { rotate: 0.001deg } } div { animation: sway 1s infinite }</style>
<div>`+strings.Repeat("<button>A</button>", 500)+"</div>\n").agent()
	a.ask("run", onChromium("- launchApp: ${MAESTRO_SERVE_URL}"))
	contains(t, a.ask("inspect_screen", object{"device_id": "chromium"}), "index: 399", "and 100 more")
}

func TestMCPGoesOnFromTheFlowBefore(t *testing.T) {
	a := newProject(t, `
-- .maestro/maestro-run.toml --
serve = "../site"
[profiles.staging]
env = { GREETING = "Hello" }
-- .maestro/sign in.yml --
`+"\ufeffurl: ${MAESTRO_SERVE_URL}/${FOLDER}/${PAGE}\r\nenv: {PAGE: a.html, WHO: Ann}\r\n---\r\n- launchApp\r\n"+`-- site/pages/a.html --
<p>Hello Ann</p><p id="n"></p><script>n.textContent = 'Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1)</script>
`).agent("--profile", "staging")
	contains(t, a.fails("run", onChromium("- evalScript: ${1}")), "lookup")
	contains(t, a.fails("run", onChromium("- assertTrue: true\n- assertNotVisible: Error")), "(inline).yaml:2", "no page is open")
	a.ask("run", onChromium("- launchApp: ${MAESTRO_SERVE_URL}/pages/a.html\n- launchApp\n- assertVisible: Visit 2"))
	a.ask("run", onChromium("- clearState\n- launchApp\n- assertVisible: Visit 1"))

	a.ask("run", object{"device_id": "chromium", "files": []string{".maestro/sign in.yml"}, "env": object{"FOLDER": "pages"}})
	a.ask("run", onChromium("# again\r\n---\r\n- launchApp\r\n- assertVisible: ${GREETING} ${WHO}\r\n- assertVisible: Visit 2"))
	given := onChromium("- assertVisible: Visit ${WHO}")
	given["env"] = object{"WHO": 2}
	a.ask("run", given)
	contains(t, a.fails("run", onChromium("- back\n- tapon: A")), "(inline).yaml:2:3", "2 | - tapon")
	contains(t, a.ask("run", onChromium("- runFlow: {when: {platform: iOS}, commands: [back]}")), "skipped .maestro/(inline).yaml:1")
}

func TestMCPLeavesNoRunnerWhenItEndsInARun(t *testing.T) {
	for name, end := range map[string]func(agent){
		"killed":       func(a agent) { a.server.Process.Kill() },
		"input closed": func(a agent) { a.input.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "-- empty.txt --\n")
			a := p.agent()
			defer a.begin(onChromium("- openLink: about:blank\n" + endlessStep))()
			t.Setenv("MAESTRO_RUN_CACHE", p.cache)
			runner := session.Find(t.Context(), p.dir)[0]
			end(a)
			select {
			case <-runner.Done():
			case <-time.After(time.Minute):
				t.Error("the runner goes on")
			}
		})
	}
}

func TestMCPChecksAsTheCheckerDoes(t *testing.T) {
	p := newProject(t, "-- sum.yaml --\nappId: a\n---\n- evalScript: ${output.sum = 1 + 1}\n")
	r := gittest.New(t, p.dir)
	r.Commit("Add the screen", "-- App.tsx --\n<A testID=\"pay\"/>\n-- a.yaml --\nappId: a\n---\n- tapOn: {id: pay}\n")
	r.Write("-- App.tsx --\n<A testID=\"buy\"/>\n")
	a := p.agent()
	contains(t, a.ask("check", object{"files": []string{"a.yaml"}}), "a.yaml:3:15: warning: the app no longer has the id `pay`", `with "buy"`)
	contains(t, a.ask("check", object{"files": []string{"sum.yaml"}}), `sum-1.js: create with "output.sum = 1 + 1`)
	contains(t, a.ask("check", object{"yaml": "- back\n- tapon: Add"}), "(inline).yaml:2:3", "2 | - tapon", `replace "tapon" with "tapOn"`, "errors: 1")
	contains(t, a.ask("check", object{"yaml": "- launchApp"}), "errors: 0, warnings: 0")
	contains(t, a.fails("check", object{"files": []string{"gone.yaml"}}), "gone.yaml")
	contains(t, a.fails("check", object{}), "give one of")
	for _, value := range []string{"hunter2 #x", "hunter2: x", `"hunter2\q"`, "${hunter2"} {
		lacks(t, a.ask("check", object{"yaml": "appId: a\nenv:\n  PASSWORD: " + value + "\n---\n- inputText: ${PASSWORD}"}), "hunter2")
	}
}

func TestMCPRefusesWithNoDevice(t *testing.T) {
	a := newProject(t, "-- empty.txt --\n").agent()
	contains(t, a.ask("cheat_sheet", object{}), "- tapOn", "childOf")
	contains(t, a.fails("run", onChromium("- tapon: Add")), "(inline).yaml:1:3", "Nothing was run")
	contains(t, a.fails("run", onChromium("- clearState")), "needs an app")
	contains(t, a.fails("run", onChromium("# nothing")), "has no steps")
	contains(t, a.fails("run", object{"device_id": "chromium", "yaml": "- back", "dir": "."}), "give one of")
	contains(t, a.fails("run", object{"device_id": "chromium", "dir": ".", "include_tag": "a"}), "include_tag")
	contains(t, a.fails("run", object{"yaml": "- back"}), "device_id")
	contains(t, a.fails("inspect_screen", object{"device_id": 7}), "device_id")
	for _, env := range []any{`{"API_TOKEN": "hunter2"}`, object{"API_TOKEN": []string{"hunter2"}}} {
		refusal := a.fails("run", object{"device_id": "chromium", "yaml": "- back", "env": env})
		contains(t, refusal, "env")
		lacks(t, refusal, "hunter2")
	}
}
