package phone

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/device"
)

// Maestro needs real time, and is left to `make conformance-phone`. Our half runs on a fake clock.
func TestTheCorpusKeepsToItsScriptsOnASlowPhone(t *testing.T) {
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	flows, _ := Flows(filepath.Join(corpus, "real"))
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Hour) // for the clock goroutine of regexp2 to end
		passed, output := 0, t.TempDir()
		for _, f := range flows {
			script := Rehearse(f, true, output)
			if script.Rehearsal.Passed {
				passed++
			}
			run := Run{script, Apps[1]}
			for _, difference := range run.Differences(run.Ours(output), script.Rehearsal) {
				t.Error(difference)
			}
		}
		if passed < 200 {
			t.Errorf("only %d of %d flows run to their end", passed, len(flows))
		}
	})
}

// rehearsed writes the script of a flow with those steps.
func rehearsed(t *testing.T, steps ...string) *Script {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "flow.yaml"), []byte("appId: app\n---\n- "+strings.Join(steps, "\n- ")), 0o644); err != nil {
		t.Fatal(err)
	}
	flows, _ := Flows(folder)
	script := Rehearse(flows[0], true, folder)
	if !script.Rehearsal.Passed {
		t.Fatal(script.Rehearsal.Message)
	}
	return script
}

func TestAScriptHoldsWhatAFlowSeeks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := rehearsed(t,
			"tapOn: {text: 'Order \\d{3}( .*)?', below: Open, index: 1}", "inputText: ${USER}", "inputRandomText",
			"assertVisible: Wait", "assertNotVisible: Wait", "scrollUntilVisible: {element: {id: end, childOf: {id: list}}}",
			"repeat: {while: {notVisible: Done}, commands: [back]}")
		run := Run{script, Apps[1]}
		outcome := run.Ours(t.TempDir())
		var got []string
		for _, a := range outcome.Actions {
			got = append(got, a.Kind+a.target)
		}
		want := []string{`tap"Order 000 ."`, "type", "type", "swipe", "back"}
		if !slices.Equal(got, want) || outcome.Actions[1].Detail != `"my_user"` || !script.Lingers() {
			t.Errorf("got %v, want %v", outcome.Actions, want)
		}
		if differences := run.Differences(outcome, script.Rehearsal); differences != nil {
			t.Error(differences)
		}
		if (Run{script, Apps[2]}).Ours(t.TempDir()).Passed {
			t.Error("the flow passed on an app that hangs")
		}
	})
}

func TestAnEngineThatDoesNotWaitIsFoundOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := Run{rehearsed(t, "tapOn: One", "back", "tapOn: Two"), Apps[1]}
		hasty, firstRow := newPhone(run.Script, run.App), device.Tap{At: device.Centre(run.screens[0].rows[0].Bounds)}
		_ = errors.Join(hasty.Tap(t.Context(), firstRow), hasty.Back(t.Context()), hasty.Tap(t.Context(), firstRow))
		want := []string{
			"flow.yaml, slow app: Maestro sends back before the app has answered tap",
			"flow.yaml, slow app: Maestro leaves the script after back: sends `tap \"One\" at (190,1200)` and passes in Maestro, " +
				"sends `tap \"Two\" at (190,1200)` and passes here",
		}
		if diff := cmp.Diff(want, run.Differences(run.Ours(t.TempDir()), hasty.finish(Outcome{Passed: true}))); diff != "" {
			t.Error(diff)
		}
	})
}
