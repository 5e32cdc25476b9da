package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

const header = "appId: a\n---\n"

// write saves files in a new folder, which becomes the working directory.
func write(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	t.Chdir(folder)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestScanTakesMaestrosFilesOnly(t *testing.T) {
	ours := map[string]string{
		".maestro/a flow é.yml": header + "- runFlow: ../shared/empty.yaml\n- runScript: a.js\n",
		".maestro/a.js":         "",
		".maestro/config.yaml":  "flows: '*'\n",
		"shared/empty.yaml":     "",
		"broken/header.yaml":    "appID: a\n---\n- tapon: \"x\n",
		"broken/no-header.yaml": "- tapOn: x\n",
		"broken/separator.yaml": "appId: a\ntags:\n- x\n- launchApp\n",
		"broken/utf16.yaml":     "\xff\xfe" + strings.Join(strings.Split(header+"- back\n", ""), "\x00"),
		"old-mac.yaml":          "appId: a\r---\r- back\r",
		"web.yaml":              "url: http://localhost\n---\n- opne\n",
		"maestro-run.toml":      "",
		"build/keep/unhid.yaml": header + "- back\n",
	}
	all := map[string]string{
		".gitignore":                "build/*\n!build/keep\n",
		"build/a.yaml":              header + "- back\n",
		"node_modules/x/a.yaml":     header + "- back\n",
		".github/workflows/ci.yaml": "on: push\njobs:\n  a:\n    steps:\n      - run: make\n",
		"ansible.yaml":              "- name: a\n  retry: 3\n  action: ping\n",
		"words.yaml":                "- back\n- front\n",
		"electron.yml":              "appId: a\nfiles:\n  - dist\n",
		"kubernetes.yaml":           "kind: A\n---\nkind: B\n",
		"server/config.yaml":        "port: 80\n",
		"other.js":                  "(",
	}
	var want, got []string
	for name, text := range ours {
		all[name], want = text, append(want, name)
	}
	folder := write(t, all)
	for _, path := range New("").Scan(folder) {
		got = append(got, source.DisplayPath(path))
	}
	if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if !Ignored(folder, filepath.Join(folder, "build/a.yaml")) || Ignored(folder, filepath.Join(folder, "build/keep/unhid.yaml")) {
		t.Error("Ignored disagrees with Scan")
	}
}

func TestGraphFollowsBuffersAndTheDisk(t *testing.T) {
	folder := write(t, map[string]string{"a.yaml": header + "- runFlow: {file: b.yaml, env: {X: 1}}\n", "b.yaml": header + "- runFlow: c.yaml\n"})
	a, b, c := filepath.Join(folder, "a.yaml"), filepath.Join(folder, "b.yaml"), filepath.Join(folder, "c.yaml")
	ws := New("")
	ws.Scan(folder)
	if above := ws.Above(c); len(above) != 2 || above[0].File.Path != b || !ws.IsPassed(b, "X") {
		t.Errorf("%d flows lead to the missing file", len(above))
	}
	ws.SetBuffer(a, header+"- back\n")
	if f, _ := ws.Flow(a); f.Steps[0].Command.Name != "back" || ws.Callers(b) != nil || ws.IsPassed(b, "X") {
		t.Error("the buffer must win over the disk")
	}
	if err := os.WriteFile(c, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, path := range ws.Known(folder) {
		ws.Forget(path)
	}
	if ws.Stat(c) != nil {
		t.Error("a new file must be seen once its folder is forgotten")
	}
}

func TestSymbolicLinksEnd(t *testing.T) {
	folder := write(t, map[string]string{"a.yaml": header + "- runFlow: left/a.yaml\n- runFlow: right/a.yaml\n"})
	if os.Symlink(".", "left") != nil || os.Symlink(".", "right") != nil {
		t.Skip("symbolic links cannot be made here")
	}
	if found := New("").Scan(folder); len(found) < 2 || len(found) > maxAliases+1 {
		t.Errorf("got %d files", len(found))
	}
}

func TestSettings(t *testing.T) {
	folder := write(t, map[string]string{
		"suite/maestro-run.toml": "\uFEFFexpressions = 'javascript'\r\nserve = \"app\" # here\r\nvariables = [\"A\"]\r\nenv.B = \"b\"\r\n[profiles.ci]\r\nenv = { \"C\" = \"c\" }\r\n",
		"suite/deep/a.yaml":      header + "- runFlow: ../../shared.yaml\n",
		"shared.yaml":            header + "- back\n",
	})
	ws := New("")
	ws.Scan(folder)
	s := ws.Settings(filepath.Join(folder, "suite/deep/a.yaml"))
	if s.Diagnostics != nil || s.Expressions != flow.JavaScriptMode || s.Serve != filepath.Join(folder, "suite/app") {
		t.Errorf("got %+v", s)
	}
	var given []string
	for _, place := range s.Given() {
		given = append(given, place.Span.Text()+"="+place.Value)
	}
	if !slices.Equal(given, []string{"A=", "B=b", "C=c"}) {
		t.Errorf("given %q", given)
	}
	if ws.Settings(filepath.Join(folder, "shared.yaml")) != s {
		t.Error("a subflow without settings takes its caller's")
	}
	if New(flow.LookupMode).SettingsIn(filepath.Join(folder, "suite")).Expressions != flow.LookupMode {
		t.Error("a flag beats the file")
	}
}

func TestGlobsAreJavas(t *testing.T) {
	paths := []string{"x.yaml", "a/x.yaml", "a/b/é.yaml"}
	for glob, want := range map[string]string{
		"*": "x.yaml", "**": "x.yaml a/x.yaml a/b/é.yaml", "**/*.yaml": "a/x.yaml a/b/é.yaml", "a/*": "a/x.yaml", "./a/*": "", "a": "",
		"{x,a/x}.y?ml": "x.yaml a/x.yaml", "[!b-z]/**é.*": "a/b/é.yaml", `\x.yaml`: "x.yaml", "x+yaml": "",
	} {
		compiled, err := CompileGlob(glob)
		if err != nil {
			t.Fatalf("%s: %v", glob, err)
		}
		if got := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !compiled.MatchString(path) }); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", glob, got, want)
		}
	}
	for _, glob := range []string{"[a", "{a", "{a,{b}}", `a\`, "[z-a]"} {
		if _, err := CompileGlob(glob); err == nil {
			t.Errorf("%s compiles", glob)
		}
	}
}

func TestFlowsPastTheBudgetKeepTheirPlaceInTheGraph(t *testing.T) {
	const text = header + "- tapOn: A\n- runFlow: {file: sub.yaml, env: {X: 1}}\n"
	folder := write(t, map[string]string{"a.yaml": text, "b.yaml": text, "c.yaml": text})
	ws := New("")
	ws.SetBudget(12)
	ws.Scan(folder)
	expect := func(whole int) {
		t.Helper()
		calls := ws.Callers(filepath.Join(folder, "sub.yaml"))
		for _, call := range calls {
			if !slices.Contains(call.Flow.Steps, call.Slot.Step) {
				t.Error("a call is not a step of its flow")
			}
			whole -= len(call.Flow.Steps) - 1
		}
		if len(calls) != 3 || whole != 0 {
			t.Errorf("%d calls, and %d whole flows too few", len(calls), whole)
		}
	}
	expect(1)
	ws.Reach(ws.Flows()...)
	expect(3)
	ws.Trim()
	expect(0)
}
