package runner

import (
	"strings"
	"testing"

	"maestro-tools/analysis/git/gittest"
	"maestro-tools/engine/session"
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
