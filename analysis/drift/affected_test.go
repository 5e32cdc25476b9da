package drift

import (
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/git/gittest"
	"maestro-tools/analysis/workspace"
)

func TestWhichFlowsAChangeConcerns(t *testing.T) {
	r := gittest.New(t, t.TempDir())
	t.Chdir(r.Folder)
	r.Commit("add", screen(hasPay)+flowOf(tapPay+"\n- runScript: a.js")+`
-- src/B.tsx --
<B>Sign in</B>
-- flows/a.js --
output.a = 1
-- flows/b.yaml --
appId: a
---
- runFlow: sub/c.yaml
-- flows/sub/c.yaml --
appId: a
---
- tapOn: Sign in
-- flows/maestro-run.toml --
secrets = []
`)
	for _, c := range []struct{ change, a, b string }{
		{change: "-- README.md --\nx\n-- src/C.tsx --\n<C>Other</C>\n-- other/maestro-run.toml --\n#"},
		{change: flowOf("- back"), a: "it changed"},
		{change: "-- flows/a.js --\noutput.a = 2", a: "its script flows/a.js changed"},
		{change: "-- flows/sub/c.yaml --\n", b: "its subflow flows/sub/c.yaml changed"},
		{change: "-- flows/maestro-run.toml --\n", a: "its settings in flows/maestro-run.toml changed", b: "its settings in flows/maestro-run.toml changed"},
		{change: screen(hasPay + "; x()"), a: "the id `pay` traces to src/A.tsx, which changed"},
		{change: screen(hasBuy), a: "the id `pay` traces to src/A.tsx, which changed"},
		{change: "-- src/New.tsx --\n" + hasPay, a: "the id `pay` traces to src/New.tsx, which changed"},
		{change: "-- src/B.tsx --\n", b: "in flows/sub/c.yaml, the text `Sign in` traces to src/B.tsx, which changed"},
	} {
		expect := func(ref string) {
			t.Helper()
			ws := workspace.New("")
			a, _ := ws.Flow(filepath.Join(r.Folder, "flows/a.yaml"))
			b, _ := ws.Flow(filepath.Join(r.Folder, "flows/b.yaml"))
			reasons, err := Affected(t.Context(), ws, []*flow.Flow{a, b}, nil, ref)
			if err != nil || reasons[a.File.Path] != c.a || reasons[b.File.Path] != c.b {
				t.Errorf("since %s, after\n%s\ngot %q, %v", ref, c.change, reasons, err)
			}
		}
		r.Git("switch", "--detach", "main")
		r.Write(c.change)
		expect("HEAD")
		r.Commit("change", "")
		expect("main")
	}
}

func TestAWitnessNeedsNoGit(t *testing.T) {
	ws, folder := workspace.New(""), t.TempDir()
	path := filepath.Join(folder, "a.yaml")
	ws.SetBuffer(path, strings.SplitN(flowOf(tapPay), "\n", 2)[1])
	apps := app.NewApps(ws)
	tracer, witness := NewTracer(ws, apps), Witness{}
	for _, c := range []struct{ source, want string }{
		{hasBuy, ""}, {hasPay, ""}, {hasBuy, "pay by an edit to buy"}, {`<A testID="order"/>`, "pay by an edit to order"}, {"", "pay by an edit"}, {hasPay, ""},
	} {
		apps.SetBuffer(filepath.Join(folder, "A.tsx"), c.source)
		suites, err := tracer.Trace(t.Context(), []string{path}, folder)
		stale := Stale{}
		if witness.Observe(suites, stale); err != nil || summary(stale) != c.want {
			t.Errorf("with %s: got %q, %v", c.source, summary(stale), err)
		}
	}
}
