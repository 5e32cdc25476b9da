package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// list gives what `test --list` prints, with spaces between the flows, and its exit status.
func list(t *testing.T, commandLine string) (string, int) {
	t.Helper()
	given, err := flags.Parse(strings.Fields(commandLine))
	if err != nil {
		return err.Error(), session.ExitUsage
	}
	var out strings.Builder
	status := newRunner().List(t.Context(), given.Request, runner.Caller{Out: &out, Err: &out})
	return strings.Join(strings.Fields(out.String()), " "), status
}

func inUpstreamWorkspaces(t *testing.T) {
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	t.Chdir(filepath.Join(corpus, "upstream/maestro-orchestra/src/test/resources/workspaces"))
}

// The answers are those that Maestro's own tests expect.
func TestDiscoveryOnMaestrosWorkspaces(t *testing.T) {
	inUpstreamWorkspaces(t)
	for commandLine, want := range map[string]string{
		"000_individual_file/flow.yaml":                   "flow",
		"001_simple":                                      "flowA flowB",
		"001_simple/flowA.yaml 001_simple/flowB.yaml":     "flowA flowB",
		"002_subflows":                                    "flowA flowB",
		"003_include_tags --include-tags included":        "flowA",
		"004_exclude_tags --exclude-tags excluded":        "flowA flowC",
		"005_custom_include_pattern":                      "featureA/flowA featureB/flowB",
		"006_include_subfolders":                          "featureA/flowA featureB/flowB featureC/subfolder/flowC flowD",
		"007_empty_config":                                "flowA flowB",
		"008_literal_pattern":                             "featureA/flowA",
		"009_custom_config_fields":                        "flowA flowB",
		"010_global_include_tags --include-tags featureB": "flowA flowA_subflow flowB",
		"011_global_exclude_tags --exclude-tags featureA": "flowB flowC flowE",
		"013_execution_order":                             "flowB flowCWithCustomName flowD flowA",
		"014_config_not_null --config 014_config_not_null/config/another_config.yaml": "flowA",
		"016_normalized_media_paths":         "flows/main",
		"017_normalized_media_paths_subflow": "tests/core/test",
		"018_additional_config_files":        "flowA flowB",

		"001_simple 002_subflows 000_individual_file/flow.yaml": "flowA flowB 002_subflows/flowA 002_subflows/flowB 000_individual_file/flow",
	} {
		folder, _, _ := strings.Cut(strings.Fields(commandLine)[0], "/")
		got, status := list(t, commandLine+" --expressions javascript")
		got = strings.NewReplacer(folder+"/", "", ".yaml", "").Replace(got)
		if got != want || status != 0 {
			t.Errorf("%s: got %q with status %d; want %q", commandLine, got, status, want)
		}
	}
}

func TestMaestrosInvalidWorkspacesAreRefused(t *testing.T) {
	inUpstreamWorkspaces(t)
	folders, _ := filepath.Glob("e0*")
	for _, folder := range folders {
		commandLine := folder + "/workspace --expressions javascript"
		switch folder[:4] {
		case "e004":
			commandLine += " --include-tags parameterInclude --exclude-tags parameterExclude"
		case "e005":
			commandLine = folder + "/workspace/Flow.yaml"
		case "e014":
			// A declared divergence: a media file may lie outside the folder.
			if said, status := list(t, commandLine); status != 0 {
				t.Errorf("%s: status %d: %s", folder, status, said)
			}
			continue
		}
		if said, status := list(t, commandLine); status != session.ExitFailed {
			t.Errorf("%s: status %d: %s", folder, status, said)
		}
	}
	if len(folders) < 20 {
		t.Errorf("only %d workspaces", len(folders))
	}
}

func inFolder(t *testing.T, archive string) {
	files, err := txtar.FS(txtar.Parse([]byte(strings.ReplaceAll(archive, "FLOW", "appId: a\n---\n- back"))))
	folder := t.TempDir()
	if err != nil || os.CopyFS(folder, files) != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
}

func TestDiscovery(t *testing.T) {
	inFolder(t, `
-- s/config.yaml --
flows: ["*", "**/*"]
executionOrder: {flowsOrder: [z, slow, Named, nowhere, b]}
-- s/notes.txt --
-- s/z.yaml --
FLOW
-- s/slow.yml --
tags: [slow]
FLOW
-- s/a/n.yaml --
name: Named
FLOW
-- s/b.yaml --
FLOW
-- s/a.yaml --
FLOW
-- deep/a/b.yaml --
FLOW
-- broken/a.yaml --
FLOW
-- broken/b.yaml --
tags: [skip]
appId: a
---
- tapon: A
`)
	const cutOff = "warning: s/config.yaml:2:47: no flow has the name `nowhere`, so the rest of `flowsOrder` is not kept in order "
	for commandLine, want := range map[string]string{
		"s":                           cutOff + "s/z.yaml s/slow.yml s/a/n.yaml s/a.yaml s/b.yaml",
		"s --exclude-tags slow":       cutOff + "s/z.yaml s/a/n.yaml s/a.yaml s/b.yaml",
		"s --include-tags x,slow":     "warning: no flow has the tag `x` of `--include-tags` s/slow.yml",
		"s --include-tags=":           "maestro-run: `--include-tags` has an empty tag",
		"s --include-tags slow,":      "maestro-run: `--include-tags` has an empty tag",
		"s/a.yaml deep":               "maestro-run: there are no flows directly in `deep`",
		"s/a.yaml s/notes.txt":        "maestro-run: `s/notes.txt` is not a flow",
		"s/a.yaml s/config.yaml":      "s/a.yaml",
		"s s/a.yaml --shard 2/2":      cutOff + "s/a.yaml",
		"s/slow.yml --include-tags x": "s/slow.yml",
		"s/a.yaml:3:3":                "s/a.yaml",
		"s --include-tags x":          "maestro-run: the tags leave no flow to run",
		"deep":                        "maestro-run: there are no flows directly in `deep`",
		"nowhere":                     "maestro-run: `nowhere` does not exist",
		"broken --exclude-tags skip":  "warning: broken/b.yaml:4:3: its tags leave this flow out, but Maestro would refuse the run for its error: unknown command `tapon`; did you mean `tapOn`? broken/a.yaml",

		"s --api-key k":        "`--api-key` is for Maestro's cloud",
		"s --timeout 5s":       "`--timeout` takes a whole number, not `5s` (wait MS",
		"--events s/a.yaml s":  "`--events` names a file to write",
		"--output s/a.yaml s":  "`--output` names a file to write",
		"s --shard 3/2":        "`--shard` takes I/N",
		"s --shard-all 2 -s 2": "use `--shard-split` or `--shard-all`",
		"s --format xml":       "`--format` takes",
		"s -e PASSWORD":        "`-e` takes NAME=VALUE",
		"s/a.yaml --udid a -p ANDROID --no-ansi --no-reinstall-driver --format JUNIT --screen-size 10x10": "s/a.yaml",
	} {
		if got, status := list(t, commandLine); !strings.HasPrefix(got, want) || status == 0 && got != want {
			t.Errorf("%s: got %q; want %q", commandLine, got, want)
		}
	}
}

func TestATagMayFollowACommaAndASpace(t *testing.T) {
	given, _ := flags.Parse([]string{"--include-tags", "smoke, check out", "--include-tags=a", "--exclude-tags", "b ,c", "."})
	if got := fmt.Sprintf("%q%q", given.IncludeTags, given.ExcludeTags); got != `["smoke" "check out" "a"]["b" "c"]` {
		t.Error(got)
	}
}

func TestAnEmptyPathIsNotTheWorkingDirectory(t *testing.T) {
	if _, err := flags.Parse([]string{""}); err == nil {
		t.Error("it was taken")
	}
}

func TestCheckingASubflowIncludedTwiceAtEachOfFortyLevels(t *testing.T) {
	archive := "-- 40.yaml --\nFLOW\n- inputText: ${A}\n"
	for i := range 40 {
		archive += fmt.Sprintf("-- %d.yaml --\nFLOW\n- runFlow: %d.yaml\n- runFlow: %[2]d.yaml\n", i, i+1)
	}
	inFolder(t, archive)
	if got, status := list(t, "0.yaml"); got != "0.yaml" || status != 0 {
		t.Error(got)
	}
}

func TestLastFailedKeepsAFlowThatAnErrorKeptFromRunning(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW\n- tapon: A\n-- b.yaml --\nFLOW")
	refusal(t, "a.yaml")
	if got, status := list(t, "--last-failed ."); status != session.ExitFailed {
		t.Errorf("got %q", got)
	}
}

func TestAFolderThatMayHoldFlowsAndCannotBeReadStopsTheRun(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW\n-- closed/b.yaml --\nFLOW\n-- all/config.yaml --\nflows: '**'")
	_ = os.Chmod("closed", 0)
	defer os.Chmod("closed", 0o755)
	if _, err := os.ReadDir("closed"); err == nil {
		t.Skip("this user can read any folder")
	}
	for commandLine, want := range map[string]string{".": "a.yaml", ". --config all/config.yaml": "maestro-run: the folder `closed` may hold flows, and cannot be read"} {
		if got, _ := list(t, commandLine); got != want {
			t.Errorf("%s: got %q", commandLine, got)
		}
	}
}

func TestSettingsNameACharacterThatCannotBeSeen(t *testing.T) {
	for settings, cause := range map[string]string{"serve\u00a0= 'a'": "no-break space", "serve = 'a'\rbrowser = 'b'": "CR alone", "serve = “a”": "curly quotes"} {
		inFolder(t, "-- a.yaml --\nFLOW\n-- maestro-run.toml --\n"+settings)
		if got, _ := list(t, "a.yaml"); !strings.Contains(got, "maestro-run.toml:1:") || !strings.Contains(got, cause) {
			t.Errorf("%q: got %q", settings, got)
		}
	}
}
