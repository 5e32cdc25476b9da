package engine

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func given(env map[string]string) setUp {
	return with(func(o *Options) {
		o.Env = env
		for name := range env {
			o.Given = append(o.Given, name)
		}
	})
}

func TestEnvPrecedence(t *testing.T) {
	play(t, fake.New(), `
appId: app
env: {B: header, C: header, D: header}
---
- runFlow: {file: a.yaml, env: {C: caller, D: caller}}
- inputText: ${A} ${B} ${C} ${D}
-- a.yaml --
appId: app
env: {D: own}
---
- runScript: {file: a.js, env: {A: script}}
- inputText: ${output.seen} ${A} ${B} ${C} ${D}
-- a.js --
output.seen = A
`, given(map[string]string{"A": "flag", "B": "flag"})).passes().only("type", "type script flag header caller own", "type flag header header header")
}

func TestAnEnvEntryCannotSeeItsSiblings(t *testing.T) {
	play(t, fake.New(), `- runFlow: {env: {A: new, B: "${A}"}, commands: [{inputText: "${B}"}]}`, given(map[string]string{"A": "old"})).passes().only("type", "type old")
}

func TestWhenIsJudgedWithoutTheStepsEnv(t *testing.T) {
	play(t, fake.New(), `- runFlow: {env: {A: "true"}, when: {true: "${A}"}, commands: [back]}`, given(map[string]string{"A": "false"})).statuses("runFlow skipped")
}

func TestAShadowedFlagWarnsUnlessTheHeaderReadsIt(t *testing.T) {
	tr := play(t, fake.New(), "appId: app\nenv:\n  A: header\n  B: ${B || 'x'}\n---\n- back", javaScript, given(map[string]string{"A": "1", "B": "2"}))
	if logs := tr.of(event.Log); len(logs) != 1 || !strings.Contains(logs[0].Message, "`-e A` is shadowed") || tr.events[0].Kind != event.FlowStart {
		t.Errorf("logs: %v", logs)
	}
}

func TestLookupMode(t *testing.T) {
	env := given(map[string]string{"USER": "${ann}"})
	play(t, fake.New(), `- inputText: '{"a": "${USER}"} \${USER} ${maestro.platform}'`, env).passes().only("type", `type {"a": "${ann}"} ${USER} android`)
	play(t, fake.New(), "- inputText: hello ${USERR}", env).fails("flow.yaml:3", "`USERR` is not defined; did you mean `USER`? (flow.yaml:3:20)").only("type")
	play(t, fake.New(), "- inputText: ${output.x}").fails("flow.yaml:3", "no script has set it")
	play(t, fake.New(), "- inputText: ${1 + 1}").fails("flow.yaml:3", "runScript")
	play(t, fake.New(), "- evalScript: ${output.x}").fails("flow.yaml:3", "javascript")
	play(t, fake.New(), "appId: app\nenv:\n  A: ${NOBODY}\n---\n- back").fails("flow.yaml:3", "NOBODY").calls()
}

func TestJavaScriptModeWarnsOfUndefinedInText(t *testing.T) {
	play(t, fake.New(), `
- inputText: a ${NOBODY}
- inputText: ${NOBODY || 'guest'}
- runFlow: {when: {true: "${NOBODY}"}, commands: [back]}
`, javaScript).passes().only("type", "type a undefined", "type guest").statuses("inputText warned", "inputText passed", "runFlow skipped")
}

func TestTruthinessTable(t *testing.T) {
	for _, text := range []string{"", " \t", "false", "FALSE", "undefined", "null", "0", "0.0", "-0", "0e5", ".0"} {
		if truthy(text) {
			t.Errorf("%q is true", text)
		}
	}
	for _, text := range []string{"true", "no", "NaN", "Null", "1 == 2", "[]", "0.1", "0x0", "0_0"} {
		if !truthy(text) {
			t.Errorf("%q is false", text)
		}
	}
}

func TestCopiedText(t *testing.T) {
	play(t, fake.New("Order 12"), `
- pasteText
- copyTextFrom: Order.*
- pasteText
- setClipboard: ${maestro.copiedText}!
- pasteText
`).passes().only("type", "type Order 12", "type Order 12!")
}

func TestCopyingNoTextFailsInABrowserOnly(t *testing.T) {
	const step = "- copyTextFrom: {height: 50}"
	play(t, browser(fake.New("")), step).fails("flow.yaml:3", "no text to copy")
	play(t, iPhone(fake.New("")), step).passes()
}

func TestSecretsReachNoEventAndNoArtifact(t *testing.T) {
	dev := fake.New()
	// The app echoes all that is typed, in a field that is a password's after the tap.
	dev.Show = func() []*device.Node {
		rows := fake.Rows(append([]string{"Pin"}, dev.Named("type")...)...)
		rows[0].Password, rows[0].Hint, rows[0].Focused = true, "Pin", device.FlagOf(len(dev.Named("tap")) > 0)
		return rows
	}
	var folder string
	tr := play(t, dev, `
appId: app
name: As ${API_KEY}
env: {DB_PASSWORD: canary-header}
---
- runScript: a.js
- runFlow:
    env: {authToken: "${authToken || 'canary-default'}"}
    commands:
      - inputText: ${API_KEY} ${DB_PASSWORD} ${CARD} ${authToken} ${output.user.password}
- takeScreenshot: shot
- tapOn: Pin
- inputText: canary-typed
- assertVisible: no ${API_KEY}
-- a.js --
output.user = {password: "canary" + "-script"}
console.log(JSON.stringify(output), encodeURIComponent(API_KEY), JSON.stringify(API_KEY))
`, javaScript, given(map[string]string{"API_KEY": `canary "a&b" (1)`, "CARD": "canary-listed"}), with(func(o *Options) {
		o.Secrets, folder = secret.NewSet(), o.ArtifactDir
		o.Secrets.Declare("CARD")
	})).fails("flow.yaml:13", "no ***")

	written, _ := json.Marshal(tr.events)
	files := 0
	_ = filepath.WalkDir(folder, func(path string, e fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		written, files = fmt.Append(written, path, string(content)), files+1
		return nil
	})
	if at := strings.Index(string(written), "canary"); at >= 0 || files < 5 {
		t.Errorf("%d files; a secret shows near %q", files, written[max(at-80, 0):max(at+40, 0)])
	}
	tr.only("type", `type canary "a&b" (1) canary-header canary-listed canary-default canary-script`, "type canary-typed")
}

func TestStepsAreShownAsAuthored(t *testing.T) {
	tr := play(t, fake.New("ann"), "- tapOn:\r\n    text: ${A}\r\n    index: 0\r\n- repeat:\r\n    times: 1\r\n    commands:\r\n      - back: {label: Go back}\r\n", given(map[string]string{"A": "ann"})).passes()
	var got []string
	for _, e := range tr.of(event.StepStart) {
		got = append(got, e.Title, e.Source)
	}
	tr.same("titles and sources", got, []string{
		"tapOn: {text: ${A}, index: 0}", "- tapOn:\n    text: ${A}\n    index: 0",
		"repeat: {times: 1}", "- repeat:\n    times: 1\n    commands:",
		"Go back", "      - back: {label: Go back}",
	})
}

func TestAFlowsNameIsNeitherMaskedNorALeak(t *testing.T) {
	tr := play(t, fake.New("ann"), "appId: a\nname: Reset admin for ${USER} with ${TOKEN}\nenv: {PASSWORD: admin}\n---\n- back\n",
		given(map[string]string{"USER": "ann", "TOKEN": "canary"})).passes()
	if got := tr.of(event.FlowStart)[0].Name; got != "Reset admin for ann with ${TOKEN}" {
		t.Errorf("got %q", got)
	}
}
