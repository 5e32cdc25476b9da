package runner

import (
	"fmt"
	"strings"
	"testing"

	"maestro-tools/analysis/git/gittest"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/devicetest/fake"
)

func TestOnlyChangedFlowsRun(t *testing.T) {
	r, request := onFakeDevice(t, fake.New()), requestFor("flows")
	request.ChangedSince = "HEAD"
	inFolder(t, `
-- App.tsx --
<A testID="pay"/>
-- flows/config.yaml --
executionOrder: {flowsOrder: [first, pay, last]}
-- flows/first.yaml --
FLOW
-- flows/pay.yaml --
FLOW
- assertNotVisible: {id: pay}
-- flows/last.yaml --
FLOW
-- flows/other.yaml --
FLOW
`)
	expect := func(exit int, lines ...string) {
		t.Helper()
		output := play(t, r, request, exit)
		for _, line := range lines {
			if !strings.Contains(output, line) {
				t.Errorf("%q is not in:\n%s", line, output)
			}
		}
	}
	expect(session.ExitFailed, "flows/first.yaml is not in a git repository")
	repository := gittest.New(t, ".")
	repository.Commit("add", "")
	expect(0, "may concern 0 of 4 flows", "No flow is left to run.")
	repository.Write("-- App.tsx --\n<A testID=\"buy\"/>\n")
	expect(0, "flows/pay.yaml: the id `pay` traces to App.tsx, which changed", "flows/first.yaml: it comes before flows/pay.yaml", "2 passed")
	repository.Write("-- flows/config.yaml --\n")
	expect(0, "flows/other.yaml: its settings in flows/config.yaml changed", "4 passed")
	request.ChangedSince = "nowhere"
	expect(session.ExitFailed, "has no commit `nowhere`")
}

func TestOnlyChangedSeesAllThatAFlowReads(t *testing.T) {
	inFolder(t, `
-- ci.env --
A=1
-- flows/a.yaml --
FLOW
- runFlow: ../shared/login.yaml
- assertScreenshot: home
- assertScreenshot: shots/${A}/cart
-- flows/home.png --
1
-- shared/login.yaml --
FLOW
`)
	repository := gittest.New(t, ".")
	shared := repository.Beside("shared")
	shared.Commit("add", "")
	repository.Commit("add", "")
	expect := func(want string) {
		t.Helper()
		request := requestFor("flows")
		request.ChangedSince, request.MadeFrom = "HEAD", []string{"ci.env"}
		run := &test{Request: request}
		run.Workspace = Workspace(request)
		var err error
		run.plan, err = suite.Discover(run.Workspace, request.Selection)
		if err != nil {
			t.Fatal(err)
		}
		err = run.keepChanged(t.Context())
		if got := fmt.Sprint(run.plan.Warnings); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q is not in %s, %v", want, got, err)
		}
	}
	expect("0 of 1")
	for file, want := range map[string]string{
		"ci.env":                   "its settings in ci.env changed",
		"flows/home.png":           "its reference picture flows/home.png changed",
		"flows/shots/ios/cart.png": "its reference picture flows/shots/ios/cart.png changed",
		"flows/shots/ios/else.png": "0 of 1",
	} {
		repository.Write("-- " + file + " --\nA=2\n")
		expect(want)
		repository.Commit("change", "")
	}
	shared.Commit("older than the flows' last commit", "-- login.yaml --\nappId: a\n---\n- back\n")
	repository.Git("commit", "--quiet", "--allow-empty", "--message", "leave the submodule where it was")
	expect("its subflow shared/login.yaml changed")
	repository.Commit("move the submodule", "")
	expect("0 of 1")
	shared.Write("-- login.yaml --\nappId: b\n---\n- back\n")
	expect("its subflow shared/login.yaml changed")
}

func TestARefAfterASpaceGetsAHint(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW")
	r, request := New("", nil), requestFor("origin/main", "a.yaml")
	t.Setenv("MAESTRO_RUN_CACHE", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	holds(t, play(t, r, request, 1), 0, "--only-changed")
	request.ChangedSince = "HEAD"
	holds(t, play(t, r, request, 1), 1, "write `--only-changed=origin/main`")
}
