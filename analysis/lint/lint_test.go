package lint

import (
	"fmt"
	"path/filepath"
	"slices"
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
	if found := problems(all.check(t)); len(found) != 2*40+2 {
		t.Errorf("got %d problems", len(found))
	}
	found := New(workspace.New("")).Blocking(absolute(t, "0.yaml"))
	if len(found) != 1 || len(found[0].Notes) != 40 {
		t.Errorf("got %s", brief(found))
	}
}

// clique has flows that all include each other.
func clique(t testing.TB, size int) (paths []string) {
	all := files{}
	for i := range size {
		var text strings.Builder
		for other := range size - 1 {
			fmt.Fprintf(&text, "- runFlow: %d.yaml\n", (i+1+other)%size)
		}
		all[fmt.Sprintf("%d.yaml", i)] = steps(text.String())
	}
	folder := all.write(t)
	for name := range all {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

func TestARunOfManyFlowsHasEachErrorOnce(t *testing.T) {
	if found := New(workspace.New("")).Blocking(clique(t, 10)...); len(found) != 10*9 {
		t.Errorf("got %d errors for 90 includes", len(found))
	}
}

func BenchmarkClique(b *testing.B) {
	for _, size := range []int{50, 100, 150} {
		paths := clique(b, size)
		for name, judge := range map[string]func(*Linter){
			"test": func(l *Linter) { l.Blocking(paths...) },
			"check": func(l *Linter) {
				for _, path := range paths {
					l.Check(path)
				}
			},
		} {
			b.Run(fmt.Sprintf("%s/flows=%d", name, size), func(b *testing.B) {
				for b.Loop() {
					judge(New(workspace.New("")))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*size*(size-1)), "ns/include")
			})
		}
	}
}

func TestAChangeReachesOnlyThoseWhoCanSeeIt(t *testing.T) {
	const reads = "- inputText: ${NAME}\n- evalScript: ${output.a = 1}\n- tapOn: A"
	folder := files{
		"passes.yaml": steps("- runFlow: {file: sub.yaml, env: {NAME: ann}}"), "omits.yaml": steps("- runFlow: sub.yaml"),
		"sub.yaml": steps(reads), "maestro-run.toml": `expressions = "javascript"`,
	}.write(t)
	sub := filepath.Join(folder, "sub.yaml")
	for edited, want := range map[string]string{
		reads + "\n- tapOn: ${NAME + 1}":            "",
		strings.Replace(reads, "= 1", "= 2", 1):     "",
		"- back\n" + reads:                          "omits.yaml", // its hint leads to the line that moved
		reads + "\n- tapOn: ${OTHER}":               "omits.yaml passes.yaml",
		reads + "\n- tapOn":                         "omits.yaml passes.yaml",
		strings.Replace(reads, "put.a", "put.b", 1): "omits.yaml passes.yaml",
	} {
		ws := workspace.New("")
		linter := New(ws)
		for _, path := range ws.Scan(folder) {
			linter.Check(path)
		}
		var got []string
		for _, path := range linter.Change(sub, func(string) bool { return true }, func() { ws.SetBuffer(sub, steps(edited)) }).Files {
			if path != sub {
				got = append(got, filepath.Base(path))
			}
		}
		slices.Sort(got)
		if strings.Join(slices.Compact(got), " ") != want {
			t.Errorf("%q reaches %q, want %q", edited, got, want)
		}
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
