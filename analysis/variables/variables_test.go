package variables

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"maestro-tools/analysis/workspace"
)

const suite = `-- maestro-run.toml --
variables = ["HOST"]
-- a.yaml --
appId: ${HOST}
env:
  USER: ann
---
- runScript: seed.js
- runFlow:
    file: sub.yaml
    env:
      "USER": ${USER}
- inputText: ${output.user.id}
-- b.yaml --
appId: ${HOST}
env:
  USER: bob
---
- inputText: ${USER} ${PIN}
-- sub.yaml --
appId: ${HOST}
---
- inputText: ${USER} ${PIN} ${output.user}
- runFlow:
    env: {ROLE: admin}
    commands:
      - runScript: role.js
-- seed.js --
output.user = {id: USER}
-- role.js --
console.log(ROLE, LEVEL || 1)
`

func open(t *testing.T) (x *Index, path func(string) string) {
	folder, ws := t.TempDir(), workspace.New("")
	t.Chdir(folder)
	path = func(name string) string { return filepath.Join(folder, name) }
	for _, file := range txtar.Parse([]byte(suite)).Files {
		if ws.SetBuffer(path(file.Name), string(file.Data)); workspace.IsYAML(file.Name) {
			_, _ = ws.Flow(path(file.Name))
		}
	}
	return New(ws), path
}

func places(mentions []*Mention) string {
	var all []string
	for _, m := range mentions {
		all = append(all, m.Span.String())
	}
	return strings.Join(all, " ")
}

func TestDefinitionsAndReferences(t *testing.T) {
	x, path := open(t)
	for _, c := range []struct{ file, name, definitions, references string }{
		{"sub.yaml", "USER", "a.yaml:9:8 a.yaml:3:3", "a.yaml:3:3 a.yaml:9:8 a.yaml:9:17 seed.js:1:20 sub.yaml:3:16"},
		{"b.yaml", "USER", "b.yaml:3:3", "b.yaml:3:3 b.yaml:5:16"},
		{"b.yaml", "PIN", "", "b.yaml:5:24 sub.yaml:3:24"},
		{"b.yaml", "HOST", "maestro-run.toml:1:15", "a.yaml:1:10 b.yaml:1:10 maestro-run.toml:1:15 sub.yaml:1:10"},
		{"role.js", "ROLE", "sub.yaml:5:11", "role.js:1:13 sub.yaml:5:11"},
		{"sub.yaml", "output.user", "seed.js:1:8", "a.yaml:10:23 seed.js:1:8 sub.yaml:3:38"},
		{"a.yaml", "output.user.id", "seed.js:1:16", "a.yaml:10:28 seed.js:1:16"},
	} {
		var use *Mention
		for _, m := range x.In(path(c.file)) {
			if m.Name == c.name && m.Kind == Use {
				use = x.At(path(c.file), m.Span.End)
			}
		}
		if got := places(x.Definitions(use)); got != c.definitions || x.IsDefined(use) != (got != "") {
			t.Errorf("%s in %s is defined at %q, want %q", c.name, c.file, got, c.definitions)
		}
		if got := places(x.Symbol(use).Mentions); got != c.references {
			t.Errorf("%s in %s has references %q, want %q", c.name, c.file, got, c.references)
		}
	}
}

func TestInputsAndScope(t *testing.T) {
	x, path := open(t)
	names := func(mentions []*Mention) (text string) {
		for _, m := range mentions {
			text += " " + m.Name
		}
		return text[1:]
	}
	for want, got := range map[string][]*Mention{
		"HOST USER PIN LEVEL":        x.Inputs(path("sub.yaml")),
		"HOST PIN LEVEL":             x.Inputs(path("a.yaml")),
		"HOST ROLE USER USER":        x.Visible(path("role.js"), nil),
		"output.user output.user.id": x.Outputs(path("role.js")),
	} {
		if names(got) != want {
			t.Errorf("got %q, want %q", names(got), want)
		}
	}
}
