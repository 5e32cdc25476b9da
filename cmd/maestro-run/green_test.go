package main_test

import (
	"strings"
	"testing"
)

const (
	blankFlow   = "url: about:blank\n---\n- back\n"
	greenReport = `<?xml version="1.0"?><testsuites><testsuite name="a" device="b"><testcase status="SUCCESS"/></testsuite></testsuites>` + "\n"
	greenLog    = `{"v":1,"event":"runStart"}` + "\n" + `{"v":1,"event":"runEnd","status":"passed"}` + "\n"
)

func TestWrongUsageLeavesNothingGreen(t *testing.T) {
	t.Parallel()
	const test = "test --format junit --events log "
	for _, commandLine := range []string{test, test + "--env-file missing a.yaml", test + "--shard /3 a.yaml", test + "--api-key k a.yaml", "report --format junit"} {
		p := newProject(t, "-- a.yaml --\n"+blankFlow+"-- report.xml --\n"+greenReport+"-- log --\n"+greenLog)
		p.run(2, commandLine)
		contains(t, p.read("report.xml"), "the run did not finish")
		equal(t, p.read("log") == "", strings.HasPrefix(commandLine, test))
	}
}

func TestFlagsThatCannotBeReadLeaveNoGreenReport(t *testing.T) {
	t.Parallel()
	const another = `<?xml version="1.0"?><testsuites><testsuite name="unit" errors="0" tests="1"/></testsuites>` + "\n"
	for commandLine, status := range map[string]int{
		"test --nope --format junit a.yaml": 2, "test --retries x --format=junit a.yaml": 2, "-x test ---y --format junit": 2, "tset --format junit": 2,
		"test --format junti a.yaml": 2, "test @open a.yaml": 2, "test @missing --output report.xml a.yaml": 1,
		"report --nope --format junit log": 2, "report --format junti --output report.xml log": 2,
	} {
		p := newProject(t, "-- a.yaml --\n"+blankFlow+"-- open --\n\" --format junit\n-- report.xml --\n"+greenReport+"-- report.html --\n"+another)
		p.run(status, commandLine)
		contains(t, p.read("report.xml"), "the run did not finish")
		equal(t, p.read("report.html"), another)
	}
	p := newProject(t, "-- report.xml --\n"+greenReport+"-- unit.xml --\n"+another)
	for _, commandLine := range []string{"test --nope", "test --list --nope --format junit", "devices --format junit", "test --format junit --output unit.xml"} {
		p.run(2, commandLine)
		equal(t, p.read("report.xml")+p.read("unit.xml"), greenReport+another)
	}
}

func TestLastFailedDoesNotPassForARunThatWasRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.yaml --\n"+blankFlow+"-- b.yaml --\n"+blankFlow)
	p.run(1, "test --browser none a.yaml")
	p.run(2, "test --env-file missing .")
	contains(t, p.run(0, "test --list --last-failed ."), "a.yaml", "b.yaml")
}

func TestNoOutputOverwritesAFileOfTheCommandLineOrALog(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.yaml --\n"+blankFlow+"-- .env --\nA=1\n-- words --\na.yaml\n-- outer --\n@words\n-- 1.log --\n"+greenLog+"-- 2.log --\n"+greenLog)
	for commandLine, input := range map[string]string{
		"test --browser none --env-file .env --events ./.env a.yaml":             ".env",
		"test --browser none --env-file .env --format html --output .env a.yaml": ".env",
		"test --browser none @words --events words":                              "words",
		"test --browser none @outer --events words":                              "words",
		"test --browser none @outer --format junit --output words":               "words",
		"report @outer --format junit --output words":                            "words",
		"test --browser none --format junit --output 1.log a.yaml":               "1.log",
		"report --format junit --output 1.log 2.log":                             "1.log",
	} {
		before := p.read(input)
		contains(t, p.run(2, commandLine), "names a file to write")
		equal(t, p.read(input), before)
	}
}

func TestShardsOfOtherFlowsDoNotCompleteEachOther(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.yaml --\n"+blankFlow+"-- b.yaml --\n"+blankFlow)
	p.run(0, "test --shard 2/3 --events early a.yaml")
	p.run(0, "test --shard 3/3 --events late .")
	contains(t, p.run(1, "report early late"), "no log of shard 1/3, 3/3", "no log of shard 1/3, 2/3")
}
