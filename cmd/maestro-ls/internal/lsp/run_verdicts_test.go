//go:build unix

package lsp

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/engine/event"
)

// remembers is a page that stays signed in.
const remembers = `<button onclick="localStorage.in = 1; location.reload()">Sign in</button><p id=p></p>
<script>p.textContent = localStorage.in ? 'Signed in' : 'Signed out'</script>`

const remembersHeader = "url: ${MAESTRO_SERVE_URL}/in.html\n"

func sees(text string) string {
	return "- extendedWaitUntil: {visible: '" + text + "', timeout: 500}\n"
}

func verdicts(events []event.Event) (all []string) {
	for _, e := range events {
		if e.Kind == event.FlowStart {
			all = append(all, e.Name)
		} else if e.Kind == event.FlowEnd {
			all[len(all)-1] += " " + string(e.Status)
		}
	}
	return all
}

// explore runs as a test explorer does, and returns the verdicts in order.
func (r *runner) explore(arguments object) []string {
	r.t.Helper()
	_, err := r.execute(runCommand, arguments)
	r.check(err)
	var events []event.Event
	for len(events) == 0 || events[len(events)-1].Kind != event.RunEnd {
		var params eventParams
		r.check(protocol.Unmarshal([]byte(r.heardOf("maestro/event", "")), &params))
		events = append(events, params.Event)
	}
	return verdicts(events)
}

func TestAFoldersVerdictsAreThoseOfTheCommandLine(t *testing.T) {
	t.Parallel()
	checks := func(text string) string {
		return remembersHeader + "---\n- launchApp\n- runFlow: {file: ../parts/see.yaml, env: {TEXT: " + text + "}}\n"
	}
	r := startRunner(t, map[string]string{
		"app/in.html":        remembers,
		"config.yaml":        "flows: [tests/*, more/*]\nexcludeTags: [draft]\nexecutionOrder: {flowsOrder: [sign-in, stays]}\n",
		"tests/sign-in.yaml": checks("Signed out") + "- tapOn: Sign in\n- assertVisible: Signed in\n",
		"tests/fails.yaml":   checks("Signed out"),
		"more/stays.yaml":    checks("Signed in"),
		"tests/later.yaml":   "tags: [draft]\n" + checks("Signed out"),
		"tests/broken.yaml":  "tags: [draft]\n" + webHeader + "- tapon: A\n",
		"drafts/broken.yaml": webHeader + "- tapon: A\n",
		"parts/see.yaml":     webHeader + sees("${TEXT}"),
	}, object{})
	line := exec.Command(filepath.Join(filepath.Dir(realServer(t)), "maestro-run"), "test", "--headless", "--events", "-", "--test-output-dir", t.TempDir(), ".")
	line.Dir = r.root
	log, _ := line.Output() // one flow fails
	var events []event.Event
	for text := range strings.Lines(string(log)) {
		events = append(events, event.Event{})
		r.check(json.Unmarshal([]byte(text), &events[len(events)-1]))
	}
	expect := func(got []string, want ...string) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(verdicts(events), "sign-in passed", "stays passed", "fails failed")
	for range 2 { // cold, then warm
		expect(r.explore(object{"uris": []uri.URI{r.uri("")}}), verdicts(events)...)
	}
	expect(r.explore(object{"uris": []uri.URI{r.uri("tests")}, "except": []uri.URI{r.uri("tests/fails.yaml")}}), "sign-in passed")
	// A part of a flow goes on with the profile, and a flow that is picked runs whatever its tags, in an empty one.
	expect(r.explore(object{"uris": []uri.URI{r.uri("more/stays.yaml")}, "line": 2}), "stays passed")
	expect(r.explore(object{"uris": []uri.URI{r.uri("tests/later.yaml")}}), "later passed")
	if _, err := r.execute(runCommand, object{"uris": []uri.URI{r.uri("drafts")}}); err == nil {
		t.Error("a folder with no flow to run is not refused")
	}
}

func TestAFailureInASharedSubflowBelongsToItsFlow(t *testing.T) {
	t.Parallel()
	checks := func(text string) string {
		return webHeader + "- launchApp\n- runFlow: {file: parts/see.yaml, env: {TEXT: " + text + "}}\n"
	}
	r := startRunner(t, map[string]string{"a.yaml": checks("Absent"), "b.yaml": checks("More"), "parts/see.yaml": webHeader + sees("${TEXT}")}, object{})
	const failure = "parts/see.yaml:3 step-failed"
	r.run(r.offer("a.yaml", 1, "Run flow"), event.Failed)
	r.run(r.offer("b.yaml", 1, "Run flow"), event.Passed)
	r.run(r.offer("parts/see.yaml", 3, "Rerun a"), event.Failed)
	r.awaitCodes(failure)

	r.edit("a.yaml", checks("Row"))
	r.awaitCodes()
	r.edit("a.yaml", checks("Count 1"))
	r.run(r.offer("a.yaml", 1, "Run flow"), event.Failed)
	r.awaitCodes(failure)
	r.edit("a.yaml", strings.Replace(checks("Count 1"), "- runFlow", "- assertTrue: 'false'\n- runFlow", 1))
	r.run(r.offer("a.yaml", 1, "Run flow"), event.Failed)
	r.awaitCodes("a.yaml:4 step-failed")
}

func TestAMissingBrowserIsExplainedForAnEditor(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{
		"own/maestro-run.toml": "browser = \"absent-browser\"\nsource = false", "own/a.yaml": "url: about:blank\n---\n- launchApp\n",
	}, object{})
	if said := r.run(r.offer("own/a.yaml", 1, "Run flow"), event.Failed).Error; !strings.Contains(said, "`browser` in maestro-run.toml") {
		t.Errorf("the error is %q", said)
	}
}
