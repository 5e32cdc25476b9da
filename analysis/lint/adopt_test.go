package lint

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestTheFirstFixCoversTheWholeSuite(t *testing.T) {
	expression, config := steps("- evalScript: ${1}"), "flows: ['**']\n"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a folder named for Maestro":  {files{"app/.maestro/a/x.yaml": expression, "app/.maestro/b/y.yaml": expression}, "app/.maestro"},
		"the highest config":          {files{"e2e/config.yml": config, "e2e/a/config.yaml": config, "e2e/a/x.yaml": expression, "e2e/b/y.yaml": expression}, "e2e"},
		"no mark at all":              {files{"config.yaml": "port: 80\n", "qa/a/x.yaml": expression, "qa/b/c/y.yaml": expression}, "qa"},
		"another suite is left alone": {files{"qa/x.yaml": expression, "app/maestro/y.yaml": steps("- back")}, "qa"},
		"a subflow that two suites share": {files{
			"a/maestro/x.yaml": steps("- runFlow: ../../shared/s.yaml"), "b/maestro/x.yaml": steps("- runFlow: ../../shared/s.yaml"), "shared/s.yaml": expression,
		}, "a/maestro b/maestro"},
	} {
		t.Run(name, func(t *testing.T) {
			after := c.files.after(c.files.check(t)[0].Fixes[0])
			var folders []string
			for _, path := range slices.Sorted(maps.Keys(after)) {
				if folder, ok := strings.CutSuffix(path, "/maestro-run.toml"); ok {
					folders = append(folders, folder)
				}
			}
			if left := after.check(t); strings.Join(folders, " ") != c.want || len(left) > 0 {
				t.Errorf("settings in %q leave [%s]", folders, brief(left))
			}
		})
	}
}
