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
