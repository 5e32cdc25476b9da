package main_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestInitAdoptsEachSuiteOfAProject(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- shop/.maestro/cart/a.yaml --
appId: ${APP_ID}
---
- runFlow: ../sub.yaml
-- shop/.maestro/sub.yaml --
appId: ${APP_ID}
env: {USERNAME: ann}
---
- inputText: ${CODE || 1} ${USERNAEM} ${MAESTRO_KEY}
-- admin/maestro-run.toml --
# Ours.
expressions = "lookup"
-- admin/a.yaml --
appId: a
---
- evalScript: ${1}
-- plain/maestro/a.yaml --
appId: a
---
- back
`)
	contains(t, p.run(1, "test --list shop/.maestro/cart"), "1 error is valid Maestro", "run `maestro-run init`")
	for range 2 {
		said := p.run(0, "init")
		for name, want := range map[string]string{
			"shop/.maestro/maestro-run.toml": "expressions = \"javascript\"\nvariables = [\"APP_ID\", \"CODE\"]\n",
			"admin/maestro-run.toml":         "# Ours.\nexpressions = \"javascript\"\n",
			"plain/maestro/maestro-run.toml": "", ".maestro/start.yaml": "",
		} {
			if got, _ := os.ReadFile(filepath.Join(p.dir, name)); string(got) != want {
				t.Errorf("%s holds %q, after:\n%s", name, got, said)
			}
		}
	}
	p.run(0, "test --list shop/.maestro/cart admin")
}
