package runner

import (
	"testing"

	"maestro-tools/engine/session"
	"maestro-tools/runtime/devicetest/fake"
)

func TestARunShowsEachWarningOfItsFilesOnce(t *testing.T) {
	inFolder(t, `
-- config.yaml --
flows: ["*", "chekout/*"]
excludeTags: [draft]
executionOrder: {flowsOrder: [a, nowhere, b]}
-- maestro-run.toml --
variables = []
[rules]
mising-file = "off"
-- a.yaml --
onflowComplete: [back]
FLOW
- runFlow: parts/shared.yaml
-- b.yaml --
FLOW
- runFlow: parts/shared.yaml
- assertTrue: ${GIVEN}
-- draft.yaml --
onflowStart: [back]
tags: [draft]
FLOW
-- parts/shared.yaml --
FLOW
- assertTrue: output.total == 2
`)
	r, request := onFakeDevice(t, fake.New()), requestFor(".")
	request.Env = map[string]string{"GIVEN": "true"}
	for _, request.Report = range []session.Report{{Format: "junit", Output: "report"}, {Format: "html", Output: "report"}} {
		console := play(t, r, request, 0)
		holds(t, console, 1, "Passed: 2 passed, 5 warnings above")
		for _, text := range []string{console, read(t, "report")} {
			holds(t, text, 1, "config.yaml:1:14: ", "config.yaml:3:34: ", "maestro-run.toml:3:1: ", "a.yaml:1:1: ", "parts/shared.yaml:4:15: ")
			holds(t, text, 0, "draft.yaml", "undefined-variable")
		}
	}
}
