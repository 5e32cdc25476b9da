package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each line has the shape of one in a public CI job, with the names changed.
func TestCommandLinesOfPublicJobs(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- .maestro/a.yaml --
appId: ${APP_ID}
tags: [smoke, "@critical"]
---
- launchApp
-- order.yaml --
executionOrder: {flowsOrder: [a]}
-- ci.args --
-e APP_ID=a --format junit
`)
	for _, line := range []string{
		"test --format junit --output proof/smoke.xml --test-output-dir proof/smoke .maestro/a.yaml",
		"test --format junit --output out/a.xml --debug-output out/a -e CODE=1 .maestro/a.yaml",
		"test .maestro/a.yaml --test-output-dir out/output --debug-output out/debug --flatten-debug-output --format junit --output out/report.xml",
		"--driver-host-port 7001 test --udid ABC --no-ansi --format JUNIT --output junit.xml --env A=b .maestro/a.yaml",
		"test .maestro/a.yaml --udid ABC --test-output-dir run --debug-output run/debug --flatten-debug-output --format NOOP -e PHONE=1",
		"--device ABC test --env RUN_ID=1 --debug-output .artifacts/maestro --flatten-debug-output .maestro/a.yaml",
		"--no-ansi test .maestro/a.yaml --debug-output debug --flatten-debug-output --udid emulator-5554",
		"--device ABC test -e THEME=dark --flatten-debug-output --debug-output=tmp/dark .maestro/a.yaml",
		"test -e USER= -e PASSWORD= --test-output-dir=d --debug-output=d --flatten-debug-output --format junit --output r.xml .maestro/a.yaml",
		"--device ABC test --test-output-dir shots --format junit --output shots/results.xml --debug-output diagnostics -e PREFIX=iphone .maestro/a.yaml",
		"--udid ABC test --test-output-dir .build/ui .maestro",
		"test -e APP_ID=a --format=junit --output=result.xml --no-ansi .maestro",
		"test --include-tags smoke,critical-path .maestro/",
		"test --include-tags @critical --exclude-tags= .maestro",
		"test .maestro/ --env EMAIL=a@example.com --env PASSWORD=a=b",
		"test .maestro --format html-detailed --output build/report.html --test-output-dir build/artifacts",
		"test .maestro/ --format HTML-DETAILED --output reports/report.html",
		"test --format HTML_DETAILED .maestro",
		"--device ABC test --config order.yaml --format html-detailed --output reports/a.html .maestro/",
		"--host 127.0.0.1 test .maestro/a.yaml --env NAME=Ann",
		"--host 127.0.0.1 --port 5037 --device emulator-5554 test .maestro",
		"test --shard-split=4 .maestro/",
		"test --shard-all 3 .maestro",
		"test @ci.args .maestro",
	} {
		contains(t, p.run(0, line+" --list"), ".maestro/a.yaml")
	}
	// Maestro refuses these too.
	for line, reason := range map[string]string{
		"test .maestro --retry-count=2":            "unknown flag: --retry-count",
		"test --video .maestro/a.yaml":             "unknown flag: --video",
		"test --shard-all .maestro/":               "takes a whole number",
		"test --include-tags= --list .maestro/":    "tag",
		"test --port 70000 --list .maestro/a.yaml": "`--port` takes",
	} {
		status := 2
		if strings.Contains(line, "tags=") {
			status = 1
		}
		contains(t, p.run(status, line), reason)
	}
}

func TestArtifactsLieWhereMaestroPutsThem(t *testing.T) {
	t.Parallel()
	p := newProject(t, counter+`
-- maestro-run.toml --
serve = "."
-- pay.yaml --
name: Shop/Pay
env: {PIN_SECRET: hunter2}
`+served+`- launchApp
- runFlow:
    env: {OTHER_PASSWORD: swordfish, SIZE: big}
    commands: [takeScreenshot: first, tapOn: Add]
- assertVisible: {text: hunter2, optional: true}
- assertVisible: Missing ${PIN_SECRET}
-- broken.yaml --
`+served+`- tapOnn: a
`)
	exist := func(patterns ...string) {
		t.Helper()
		for _, pattern := range patterns {
			if found, _ := filepath.Glob(filepath.Join(p.dir, pattern)); len(found) != 1 {
				t.Errorf("%s matches %q", pattern, found)
			}
		}
	}
	const run = "test --headless --timeout 1 --optional-timeout 1 --test-output-dir out --debug-output debug "
	p.run(1, run+"--flatten-debug-output pay.yaml")
	p.run(1, run+"--flatten-debug-output --shard-all 1 pay.yaml")
	exist("debug/maestro.log", "debug/Shop_Pay/takeScreenshot/first.png", "debug/Shop_Pay-2/takeScreenshot/first.png", "debug/Shop_Pay/logs/maestro.log",
		"debug/Shop_Pay/screenshots/step-006-assertCondition.png", "debug/Shop_Pay/screen-hierarchy/step-006-assertCondition.json")
	contains(t, p.run(0, "hierarchy debug/Shop_Pay/screen-hierarchy/step-006-assertCondition.json"), `button "Add"`)
	equal(t, strings.Count(p.read("debug/maestro.log"), "takeScreenshot: first COMPLETED"), 2)
	for _, name := range []string{"maestro.log", "Shop_Pay/logs/maestro.log", "Shop_Pay/commands.json", "Shop_Pay/trace.html"} {
		if text := p.read("debug/" + name); strings.Contains(text, "hunter2") || strings.Contains(text, "swordfish") {
			t.Errorf("%s holds a secret:\n%s", name, text)
		}
	}

	var entries []struct {
		Command  map[string]json.RawMessage
		Metadata struct {
			Status string
			Depth  int
		}
	}
	if err := json.Unmarshal([]byte(p.read("debug/Shop_Pay/commands.json")), &entries); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		for name := range entry.Command {
			got = append(got, strings.Repeat(">", entry.Metadata.Depth)+name+" "+entry.Metadata.Status)
		}
	}
	equal(t, got, []string{
		"launchAppCommand COMPLETED", "runFlowCommand COMPLETED", ">takeScreenshotCommand COMPLETED", ">tapOnElement COMPLETED",
		"assertConditionCommand WARNED", "assertConditionCommand FAILED",
	})
	contains(t, string(entries[3].Command["tapOnElement"]), `"textRegex": "Add"`)

	// Even a run that is refused leaves its folders, for the step that uploads them.
	p.run(1, run+"broken.yaml")
	exist("out/*/maestro.log", "debug/.maestro/tests/*/maestro.log")
	logs, _ := filepath.Glob(filepath.Join(p.dir, "out/*/maestro.log"))
	log, _ := os.ReadFile(logs[0])
	contains(t, string(log), "tapOnn")
}
