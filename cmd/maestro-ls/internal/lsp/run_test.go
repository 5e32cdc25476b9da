//go:build unix

package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/engine/event"
)

func TestFailureInASubflowIsMendedAndRunAgain(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{
		"main.yaml":        webHeader + "- launchApp\n- tapOn: More\n- runFlow: parts/check.yaml\n",
		"parts/check.yaml": webHeader + "# 😀\n- scrollUntilVisible: {element: Cuont 1, timeout: 100}\n",
	}, object{})
	r.edit("main.yaml", r.file("main.yaml").Text)

	result := r.run(r.offer("main.yaml", 1, "Run flow"), event.Failed)
	r.awaitCodes("parts/check.yaml:4 step-failed")
	r.await(func() bool {
		related := r.diagnostics["parts/check.yaml"].Diagnostics[0].RelatedInformation
		return len(related) == 1 && related[0].Location.URI == r.uri("main.yaml") && related[0].Location.Range.Start.Line == 4
	})
	r.heardOf("window/showMessage", "check.yaml:4:3")
	for _, text := range []string{`"cancellable":true`, "More", `"Failed"`} {
		r.heardOf("$/progress", text)
	}
	var end eventParams
	r.check(protocol.Unmarshal([]byte(r.heardOf("maestro/event", `"flowEnd"`)), &end))
	if end.Location.URI != r.uri("parts/check.yaml") || end.Location.Range.Start.Line != 3 || len(end.Stack) != 1 {
		t.Errorf("the flow's end is placed at %+v, from %+v", end.Location, end.Stack)
	}

	commands, edits := r.offered("parts/check.yaml", 4)
	for title, magic := range map[string]string{"Open screenshot": "\x89PNG", "Open report": "<!"} {
		r.run(commands[title], "")
		var shown protocol.ShowDocumentParams
		r.check(protocol.Unmarshal([]byte(r.heardOf("window/showDocument", "")), &shown))
		if content, _ := os.ReadFile(shown.URI.FsPath()); !strings.HasPrefix(string(content), magic) {
			t.Errorf("%s shows %s, which starts with %.10q", title, shown.URI, content)
		}
	}

	// The fix stays unsaved, and the steps before it are not run again.
	r.edit("parts/check.yaml", r.apply(edits["Use the text `Count 1`, which is on the screen"])["parts/check.yaml"])
	r.awaitCodes()
	r.run(r.offer("main.yaml", 5, "Run from here"), event.Passed)
	r.run(r.offer("main.yaml", 4, "Run this step"), event.Passed)
	r.run(r.offer("parts/check.yaml", 4, "Run this step"), event.Failed)
	r.awaitCodes("parts/check.yaml:4 step-failed")
	r.run(r.offer("main.yaml", 1, "Run flow"), event.Passed)
	r.awaitCodes()

	family := r.family()
	ask[any](r.editor, "shutdown", nil)
	r.awaitGone(family)
	if _, err := os.Stat(result.Report.FsPath()); err == nil {
		t.Error("the report outlives the server")
	}
}

func TestAnInterruptedRunLeavesNoProcessAndNoFailure(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{"long.yaml": webHeader + "- launchApp\n" + waitsLong}, object{})
	for _, way := range []struct {
		name      string
		interrupt func(family []int)
		want      event.Status
	}{
		{"the runner dies", func(family []int) { r.check(syscall.Kill(family[0], syscall.SIGKILL)) }, event.Failed},
		{"stop", func([]int) { r.run(command("", stopCommand, nil), "") }, event.Skipped},
		{"progress is cancelled", func([]int) {
			var last struct{ Token string }
			created := r.messages("window/workDoneProgress/create")
			r.check(json.Unmarshal([]byte(created[len(created)-1]), &last))
			r.notify("window/workDoneProgress/cancel", object{"token": last.Token})
		}, event.Skipped},
	} {
		ended := make(chan runResult)
		go func() {
			result, _ := r.execute(runCommand, object{"uris": []uri.URI{r.uri("long.yaml")}, "runId": way.name})
			ended <- result
		}()
		r.heardOf("maestro/event", "launchApp")
		r.heardOf("maestro/event", "Never")
		family := r.family()
		way.interrupt(family)
		if result := <-ended; result.Status != way.want || (result.Error != "") != (way.want == event.Failed) {
			t.Errorf("%s: got %+v", way.name, result)
		}
		r.awaitGone(family)
		r.awaitCodes()
	}
	r.heardOf("window/showMessage", "maestro-run went away")
}

func TestTheWarmDeviceIsLetGo(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{"a.yaml": webHeader + "- launchApp\n"}, object{})
	lens := r.offer("a.yaml", 1, "Run flow")
	warmUp := func() []int {
		r.run(lens, event.Passed)
		r.heardOf("maestro/device", `"warm"`)
		return r.family()
	}

	family := warmUp()
	if again := warmUp(); again[0] != family[0] || again[1] != family[1] {
		t.Errorf("the second run has the processes %v, the first had %v", again, family)
	}
	r.run(command("", releaseCommand, nil), "")
	r.heardOf("maestro/device", `"cold"`)
	r.awaitGone(family)

	r.notify("workspace/didChangeConfiguration", object{"settings": object{"maestro": object{"headless": true, "idleSeconds": 1}}})
	r.run(lens, event.Passed)
	r.heardOf("maestro/device", `"cold"`)
	if left := r.family(); len(left) > 0 {
		t.Errorf("an idle runner left the processes %v", left)
	}

	r.notify("workspace/didChangeConfiguration", object{"settings": object{"maestro": object{"headless": true}}})
	family = warmUp()
	r.check(r.server.Kill())
	r.awaitGone(family)
}

func TestARunThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{"a.yaml": webHeader + "- launchApp\n", "broken.yaml": webHeader + "- tapon: A\n"}, object{})
	r.run(r.offer("broken.yaml", 1, "Run flow"), event.Failed)
	r.heardOf("window/showMessage", "broken.yaml:3:3")
	r.awaitCodes("broken.yaml:3 unknown-command")
	if devices := ask[[]listedDevice](r.editor, "maestro/devices", nil); !slices.ContainsFunc(devices, func(d listedDevice) bool { return d.Platform == "web" }) {
		t.Errorf("the devices are %v", devices)
	}

	for setting, message := range map[string]string{"runnerPath": "names no maestro-run", "profile": "absent"} {
		r.notify("workspace/didChangeConfiguration", object{"settings": object{"maestro": object{setting: "absent"}}})
		r.run(r.offer("a.yaml", 1, "Run flow"), event.Failed)
		r.heardOf("window/showMessage", message)
	}
	for _, bad := range []object{
		{}, {"uris": []uri.URI{r.uri("app/index.html")}}, {"uris": []uri.URI{r.uri("absent.yaml")}},
		{"uris": []uri.URI{r.uri("a.yaml")}, "line": 0}, {"uris": []uri.URI{r.uri("a.yaml")}, "line": -9}, {"uris": "a.yaml"},
	} {
		if result, err := r.execute(runCommand, bad); err == nil {
			t.Errorf("%v gives %+v", bad, result)
		}
	}
	if left := r.family(); len(left) > 0 {
		t.Errorf("the processes %v are left", left)
	}
}

func TestAnUntrustedWorkspaceRunsNothing(t *testing.T) {
	for _, trusted := range []any{false, "no"} {
		e := newEditor(t, map[string]string{"a.yaml": webHeader + "- launchApp\n"}).serve(methods)
		e.initializeWith(object{"trusted": trusted, "debugCommand": "debug"})
		e.edit("a.yaml", webHeader+"- launchApp\n- tapon: A\n")
		e.expect("a.yaml:4 unknown-command")
		commands, _ := e.offered("a.yaml", 3)
		for title := range commands {
			if strings.HasPrefix(title, "Run") || strings.HasPrefix(title, "Debug") {
				t.Errorf("%q is offered", title)
			}
		}
		_, run := e.execute(runCommand, object{"uris": []uri.URI{e.uri("a.yaml")}})
		_, step := e.execute(runStepCommand, object{"uri": e.uri("a.yaml"), "line": 2})
		_, devices := e.conn.Call(context.Background(), "maestro/devices", nil, nil)
		for _, err := range []error{run, step, devices} {
			if err == nil || !strings.Contains(err.Error(), "not trusted") {
				t.Errorf("got %v, want a refusal", err)
			}
		}
	}
}

func TestListOfFlows(t *testing.T) {
	e := start(t, map[string]string{
		"a/buy.yaml":         "appId: a\nname: Buy\ntags: [smoke]\n---\n- runFlow: login.yaml\n",
		"a/login.yaml":       "appId: a\n---\n- runFlow: parts/type.yaml\n",
		"a/parts/type.yaml":  "appId: a\n---\n- runFlow: key.yaml\n",
		"a/parts/key.yaml":   "appId: a\n---\n- back\n",
		"a/maestro-run.toml": "[profiles.staging]\n[profiles.live]\n",
		"b/config.yaml":      "flows: [tests/*]\n",
		"b/tests/one.yaml":   "appId: a\n---\n- back\n",
		"b/unused.yaml":      "appId: a\n---\n- back\n",
		"compose.yaml":       "services: {}\n",
	})
	expect := func(params object, want ...string) {
		t.Helper()
		got := each(ask[[]listedFlow](e, "maestro/flows", params), func(f listedFlow) string { return fmt.Sprint(f.Name, f.Tags, f.Test) })
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(object{}, "Buy[smoke] true", "login[] true", "key[] false", "type[] false", "one[] true", "unused[] false")
	expect(object{"using": e.uri("a/parts/type.yaml")}, "Buy[smoke] true", "login[] true", "type[] false")
	if got := ask[[]string](e, "maestro/profiles", nil); !slices.Equal(got, []string{"live", "staging"}) {
		t.Errorf("got the profiles %q", got)
	}

	e.settle()
	expect(object{"using": e.uri("b/unused.yaml")}, "unused[] false")
	told := len(e.messages("maestro/flowsChanged"))
	e.edit("b/config.yaml", "flows: ['*']\n")
	e.await(func() bool { return len(e.heard["maestro/flowsChanged"]) > told })
	expect(object{"using": e.uri("b/unused.yaml")}, "unused[] true")
}
