package lint

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

func TestBlocking(t *testing.T) {
	const expression = "- inputText: ${1 + 1}"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"warnings do not block": {files{"flow.yaml": steps("- tapOn: Yes"), "maestro-run.toml": "[rules]\nmisread-scalar = \"error\""}, ""},
		"each fault once, where it is": {files{
			"flow.yaml": steps("- runFlow: a.yaml\n- runFlow: a.yaml"), "a.yaml": steps("- tapOn\n- runScript: a.js"), "a.js": "(",
		}, "a.yaml:3:3 missing-argument\na.js:1:2 javascript-syntax"},
		"the root's mode judges a subflow": {files{
			"flow.yaml": steps("- runFlow: js/a.yaml"), "js/a.yaml": steps(expression), "js/maestro-run.toml": `expressions = "javascript"`,
		}, "js/a.yaml:3:14 expression-in-lookup-mode"},
		"a rule can be turned down": {files{"flow.yaml": steps("- runFlow: a.yaml"), "maestro-run.toml": "[rules]\nmissing-file = \"warning\""}, ""},
		"the parser cannot":         {files{"flow.yaml": steps("- tapOn # maestro-ls: ignore missing-argument")}, "flow.yaml:3:3 missing-argument"},
		"broken settings":           {files{"flow.yaml": steps("- back"), "maestro-run.toml": `expressions = "js"`}, "maestro-run.toml:1:16 invalid-settings"},
		"no such file":              {files{}, "flow.yaml:1:1 unreadable-file"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(c.files.write(t), "flow.yaml")
			if got := brief(New(workspace.New("")).Blocking(path)); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

// chain has flows 0 to length, each of which includes the next some times.
func chain(length, times int, last string) files {
	all := files{fmt.Sprintf("%d.yaml", length): steps(last)}
	for i := range length {
		all[fmt.Sprintf("%d.yaml", i)] = steps(strings.Repeat(fmt.Sprintf("- runFlow: %d.yaml\n", i+1), times))
	}
	return all
}

func TestIncludesNestSixtyFourDeep(t *testing.T) {
	if found := chain(64, 1, "- back").check(t); len(found) > 0 {
		t.Errorf("at the limit: %s", brief(found))
	}
	if got, want := brief(chain(66, 1, "- back").check(t)), "0.yaml:3:12 broken-include\n1.yaml:3:12 include-depth"; got != want {
		t.Errorf("past the limit: got\n%s\nwant\n%s", got, want)
	}
}

// This has 2^40 ways down, so it ends only if no file is judged twice.
func TestDoubleIncludesAreJudgedOnce(t *testing.T) {
	all := chain(40, 2, "- inputText: ${USER} ${output.x}\n- tapOn")
	if found := problems(all.check(t)); len(found) != 2*40+1 {
		t.Errorf("got %d problems", len(found))
	}
	found := New(workspace.New("")).Blocking(absolute(t, "0.yaml"))
	if len(found) != 1 || len(found[0].Notes) != 40 {
		t.Errorf("got %s", brief(found))
	}
}

func TestFollowsEdits(t *testing.T) {
	folder := files{"flow.yaml": steps("- runFlow: a.yaml")}.write(t)
	ws := workspace.New("")
	linter, root, subflow := New(ws), filepath.Join(folder, "flow.yaml"), filepath.Join(folder, "a.yaml")
	for _, edit := range []struct{ text, want string }{
		{"- tapOn", "broken-include"}, {"- back", ""}, {"- runFlow: flow.yaml", "include-cycle"}, {"", "missing-file"},
	} {
		if ws.CloseBuffer(subflow); edit.text != "" {
			ws.SetBuffer(subflow, steps(edit.text))
		}
		if got := strings.TrimPrefix(brief(linter.Check(root)), "flow.yaml:3:12 "); got != edit.want {
			t.Errorf("after %q: got %q, want %q", edit.text, got, edit.want)
		}
	}
}

func TestSilenceRemovesTheDiagnostic(t *testing.T) {
	for text, fixes := range map[string]int{
		"- tapOn:\n    text: Yes":                 2,
		"- inputText: |\n    one\n    ${1 + 1}":   1,
		"- runScript: a.js\n-- a.js --\n  var =;": 2,
	} {
		all := filesOf(steps(text))
		found := all.check(t)
		d := found[len(found)-1]
		var silenced []files
		for _, fix := range New(workspace.New("")).Silence(d) {
			silenced = append(silenced, all.after(fix))
		}
		if len(silenced) != fixes {
			t.Errorf("%q: got %d fixes, want %d", text, len(silenced), fixes)
		}
		for _, after := range silenced {
			if left := after.check(t); len(left) > 0 {
				t.Errorf("%q still has %s", after, brief(left))
			}
		}
	}
}

// editIn returns an edit, with its check, to one of many flows that share a subflow.
func editIn(flows int, folder string) func() source.Diagnostics {
	ws := workspace.New("")
	text := steps("- runFlow:\n    file: sign-in.yaml\n    env:\n      USER: ann\n- runFlow: sign-in.yaml\n- inputText: ${OTHER} ${output.token}")
	ws.SetBuffer(filepath.Join(folder, "sign-in.yaml"), steps("- inputText: ${USER}"))
	path := ""
	for i := range flows {
		path = filepath.Join(folder, fmt.Sprintf("%d.yaml", i))
		ws.SetBuffer(path, text)
		_, _ = ws.Flow(path)
	}
	linter := New(ws)
	return func() source.Diagnostics {
		ws.SetBuffer(path, text)
		return linter.Check(path)
	}
}

// Allocations stand in for time, which a busy machine would blur.
func TestAnEditCostsTheSameInAnyWorkspace(t *testing.T) {
	cost := func(flows int) float64 {
		edit := editIn(flows, t.TempDir())
		return testing.AllocsPerRun(5, func() { edit() })
	}
	if small, large := cost(10), cost(2000); large > small*1.05 {
		t.Errorf("%v allocations among 10 flows, %v among 2000", small, large)
	}
}

func BenchmarkEdit(b *testing.B) {
	for _, flows := range []int{10, 10_000} {
		b.Run(fmt.Sprintf("flows=%d", flows), func(b *testing.B) {
			edit := editIn(flows, b.TempDir())
			for b.Loop() {
				edit()
			}
		})
	}
}

func BenchmarkCheck(b *testing.B) {
	const fiveLines = "- tapOn:\n    id: row_${N}\n    index: 1\n- inputText: \"Café ${USER}\"\n- assertVisible: Saved.*\n"
	for _, lines := range []int{50, 500, 5000, 50_000} {
		b.Run(fmt.Sprintf("lines=%d", lines), func(b *testing.B) {
			ws, path := workspace.New(""), filepath.Join(b.TempDir(), "flow.yaml")
			linter, text := New(ws), "appId: a\nenv:\n  N: 1\n---\n"+strings.Repeat(fiveLines, lines/5)
			for b.Loop() {
				ws.SetBuffer(path, text)
				linter.Check(path)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*lines), "ns/line")
		})
	}
}
