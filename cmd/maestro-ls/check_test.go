package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

const flowHeader = "appId: a\n---\n"

// enter makes a folder of files the working directory.
func enter(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o640); err != nil {
			t.Fatal(err)
		}
	}
}

func execute(args ...string) (status int, output string) {
	var out strings.Builder
	return run(args, strings.NewReader(""), &out, &out), out.String()
}

func TestExitStatusAndText(t *testing.T) {
	enter(t, map[string]string{
		"clean/a.yaml":            flowHeader + "- inputText: ${USER}\n",
		"warned.yaml":             flowHeader + "- tapOn: Yes\n",
		"js.yaml":                 flowHeader + "- inputText: ${1 + 1}\n",
		"caller.yaml":             flowHeader + "- runFlow: js.yaml\n",
		"other/notes.txt":         "- back\n",
		"strict/maestro-run.toml": "variables = []\n",
		"strict/a.yaml":           flowHeader + "- runFlow: {file: sub/b.yaml, env: {A: 1}}\n- tapOn\n",
		"strict/sub/b.yaml":       flowHeader + "- inputText: ${A}\n",
	})
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"check clean", 0, "Checked 1 file: 1 hint (--hints shows hints).\n"},
		{"check --hints clean", 0, "clean/a.yaml:3:16: hint: "},
		{"check warned.yaml", 0, "  3 | - tapOn: Yes\n    |          ^^^\n"},
		{"check js.yaml", 1, "valid Maestro"},
		{"check --expressions javascript js.yaml", 0, "no problems"},
		{"check --format json --expressions javascript js.yaml", 0, "[]\n"},
		{"check caller.yaml", 1, "js.yaml:3:14: error: "},
		{"check other", 0, "No Maestro files found."},
		{"check other/notes.txt", 1, "[missing-header]"},
		{"check strict/sub/b.yaml", 0, "no problems"},
		{"check none.yaml", 2, "none.yaml: "},
		{"check --format xml", 2, "text, json, sarif or github"},
		{"check --expressions js", 2, "lookup or javascript"},
		{"chek", 2, "check"},
		{"explain missing-file", 0, "## missing-file"},
		{"explain nothing", 2, "no rule"},
		{"schema", 0, `"tapOn"`},
		{"--version", 0, "maestro-ls "},
	} {
		if status, output := execute(strings.Fields(c.args)...); status != c.status || !strings.Contains(output, c.says) {
			t.Errorf("%s: status %d, want %d and %q in:\n%s", c.args, status, c.status, c.says, output)
		}
	}
}

func TestFormatsForMachines(t *testing.T) {
	enter(t, map[string]string{"a, b/é.yaml": flowHeader + "- {tapOn: {text: 😀, 5%: 1}}\n"})
	decode := func(format string, into any) {
		if _, output := execute("check", "--format", format); json.Unmarshal([]byte(output), into) != nil {
			t.Fatalf("%s: %s", format, output)
		}
	}
	var found []map[string]any
	decode("json", &found)
	message := found[0]["message"].(string)
	want := map[string]any{
		"file": "a, b/é.yaml", "line": 3.0, "column": 21.0, "endLine": 3.0, "endColumn": 23.0, "severity": "error", "code": "unknown-key", "message": message,
	}
	if len(found) != 1 || !reflect.DeepEqual(found[0], want) {
		t.Errorf("json: %v", found)
	}

	annotation := "::error file=a%2C b/é.yaml,line=3,col=21,endLine=3,endColumn=23,title=unknown-key::unknown key `5%25` in"
	if _, output := execute("check", "--format", "github"); !strings.HasPrefix(output, annotation) {
		t.Errorf("github: %s", output)
	}

	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine, StartColumn int }
					}
				}
			}
		}
	}
	decode("sarif", &log)
	result := log.Runs[0].Results[0]
	place := result.Locations[0].PhysicalLocation
	if log.Version != "2.1.0" || result.Level != "error" || log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID != result.RuleID ||
		place.ArtifactLocation.URI != "a,%20b/%C3%A9.yaml" || place.Region.StartLine != 3 || place.Region.StartColumn != 21 {
		t.Errorf("sarif: %+v", result)
	}
}

func TestFixMendsWhatIsSafeAndKeepsTheRest(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n")
	enter(t, map[string]string{"real/a.yaml": windows.Replace("\uFEFFappId: a # mine\n- tapon: Yes\n- launchApp:\n- pressKey: Return\n")})
	path := "link.yaml"
	if os.Symlink("real/a.yaml", path) != nil {
		path = "real/a.yaml"
	}
	if status, output := execute("check", "--fix", path); status != 1 || !strings.HasSuffix(output, "1 error. Fixed 4 problems.\n") {
		t.Errorf("status %d:\n%s", status, output)
	}
	got, _ := os.ReadFile("real/a.yaml")
	if want := windows.Replace("\uFEFFappId: a # mine\n---\n- tapOn: \"Yes\"\n- launchApp\n- pressKey: Return\n"); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	entries, _ := os.ReadDir("real")
	if info, _ := entries[0].Info(); len(entries) != 1 || runtime.GOOS != "windows" && info.Mode() != 0o640 {
		t.Errorf("%d files, and the mode is %v", len(entries), info.Mode())
	}
}

func TestNoFormatShowsASecret(t *testing.T) {
	header := func(entry string) string { return "appId: a\nenv:\n  " + entry + "\n---\n- back\n" }
	enter(t, map[string]string{
		"maestro-run.toml": "secrets = ['CARD']\nenv = { DB_PASSWORD = 'canary-toml' }\n",
		"colon.yaml":       header("PASSWORD: canary: 1"),
		"alias.yaml":       header("PASSWORD: *canary"),
		"comment.yaml":     header("PASSWORD: canary #canary2"),
		"number.yaml":      header("CARD: 0777123"),
		"open.yaml":        header(`API_KEY: "canary`),
		"inline.yaml":      flowHeader + "- runFlow: {file: alias.yaml, env: {TOKEN: canary-inline}, nope: 1}\n- runScript: a.js\n",
		"other.yaml":       flowHeader + "- canary-toml\n- canary-inline\n- evalScript: ${output.token = 'canary-code'}\n",
		"a.js":             "const password = 'canary-js' +;\n",
		"bad/a.yaml":       flowHeader + "- back\n", "bad/maestro-run.toml": "env = { TOKEN = canary-bare }\n",
	})
	for _, format := range []string{"text", "json", "sarif", "github"} {
		if status, output := execute("check", "--hints", "--format", format); status != 1 || strings.Contains(output, "canary") || strings.Contains(output, "777123") {
			t.Errorf("%s: status %d:\n%s", format, status, output)
		}
	}
	const want = "  3 | - runFlow: {file: alias.yaml, env: {TOKEN: ***}, nope: 1}\n    |                                                  ^^^^\n"
	if _, output := execute("check", "inline.yaml"); !strings.Contains(output, "inline.yaml:3:60: ") || !strings.Contains(output, want) {
		t.Errorf("the position or the carets moved:\n%s", output)
	}
}

func TestFixKeepsLinksAndLeavesOthersFilesAlone(t *testing.T) {
	const mistaken, fixed = flowHeader + "- tapon: A\n", flowHeader + "- tapOn: A\n"
	enter(t, map[string]string{
		"a.yaml": mistaken, "locked.yaml": mistaken, "node_modules/kit/b.yaml": mistaken, "node_modules/kit/c.yaml": mistaken,
		"main.yaml": flowHeader + "- runFlow: node_modules/kit/b.yaml\n",
	})
	if errors.Join(os.Link("a.yaml", "hard.txt"), os.Symlink("a.yaml", "soft.yaml"), os.Symlink("node_modules/kit/c.yaml", "c.yaml"), os.Chmod("locked.yaml", 0o444)) != nil {
		t.Skip("links cannot be made here")
	}
	before, _ := os.Stat("a.yaml")
	status, output := execute("check", "--fix")
	if status != 1 || !strings.Contains(output, "locked.yaml is not fixed: it is read-only") || strings.Contains(output, "cannot write") {
		t.Errorf("status %d:\n%s", status, output)
	}
	for name, want := range map[string]string{
		"a.yaml": fixed, "hard.txt": fixed, "locked.yaml": mistaken, "node_modules/kit/b.yaml": mistaken, "node_modules/kit/c.yaml": mistaken,
	} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	// The same file has the same owner.
	if after, _ := os.Stat("soft.yaml"); !os.SameFile(before, after) {
		t.Error("the file was replaced")
	}
}

func TestASuiteForMaestroGetsOneClosingLineAndEachHintOnce(t *testing.T) {
	const text = flowHeader + "- inputText: ${APP}\n- runFlow: sub.yaml\n"
	enter(t, map[string]string{
		".maestro/a.yaml": text, ".maestro/b.yaml": text + "- runScript: b.js\n", ".maestro/b.js": "output.id = 1",
		".maestro/sub.yaml": flowHeader + "- evalScript: ${1}\n- inputText: ${output.id + 1}\n",
	})
	_, output := execute("check", "--hints")
	_, last, _ := strings.Cut(output, "2 errors, 1 hint.\n")
	if !strings.HasPrefix(last, "2 errors are valid Maestro") || !strings.Contains(last, "`maestro-run init`") || !strings.Contains(output, "(in 2 files)") {
		t.Error(output)
	}
	if _, output := execute("check", "--expressions", "lookup"); strings.Contains(output, "init") {
		t.Errorf("no setting helps against a flag:\n%s", output)
	}
	if _, output := execute("check", "--expressions", "javascript", ".maestro/sub.yaml"); !strings.Contains(output, "no problems") {
		t.Errorf("a subflow alone must see its callers' scripts:\n%s", output)
	}
}
