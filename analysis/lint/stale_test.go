package lint

import (
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

func TestTheFixOfAStaleSelectorGoesWhereItsValueIsWritten(t *testing.T) {
	const hole = app.Hole
	for _, c := range []struct{ steps, old, new, want string }{
		{`- tapOn: {id: pay}`, "pay", "buy: now", `- tapOn: {id: "buy: now"}`},
		{`- tapOn: {id: 'pay'}`, "pay", "it's", `- tapOn: {id: 'it''s'}`},
		{`- tapOn: {id: "row-${N}"}`, "row-" + hole, "item-" + hole, `- tapOn: {id: "item-${N}"}`},
		{`- runFlow: {env: {A: pay}, commands: [tapOn: {id: "${A}"}]}`, "pay", "buy", `{env: {A: buy}, commands: [tapOn: {id: "${A}"}]}`},
		{"- runScript: page.js\n- tapOn: {id: '${output.pay}'}", "pay", "buy", "output.pay = 'buy'"},
		{"- runScript: page.js\n- tapOn: {id: '${output.pay}'}", "pay", "it's", ""},
		{"- runScript: page.js\n- tapOn: {id: '${output.pay}-now'}", "pay-now", "buy", ""},
	} {
		ws, folder := workspace.New(""), t.TempDir()
		path := filepath.Join(folder, "flow.yaml")
		ws.SetBuffer(path, steps(c.steps+"\n- assertNotVisible: {id: pay}"))
		ws.SetBuffer(filepath.Join(folder, "page.js"), "output.pay = 'pay'")
		linter := New(ws)
		linter.SetStale(drift.Stale{path: {{IsID: true, Pattern: c.old}: {Pattern: c.new}}})
		got, warnings := "", 0
		for _, d := range linter.Check(path) {
			if d.Code != staleSelector.Code {
				continue
			} else if warnings++; d.Fixes != nil {
				edit := d.Fixes[0].Edits[0]
				got = edit.Span.File.Apply([]source.Edit{edit})
			}
		}
		if warnings != 1 || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: %d warnings, and the fix gives %q", c.steps, warnings, got)
		}
	}
}
