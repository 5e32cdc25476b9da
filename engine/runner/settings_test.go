package runner

import (
	"path/filepath"
	"testing"

	"maestro-tools/engine/session"
	"maestro-tools/runtime/devicetest/fake"
)

func TestTheSettingsOfTheFirstReleaseStillApply(t *testing.T) {
	inFolder(t, "-- maestro-run.toml --\n"+read(t, "testdata/first-release.toml")+`
-- app/index.html --
-- a.yaml --
FLOW
- evalScript: ${console.log(USER, STAGE, CARD, MAESTRO_SERVE_URL)}
- runFlow: {when: {true: "false"}, file: absent.yaml}
- assertTrue: ${UNLISTED == undefined}`)
	dev := fake.New()
	r, request := onFakeDevice(t, dev), requestFor("a.yaml")
	defer r.Release()
	request.Profile, request.Devices = "staging", session.Devices{}
	holds(t, play(t, r, request, 1), 1, "the device `absent-phone` is not attached")

	request.Devices = session.Devices{Platform: "android", IDs: dev.Info().ID}
	said := play(t, r, request, 0)
	holds(t, said, 1, "guest staging *** http://127.0.0.1:", "[missing-file]", "[undefined-variable]")
	holds(t, said, 0, "maestro-run.toml:")
	if r.providers.Browser != "chromium" {
		t.Errorf("the browser is %q", r.providers.Browser)
	}
}

func TestASubflowRunsWithTheSettingsThatTheCheckerGivesIt(t *testing.T) {
	inFolder(t, `
-- a/maestro-run.toml --
expressions = "javascript"
-- a/main.yaml --
FLOW
- runFlow: ../b/sub.yaml
-- b/sub.yaml --
FLOW
- assertTrue: ${1 + 1 == 2}`)
	r, fromEditor := onFakeDevice(t, fake.New()), requestFor("b/sub.yaml")
	play(t, r, requestFor("b/sub.yaml", "a/main.yaml"), 0)
	caller, _ := filepath.Abs("a/main.yaml")
	fromEditor.Callers = []string{caller}
	play(t, r, fromEditor, 0)
}
