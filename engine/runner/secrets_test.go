package runner

import (
	"testing"

	"maestro-tools/engine/session"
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
