package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAConfigIsKnownByItsKeysAndItsPlace(t *testing.T) {
	for _, c := range []struct {
		text, flow string
		want       bool
	}{
		{"env:\n  USER: ann\n", "flows/a.yaml", true},
		{"appId: a\nenv: {USER: ann}\n", "a.yaml", true},
		{"includeTag: [a]\n", "flows/a.yaml", true},
		{"platform:\n  ios:\n    disableAnimations: true\n", "flows/a.yaml", true},
		{"flows: ['.maestro/*']\nport: 1\nhost: a\n", ".maestro/a.yaml", true},
		{"# nothing yet\n", "a.yaml", true},
		{"env:\n  USER: ann\n", ".maestro/a.yaml", false},
		{"env: production\n", "flows/a.yaml", false},
		{"name: shop\nplatform: linux\n", "flows/a.yaml", false},
		{"notifications: true\nport: 80\n", "a.yaml", false},
		{"flows:\n  - name: etl\n    steps: 2\n", "flows/a.yaml", false},
		{"- a\n- b\n", "a.yaml", false},
		{"flows: '*'\n", "a.txt", false},
	} {
		folder := write(t, map[string]string{"config.yaml": c.text, c.flow: header + "- back\n"})
		if got := slices.Contains(New("").Scan(folder), filepath.Join(folder, "config.yaml")); got != c.want {
			t.Errorf("%q above %s: got %v", c.text, c.flow, got)
		}
	}
}

func TestAnAppIdAloneMakesNoFlow(t *testing.T) {
	for text, want := range map[string]Kind{
		"appId: a\n---\n":                                         FlowFile,
		"appId: a\n---\n- tapOnn: A\n":                            FlowFile,
		"appId: a\n---\ntapOn: A\n":                               FlowFile,
		"appId: a\nown: 1\nkeys: 2\n---\n- tapOn: A\n":            FlowFile,
		"appId: a\n---\nappId: b\n":                               Foreign,
		"appId: a\nport: 1\n---\nkind: Service\n":                 Foreign,
		"appId: a\nproductName: A\n---\n":                         Foreign,
		"appId: a\n---\n- name: a\n  port: 1\n":                   Foreign,
		"appId: a\nproductName: A\nasar: true\nkeys:\n  - back\n": Foreign,
	} {
		ws, path := New(""), filepath.Join(t.TempDir(), "a.yaml")
		ws.SetBuffer(path, text)
		if got := ws.Kind(path); got != want {
			t.Errorf("%q: got kind %d", text, got)
		}
	}
}

// Allocations stand in for time, which a busy machine would blur.
func TestALargeForeignBufferIsNotParsed(t *testing.T) {
	cost := func(paths int) float64 {
		ws, path := New(""), filepath.Join(t.TempDir(), "openapi.yaml")
		text := "openapi: 3.0.0\nservers:\n- url: a\npaths:\n" + strings.Repeat("  /a:\n    tags:\n      - t\n", paths)
		return testing.AllocsPerRun(1, func() {
			ws.SetBuffer(path, text)
			ws.Kind(path)
		})
	}
	if small, large := cost(500), cost(50_000); large > small*1.1 {
		t.Errorf("%v allocations for 500 paths, %v for 50,000", small, large)
	}
}
