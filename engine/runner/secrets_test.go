package runner

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func TestAReportHidesASecretThatWasShownBeforeItWasKnown(t *testing.T) {
	inFolder(t, `
-- a.yaml --
properties: {login: canary}
FLOW
- runScript: early.js
- runFlow: {file: login.yaml, env: {PW: canary}}
-- early.js --
console.log("canary")
-- login.yaml --
FLOW
- runScript: {file: late.js, env: {PASSWORD: "${PW}"}}
- assertTrue: false
-- late.js --
`)
	request := requestFor("a.yaml")
	for _, request.Report = range []session.Report{{Format: "junit", Output: "report"}, {Format: "html", Output: "report"}} {
		play(t, onFakeDevice(t, fake.New()), request, 1)
		holds(t, read(t, "report"), 0, "canary")
	}
}

func TestMaskingLeavesThePathsOfPicturesAndTheNamesInJUnit(t *testing.T) {
	inFolder(t, `
-- a.yaml --
name: admin login
env: {PASSWORD: admin}
properties: {junitClassname: admin.Suite, junitId: "id-${PASSWORD}"}
FLOW
- takeScreenshot: admin/home
- assertScreenshot: admin/missing
`)
	request := requestFor("a.yaml")
	request.Report.Format, request.OutputDir = "junit", "out"
	console := play(t, onFakeDevice(t, fake.New()), request, 1)
	holds(t, console, 1, "/admin login/takeScreenshot/admin/home.png")
	holds(t, read(t, "report.xml"), 1, `id="id-${PASSWORD}"`, `classname="admin.Suite"`, "no picture `admin/missing.png`")
}

// signIn shows some rows, and a password field that a tap gives the focus. Before that, an ordinary field has it.
func signIn(rows ...string) *fake.Device {
	dev := fake.New()
	dev.Show = func() []*device.Node {
		nodes, tapped := fake.Rows(append([]string{"Pin", "Name"}, rows...)...), len(dev.Named("tap")) > 0
		nodes[0].Password, nodes[0].Hint, nodes[0].Focused, nodes[1].Focused = true, "Pin", device.FlagOf(tapped), device.FlagOf(!tapped)
		return nodes
	}
	return dev
}

func TestEveryFileIsMaskedAgainForAPasswordThatALaterFlowTypes(t *testing.T) {
	inFolder(t, `
-- a.yaml --
name: passed
FLOW
- runScript: show.js
- assertVisible: Your code passed
-- b.yaml --
FLOW
- tapOn: Pin
- inputText: passed
- inputText: canary
- back
-- show.js --
console.log("canary")
`)
	request := requestFor(".")
	request.Timeout, request.Events, request.OutputDir, request.KeepScreens = new(0), "out/events.jsonl", "out", true
	request.Report = session.Report{Format: "html", Output: "out/report.html"}
	dev, status := signIn("Your code canary"), 0
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		status = onFakeDevice(t, dev).Test(ctx, request, Caller{Out: &strings.Builder{}, Stepper: stepper(func() {
			if len(dev.Named("type")) == 2 {
				interrupt()
			}
		})})
	})
	masked := ""
	_ = filepath.WalkDir("out", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		if strings.Contains(string(content), "canary") || filepath.Ext(path) == ".json" && !json.Valid(content) {
			t.Errorf("%s shows the password, or is broken", path)
		} else if strings.Contains(string(content), "***") {
			masked += filepath.Base(path) + " "
		}
		return nil
	})
	if status != session.ExitInterrupted || !strings.Contains(masked, "trace.html") || !strings.Contains(masked, "assertCondition.json") {
		t.Errorf("status %d, and these are masked: %s", status, masked)
	}
	// A password that equals a flow's name or a word of ours changes neither.
	holds(t, read(t, "out/events.jsonl"), 1, `"name":"passed"`)
	holds(t, read(t, "out/events.jsonl"), 0, `"status":"***"`)
}

func TestAStreamShowsNoValueBeforeItIsKnownWhatFieldTakesIt(t *testing.T) {
	inFolder(t, `
-- a.yaml --
FLOW
- runScript: other.js
- assertVisible: {text: "${GIVEN}", optional: true}
-- b.yaml --
FLOW
- runScript: make.js
- inputText: ${output.user.name}@example.com
- copyTextFrom: Code .*
- tapOn: Pin
- pasteText
- inputText: ${output.user["pin"]}
- runFlow: {file: parts/type.yaml, env: {PW: "${GIVEN}"}}
- runFlow: {file: parts/type.yaml, env: {PW: canary-written}}
- setClipboard: canary-pasted
- pasteText
-- parts/type.yaml --
FLOW
- inputText: ${PW}
-- other.js --
console.log("given " + GIVEN)
-- make.js --
output.user = {name: "annie", pin: "canary-made"}
console.log("made " + output.user.name)
console.log("with " + output.user.pin + ", " + GIVEN + " and canary-written")
`)
	request := requestFor(".")
	request.OptionalTimeout, request.Events, request.Env = new(0), "-", map[string]string{"GIVEN": "canary-given"}
	var events, console, observed strings.Builder
	observe := func(e event.Event) { _ = json.NewEncoder(&observed).Encode(e) }
	synctest.Test(t, func(t *testing.T) {
		if status := onFakeDevice(t, signIn("Code canary-shown")).Test(t.Context(), request, Caller{Out: &events, Err: &console, Observer: observe}); status != 0 {
			t.Fatal(status, &console)
		}
	})
	for _, stream := range []string{events.String(), console.String(), observed.String()} {
		holds(t, stream, 0, "canary")
		holds(t, stream, 1, "given ***", "made annie", "with ***, *** and ***")
	}
}

// A run that is killed never masks its files again.
func TestTheRunsLogNeverHoldsAPasswordThatIsYetToBeTyped(t *testing.T) {
	inFolder(t, `
-- a.yaml --
env: {PIN: canary}
FLOW
- runScript: show.js
- tapOn: Pin
- inputText: ${PIN}
-- show.js --
console.log("given " + PIN)
`)
	request := requestFor("a.yaml")
	request.OutputDir, request.Flatten = "out", true
	var beforeTheEnd []byte
	observe := func(e event.Event) {
		if e.Kind == event.FlowEnd {
			beforeTheEnd, _ = os.ReadFile("out/maestro.log")
		}
	}
	synctest.Test(t, func(t *testing.T) {
		onFakeDevice(t, signIn()).Test(t.Context(), request, Caller{Out: &strings.Builder{}, Observer: observe})
	})
	holds(t, string(beforeTheEnd), 0, "canary")
	holds(t, string(beforeTheEnd), 1, "given ***")
}

func TestARunThatHangsHasMaskedItsFilesBeforeItIsKilled(t *testing.T) {
	inFolder(t, `
-- a.yaml --
FLOW
- runScript: show.js
- assertVisible: Your code passed
-- b.yaml --
FLOW
- tapOn: Pin
- inputText: canary
- extendedWaitUntil: {visible: Never, timeout: 60000}
-- show.js --
console.log("<b> & canary")
`)
	maskedWhileItHangs(t, "events.jsonl", "out/maestro.log", "out/a/logs/maestro.log", "out/a/trace.html")
	log := read(t, "events.jsonl")
	holds(t, log, 1, `"<b> & ***"`, "runEnd")
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("a broken line: %q", line)
		}
	}
}

func TestAFlowThatHangsHasMaskedTheEvidenceOfItsEarlierSteps(t *testing.T) {
	inFolder(t, `
-- a.yaml --
onFlowComplete:
  - tapOn: Pin
  - inputText: canary
  - extendedWaitUntil: {visible: Never, timeout: 60000}
FLOW
- assertVisible: Your code passed
`)
	maskedWhileItHangs(t, "out/a/screen-hierarchy/step-002-assertCondition.json")
}

// maskedWhileItHangs runs the folder's flows, and reads the files in the middle of a minute's wait.
func maskedWhileItHangs(t *testing.T, files ...string) {
	request := requestFor(".")
	request.Timeout, request.Events, request.OutputDir, request.Flatten = new(0), "events.jsonl", "out", true
	synctest.Test(t, func(t *testing.T) {
		var run sync.WaitGroup
		run.Go(func() {
			onFakeDevice(t, signIn("Your code canary")).Test(t.Context(), request, Caller{Out: io.Discard, Err: io.Discard})
		})
		defer run.Wait()
		time.Sleep(30 * time.Second)
		synctest.Wait()
		holds(t, read(t, "events.jsonl"), 0, "runEnd")
		for _, file := range files {
			if text := read(t, file); strings.Contains(text, "canary") || !strings.Contains(text, "***") {
				t.Errorf("%s is not masked", file)
			}
		}
	})
}

func TestAMaskedTextIsOfferedAsNoFix(t *testing.T) {
	inFolder(t, "-- a.yaml --\nenv: {PASSWORD: canary}\nFLOW\n- tapOn: Use code")
	request := requestFor("a.yaml")
	request.Timeout, request.Events = new(0), "events"
	synctest.Test(t, func(t *testing.T) {
		play(t, onFakeDevice(t, fake.New("Use code canary", "Use code now")), request, 1)
	})
	holds(t, read(t, "events"), 1, `"text":"Use code ***"`, `"value":`)
}

func TestATraceExplainsASkipAndHidesWhatWasYetToBeTyped(t *testing.T) {
	inFolder(t, `
-- a.yaml --
env: {PIN: canary-header, WHO: annie}
FLOW
- inputText: ${WHO}
- runFlow: {when: {visible: Sign}, env: {PIN: canary-skipped}, commands: [back]}
- assertTrue: false
- inputText: ${PIN}
- setClipboard: canary-pasted
- pasteText
`)
	request := requestFor("a.yaml")
	request.OutputDir, request.Flatten = "out", true
	synctest.Test(t, func(t *testing.T) { play(t, onFakeDevice(t, signIn("Sign in")), request, 1) })
	holds(t, read(t, "out/a/trace.html"), 0, "canary")
	holds(t, read(t, "out/a/trace.html"), 1, "WHO: annie", `"nearMisses":[{"text":"Sign in"`)
}
