package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func TestEveryStepKeepsItsFileLineAndIncludeChain(t *testing.T) {
	tr := play(t, fake.New(), `
- runFlow: a.yaml
-- a.yaml --
- back
- repeat:
    times: 1
    commands:
      - runFlow: sub/b.yaml
-- sub/b.yaml --
- assertTrue: "false"
`).fails("sub/b.yaml:3", "not true")
	tr.same("stack", []string{fmt.Sprint(tr.end().Stack)}, []string{"[{a.yaml 7 9} {flow.yaml 3 3}]"})
	tr.statuses("back passed", "assertTrue failed", "runFlow failed", "repeat failed", "runFlow failed")
}

const hooked = `
appId: app
onFlowStart: [%s]
onFlowComplete: [%s]
---
- %s
`

func TestHooks(t *testing.T) {
	const bad = `{assertTrue: "false"}`
	t.Run("run around the body", func(t *testing.T) {
		tr := play(t, fake.New(), fmt.Sprintf(hooked, "stopApp", "killApp", "clearKeychain")).passes().calls("stop app", "clearKeychain", "kill app")
		ends := tr.of(event.StepEnd)
		tr.same("hooks", []string{ends[0].Hook, ends[1].Hook, ends[2].Hook}, []string{"onFlowStart", "", "onFlowComplete"})
	})
	t.Run("a failed start skips the body only", func(t *testing.T) {
		play(t, fake.New(), fmt.Sprintf(hooked, bad, "killApp", "stopApp")).fails("flow.yaml:2", "").only("stop kill", "kill app")
	})
	t.Run("a failed completion fails a passing flow", func(t *testing.T) {
		play(t, fake.New(), fmt.Sprintf(hooked, "", bad, "back")).fails("flow.yaml:3", "")
	})
	t.Run("a header that cannot be evaluated is cleaned up after", func(t *testing.T) {
		play(t, fake.New(), "appId: app\nenv:\n  A: ${NOBODY}\nonFlowStart: [back]\nonFlowComplete: [killApp]\n---\n- back").fails("flow.yaml:3", "NOBODY").calls("kill app")
	})
	t.Run("a flow that is stopped short of its completion has not passed", func(t *testing.T) {
		play(t, fake.New(), fmt.Sprintf(hooked, "", "killApp", "assertTrue: x"), func(tr *trial, o *Options) device.Device {
			record := o.Observer
			o.Observer = func(e event.Event) {
				if record(e); e.Kind == event.StepEnd {
					tr.cancel()
				}
			}
			return nil
		}).fails("flow.yaml:1", "interrupted").calls()
	})
	t.Run("the body's failure is kept", func(t *testing.T) {
		play(t, fake.New(), fmt.Sprintf(hooked, "", bad, bad)).fails("flow.yaml:5", "")
		play(t, fake.New(), "- runFlow: a.yaml\n-- a.yaml --"+fmt.Sprintf(hooked, "", bad, bad)).fails("a.yaml:5", "")
	})
	t.Run("a subflow runs its own on each call, even if they only assert", func(t *testing.T) {
		play(t, fake.New(), "- runFlow: a.yaml\n- runFlow: a.yaml\n-- a.yaml --"+fmt.Sprintf(hooked, "{assertTrue: x}", "killApp", "stopApp")).
			passes().calls("stop app", "kill app", "stop app", "kill app")
	})
	t.Run("optional does not hide a fault in a subflow's completion", func(t *testing.T) {
		play(t, failing(fake.New(), "kill", errors.New("broken")), "- runFlow: {file: a.yaml, optional: true}\n-- a.yaml --"+fmt.Sprintf(hooked, "", "killApp", bad)).
			fails("a.yaml:3", "broken")
	})
}

func TestOptionalWarnsAndGoesOn(t *testing.T) {
	play(t, fake.New(), `
- tapOn: {text: Gone, optional: true}
- runFlow:
    optional: true
    commands: [{assertTrue: "0"}, stopApp]
- killApp
`).passes().statuses("tapOn warned", "assertTrue failed", "runFlow warned", "killApp passed").only("stop kill screenshot log", "kill app")
}

func TestOnlyTestFailuresAreOptionalOrRetried(t *testing.T) {
	for name, c := range map[string]struct {
		step     string
		err      error
		attempts int
	}{
		"a refusal":              {"stopApp", device.Refused("not installed"), 4},
		"a device fault":         {"stopApp", errors.New("crashed"), 1},
		"a lost device":          {"stopApp", device.Lost("unplugged"), 1},
		"a bad argument":         {`{tapOn: {text: a, index: "${WORD}"}}`, nil, 1},
		"an unknown name":        {`{inputText: "${NOBODY}"}`, nil, 1},
		"a script's error":       {"{runScript: throws.js}", nil, 1},
		"a swipe off the screen": {`{swipe: {start: "1,1", end: "400,1"}}`, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			tr := play(t, failing(fake.New(), "stop", c.err), "- retry: {maxRetries: 3, optional: true, env: {WORD: w}, commands: [killApp, "+c.step+"]}\n-- throws.js --\nnull.x")
			if got := len(tr.dev.Named("kill")); got != c.attempts || (tr.result.Status == event.Passed) != (c.attempts > 1) {
				t.Errorf("%d attempts, and the flow %s", got, tr.result.Status)
			}
			if tr.result.Lost != is[*device.LostError](c.err) {
				t.Errorf("Lost is %v", tr.result.Lost)
			}
		})
	}
}

func TestCancellationIsNeverOptionalAndSkipsTheCompletionHook(t *testing.T) {
	tr := play(t, fake.New(), fmt.Sprintf(hooked, "", "killApp", "retry: {optional: true, commands: [{tapOn: {text: Gone, optional: true}}]}"),
		func(tr *trial, _ *Options) device.Device { time.AfterFunc(time.Second, tr.cancel); return nil },
	).fails("flow.yaml:5", "interrupted").takes(time.Second).only("kill screenshot")
	if !tr.end().Interrupted {
		t.Error("flowEnd is not marked as interrupted")
	}
}

func TestRetriesClampToThree(t *testing.T) {
	for setting, attempts := range map[string]int{"": 2, "maxRetries: 0,": 1, "maxRetries: 2,": 3, "maxRetries: 99,": 4, "maxRetries: -1,": 0} {
		tr := play(t, fake.New(), "- retry: {"+setting+` commands: [killApp, {assertTrue: "false"}]}`)
		if got := len(tr.dev.Named("kill")); got != attempts || len(tr.dev.Named("screenshot")) != min(attempts, 1) {
			t.Errorf("with %q: %d attempts, want %d, and evidence of the last only: %v", setting, got, attempts, tr.dev.Named())
		}
	}
}

func TestRetryStopsAtTheFirstPass(t *testing.T) {
	play(t, fake.New(), "- retry: {maxRetries: 3, commands: [{runScript: count.js}, {assertTrue: \"${output.enough}\"}]}\n-- count.js --\noutput.n = (output.n || 0) + 1; output.enough = output.n == 2").
		passes().statuses("runScript passed", "assertTrue failed", "runScript passed", "assertTrue passed", "retry passed")
}

func TestRepeatIsNeverExpanded(t *testing.T) {
	var before, during runtime.MemStats
	steps := 0
	play(t, fake.New(), "- repeat: {times: 1000000, commands: [{assertTrue: x}]}", func(tr *trial, o *Options) device.Device {
		o.Observer = func(event.Event) {
			// By the first measurement, the trace holds as many steps as it ever will.
			if steps++; steps == 10_000 || steps == 100_000 {
				runtime.GC()
				runtime.ReadMemStats(map[int]*runtime.MemStats{10_000: &before, 100_000: &during}[steps])
			} else if steps > 100_000 {
				tr.cancel()
			}
		}
		return nil
	})
	if grown := int64(during.HeapAlloc) - int64(before.HeapAlloc); during.HeapAlloc == 0 || grown > 200<<10 {
		t.Errorf("45,000 rounds grew the heap by %d bytes", grown)
	}
}

func TestRepeat(t *testing.T) {
	play(t, fake.New(), "- repeat: {times: 2.9, commands: [killApp]}").passes().calls("kill app", "kill app")
	play(t, fake.New(), "- repeat: {times: 0, commands: [killApp]}").passes().statuses("repeat skipped")
	play(t, after(fake.New("More"), "kill", 0), "- repeat: {while: {visible: More}, commands: [killApp]}").passes().statuses("killApp passed", "repeat passed")
	play(t, fake.New(), "- runFlow: {env: {N: many}, commands: [{repeat: {times: \"${N}\", commands: [back]}}]}").fails("flow.yaml:3", "`many` is not a number")
	play(t, fake.New(), `
- evalScript: ${output.i = 0}
- repeat: {times: 2, while: {true: "${++output.i}"}, commands: [killApp]}
- inputText: ${output.i}
`, javaScript).passes().only("type", "type 3")
}

func TestConditionsAreJoinedInOrder(t *testing.T) {
	for when, runs := range map[string]bool{
		"platform: Android": true, "platform: iOS, visible: Gone": false, "true: no way": true, "true: 0, visible: Gone": false,
		"visible: Here, notVisible: Gone": true, "notVisible: Here": false,
		`true: "${maestro.platform == 'ios' || maestro.platform == 'android'}"`: true,
	} {
		tr := play(t, fake.New("Here"), "- runFlow: {when: {"+when+"}, commands: [killApp]}").passes()
		if ran := len(tr.dev.Named("kill")) > 0; ran != runs || !runs && strings.Contains(when, "Gone") && tr.took > 0 {
			t.Errorf("with %s: ran is %v, after %s", when, ran, tr.took)
		}
	}
}

func TestAnIncludeCycleIsAnErrorWithAPlace(t *testing.T) {
	play(t, fake.New(), "- runFlow: a.yaml\n-- a.yaml --\n- runFlow: flow.yaml").fails("a.yaml:3", "includes itself")
}

func TestAScriptsErrorNamesItsLineAndTheSteps(t *testing.T) {
	play(t, fake.New(), "- back\n- runScript: a.js\n-- a.js --\nvar a = 1\nthrow new Error('no stock')").fails("flow.yaml:4", "a.js:2")
}

func TestWhatAStepPrintsIsBounded(t *testing.T) {
	for script, lines := range map[string]int{
		"for (i = 0; i < 9000; i++) console.log()": 8192, "for (i = 0; i < 9; i++) console.log('x'.repeat(300000))": 3,
	} {
		logs := play(t, fake.New(), "- runScript: a.js\n- runScript: b.js\n-- b.js --\nconsole.log('next')\n-- a.js --\n"+script).passes().of(event.Log)
		if len(logs) != lines+2 || !strings.Contains(logs[lines].Message, "left out") || logs[lines+1].Message != "next" {
			t.Errorf("%s: %d lines", script, len(logs))
		}
	}
}

func TestAICommandsWarnWhileOptional(t *testing.T) {
	play(t, fake.New(), "- assertWithAI: fine\n- assertNoDefectsWithAI: {optional: false}").
		fails("flow.yaml:4", "cloud").statuses("assertWithAI warned", "assertNoDefectsWithAI failed")
}

func TestStartingAtAStepKeepsTheHeaderAndHooks(t *testing.T) {
	text := "appId: app\nenv: {A: a}\nonFlowStart: [killApp]\n---\n- back\n- inputText: ${A}\n- stopApp"
	second := func(o *Options) *flow.Step {
		path, _ := filepath.Abs("flow.yaml")
		f, _ := o.Library.Flow(path)
		return f.Steps[1]
	}
	play(t, fake.New(), text, with(func(o *Options) { o.Start = second(o) })).passes().only("kill back type stop", "kill app", "type a", "stop app")
	play(t, fake.New(), text, with(func(o *Options) { o.Only = second(o) })).passes().only("kill back type stop", "type a")
}

func TestAnObserverThatPanicsChangesNothing(t *testing.T) {
	tr := play(t, fake.New("A"), "- tapOn: A", with(func(o *Options) { o.Observer = func(event.Event) { panic("broken") } }))
	tr.passes().only("tap", "tap (200,25)")
}
