package main_test

import (
	"bytes"
	"context"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/engine/session"
)

type agent struct {
	*mcp.ClientSession
	t *testing.T
}

func (p *project) agent() agent {
	transport := &mcp.CommandTransport{Command: p.command("mcp", "--headless", "--screen-size", "2400x600")}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.t.Context(), transport, nil)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { client.Close() })
	return agent{client, p.t}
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
	contains(t, a.ask("inspect_screen", browser), "Nothing in sight")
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
	contains(t, a.ask("check", object{"files": []string{"flow.yaml"}}), "errors: 0, warnings: 0")
	contains(t, a.ask("run", object{"device_id": "chromium", "files": []string{"flow.yaml"}}), "flow flow.yaml\n  passed")

	typing := onChromium("- tapOn: {id: key}\n- inputText: ${API_TOKEN}\n- extendedWaitUntil: {visible: count 2., timeout: 1}")
	typing["env"] = object{"API_TOKEN": "hunter2-hunter2"}
	failure := a.fails("run", typing)
	contains(t, failure, "failed at (inline).yaml:3", `- "Count 2"`, "trace.html", "On the screen now", button, "focused")
	if strings.Contains(failure+a.ask("inspect_screen", browser), "hunter2") {
		t.Errorf("a secret shows:\n%s", failure)
	}
	picture, err := png.DecodeConfig(bytes.NewReader(a.call("take_screenshot", browser, false).(*mcp.ImageContent).Data))
	if err != nil || picture.Width != 2000 || picture.Height != 500 {
		t.Errorf("the picture is %dx%d: %v", picture.Width, picture.Height, err)
	}

	// The page's request shows that the endless run is under way.
	ctx, cancel := context.WithCancel(t.Context())
	signal := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { cancel() }))
	defer signal.Close()
	endless := onChromium("- openLink: " + signal.URL + "\n- extendedWaitUntil: {visible: Never, timeout: 600000}")
	if _, err := a.CallTool(ctx, &mcp.CallToolParams{Name: "run", Arguments: endless}); err == nil {
		t.Error("the call was not cancelled")
	}
	contains(t, a.ask("inspect_screen", browser), "Nothing in sight")

	t.Setenv("MAESTRO_RUN_CACHE", p.cache)
	runners := session.Find(t.Context(), p.dir)
	if len(runners) != 1 {
		t.Fatalf("%d runners hold a device", len(runners))
	}
	a.Close()
	<-runners[0].Done()
}

func TestMCPInspectsAScreenThatHasComeToRest(t *testing.T) {
	a := newProject(t, `
-- maestro-run.toml --
serve = "."
-- index.html --
<button onclick="bar.style.width = '2000px'">Open</button><p id="done"></p>
<div id="bar" style="height: 500px; width: 0; background: red; transition: width 1s linear" ontransitionend="done.textContent = 'Opened'"></div>
`).agent()
	a.ask("run", onChromium("url: ${MAESTRO_SERVE_URL}\n---\n- launchApp\n- tapOn: Open"))
	contains(t, a.ask("inspect_screen", object{"device_id": "chromium"}), "Opened")
}

func TestMCPChecksAndRefusesWithNoDevice(t *testing.T) {
	a := newProject(t, "-- empty.txt --\n").agent()
	contains(t, a.ask("cheat_sheet", object{}), "## tapOn", "## Selector")
	contains(t, a.ask("check", object{"yaml": "- back\n- tapon: Add"}), "(inline).yaml:2:3", "2 | - tapon", `replace "tapon" with "tapOn"`, "errors: 1")
	contains(t, a.fails("check", object{"files": []string{"gone.yaml"}}), "gone.yaml")
	contains(t, a.fails("check", object{}), "give one of")
	contains(t, a.fails("run", onChromium("- tapon: Add")), "(inline).yaml:1:3", "Nothing was run")
	contains(t, a.fails("run", onChromium("- clearState")), "needs a header")
	contains(t, a.fails("run", object{"device_id": "chromium", "yaml": "- back", "dir": "."}), "give one of")
	contains(t, a.fails("run", object{"yaml": "- back"}), "device_id")
	contains(t, a.fails("inspect_screen", object{"device_id": 7}), "device_id")
}
