package main_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/cmd/internal/programs"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

const served = "url: ${MAESTRO_SERVE_URL}\n---\n"

// sixFlows all pass but the fourth.
func sixFlows(t *testing.T) *project {
	archive := counter + "-- maestro-run.toml --\nserve = \".\"\n"
	for i := 1; i <= 6; i++ {
		archive += fmt.Sprintf("-- flows/%d.yaml --\n%s- launchApp\n- tapOn: Add\n- assertVisible: Count 1\n- assertTrue: \"%v\"\n", i, served, i != 4)
	}
	return newProject(t, archive)
}

// verdicts reads a JUnit report.
func verdicts(report string) (list []string) {
	for _, row := range regexp.MustCompile(`<testcase .*file="([^"]*)".* status="(\w+)"`).FindAllStringSubmatch(report, -1) {
		list = append(list, row[1]+" "+row[2])
	}
	return slices.Sorted(slices.Values(list))
}

func TestThreeShardsMergedGiveTheVerdictsOfOneRun(t *testing.T) {
	t.Parallel()
	p := sixFlows(t)
	contains(t, p.run(1, "--platform web test --headless --shard-split 2 --metrics --format junit --output one.xml flows"), "flows/4.yaml:6:3", "p95")
	for i, status := range []int{1, 0, 0} {
		p.run(status, fmt.Sprintf("test --headless --shard %d/3 --events logs/%[1]d.jsonl flows", i+1))
	}
	p.run(1, "report --format junit --output merged.xml logs/1.jsonl logs/2.jsonl logs/3.jsonl")
	equal(t, verdicts(p.read("merged.xml")), verdicts(p.read("one.xml")))
	equal(t, len(verdicts(p.read("one.xml"))), 6)

	equal(t, p.run(0, "test --last-failed --list flows"), "flows/4.yaml\n")
	p.edit("flows/4.yaml", "false", "true")
	p.run(0, "test --headless --last-failed flows")
	contains(t, p.run(0, "test --last-failed flows"), "No flow is left")
}

func TestVariablesComeFromSettingsTheShellAProfileAndFlags(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- maestro-run.toml --
env = { A = "settings", B = "settings", C = "settings", MAESTRO_D = "settings" }
[profiles.staging]
platform = "web"
env = { B = "profile", C = "profile" }
-- my flow.yaml --
appId: about:blank
---
- assertTrue: "false"
- runScript: show.js
-- show.js --
console.log([A, B, C, MAESTRO_D, MAESTRO_FILENAME].join())
`)
	command := p.command("test", "--headless", "--profile", "staging", "-e", "C=flag=${x}", "my flow.yaml:4")
	command.Env = append(command.Env, "MAESTRO_D=shell")
	output, _ := command.CombinedOutput()
	contains(t, string(output), "settings,profile,flag=${x},shell,my flow", "Passed")
	contains(t, p.run(1, "test --profile stage ."), "has no profile `stage`; it has staging")
}

func TestNothingStartsWhileAFlowHasAnError(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.yaml --\nurl: a\n---\n- runFlow: sub/b.yaml\n-- sub/b.yaml --\nurl: a\nenv: {PASSWORD: canary}}\n---\n- tapon: A")
	output := p.run(1, "test --browser no-such-browser --format junit a.yaml")
	contains(t, output, "sub/b.yaml:4:3", "Nothing was run")
	contains(t, p.read("report.xml"), "sub/b.yaml:")
	if strings.Contains(output, "no-such-browser") {
		t.Error(output)
	}
}

func TestWrongUsageAndMissingThings(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.yaml --\nurl: about:blank\n---\n- assertTrue: x")
	contains(t, p.run(2, "test"), "name a flow", "--help")
	contains(t, p.run(2, "tset a.yaml"), "unknown command")
	contains(t, p.run(2, "--bogus test a.yaml"), "unknown flag: --bogus")
	contains(t, p.run(2, "report --format html --output 1.jsonl 2.jsonl"), "a file to write")
	contains(t, p.run(2, "test --analyze a.yaml"), "Maestro's cloud")
	contains(t, p.run(1, "test --browser no-such-browser a.yaml"), "no-such-browser")
	contains(t, p.run(1, "test a.yaml:9"), "no step at or below line 9")
	contains(t, p.run(1, "test --headless --format html --output a.yaml/report.html a.yaml"), "Passed", "could not be written")
	contains(t, p.run(1, "report a.yaml"), "a.yaml:1")
	contains(t, p.run(0, "--version"), "maestro-run ")
	contains(t, p.run(0, "completion bash"), "complete")
}

func TestInitWritesAFlowThatRunsAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, counter)
	p.run(0, "init --url ${MAESTRO_SERVE_URL}/#a")
	contains(t, p.run(0, "init"), "Kept")
	p.run(0, "test --headless --serve . .maestro")
}

func TestHierarchyGivesASelectorForEachElement(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	contains(t, p.run(0, "hierarchy --headless data:text/html,<button>Buy</button><input/type=password/id=a>"), `button "Buy"`, "→  Buy")
}

func TestAContinuousRunStartsEachRerunAsAFreshRunWould(t *testing.T) {
	t.Parallel()
	const page = "-- index.html --\n<body><script>document.body.append('Visit ' + (localStorage.visits = +(localStorage.visits || 0) + 1))</script>\n"
	p := newProject(t, page+"-- a.yaml --\n"+served+"- launchApp\n-- b.yaml --\n"+served+"- runFlow: sub/c.yaml\n-- other.yaml --\n"+served+"- launchApp\n"+
		"-- sub/c.yaml --\n"+served+"- launchApp\n- assertTrue: \"false\"\n-- config.yaml --\nexecutionOrder: {flowsOrder: [a, b]}")
	run := p.follow("test --headless --serve . --continuous --stop-on-eof .")
	run.until(event.RunEnd)
	// The flow before it in the order makes the first visit, and those of the last run are forgotten.
	p.edit("sub/c.yaml", `assertTrue: "false"`, "assertVisible: Visit 2")
	again := run.until(event.RunEnd)
	equal(t, fmt.Sprint(again[0].Total, " ", again[1].File, " ", again[len(again)-1].Status), "2 a.yaml passed")
	run.stdin.Close()
	run.exits(130)
}

func TestAWarmRunnerKeepsItsDeviceAndAnswersForTheScreen(t *testing.T) {
	p := newProject(t, counter+"-- flow.yaml --\n"+served+"- launchApp\n- runScript: a.js\n- tapOn: ${output.button}\n- assertVisible: Count 1\n-- a.js --\noutput.button = 'Add'")
	t.Setenv("MAESTRO_RUN_CACHE", p.cache)
	states := make(chan session.State, 100)
	warm := session.NewHub(session.Owner{Changed: func(status session.Status, _ error) { states <- status.State }})
	defer warm.Close()
	ctx, launch := t.Context(), session.Launch{Program: filepath.Join(programs.Build(t), "maestro-run"), Dir: p.dir, Idle: time.Hour}
	state := func() (last session.State) {
		for len(states) > 0 {
			last = <-states
		}
		return last
	}
	run := func(line int) {
		t.Helper()
		request := session.Request{Step: line > 0, Serve: ".", OutputDir: "out", Devices: session.Devices{Headless: true}}
		request.Targets = []session.Target{{Path: "flow.yaml", Line: line}}
		if result, err := warm.Run(ctx, launch, request, func(event.Event) {}); err != nil || result.Exit != 0 {
			t.Fatal(result, err)
		}
	}

	if _, err := warm.Screen(ctx, session.ScreenRequest{}); err != session.ErrNoScreen {
		t.Fatal("a device was opened unasked")
	}
	run(0)
	run(5)
	screen, err := warm.Screen(ctx, session.ScreenRequest{Elements: true, Screenshot: true, Selector: "Count"})
	if err != nil || len(screen.Elements) != 2 || len(screen.NearMisses) == 0 || len(screen.PNG) == 0 {
		t.Fatalf("%+v, %v", screen.Elements, err)
	}
	equal(t, screen.Elements[1].TextValue, "Count 2")
	button := screen.Elements[0].Bounds
	pick, _ := warm.Pick(ctx, session.PickRequest{X: button.X + 1, Y: button.Y + 1, Command: "tapOn"})
	equal(t, pick.Step, "- tapOn:\n    id: add")
	equal(t, state(), session.Warm)
	warm.Release()
	equal(t, state(), session.Cold)
}
