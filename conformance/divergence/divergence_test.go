package divergence

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const declaration = `
[[divergence]]
id = "octal"
kind = "fault"
maestro = "m"
here = "h"
reason = "r"
seen.parser = ['^007 is 7$']
`

func load(t *testing.T, text string) (List, error) {
	path := filepath.Join(t.TempDir(), "divergences.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestCheck(t *testing.T) {
	list, err := load(t, declaration)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name        string
		layer       Layer
		differences []string
		want        string
	}{
		{"a declared difference passes", Parser, []string{"007 is 7"}, ""},
		{"an undeclared one fails", Parser, []string{"007 is 7", "yes is true"}, "undeclared: yes is true"},
		{"a stale declaration fails", Parser, nil, "stale: octal"},
		{"a declaration covers its own layer only", Behaviour, []string{"007 is 7"}, "undeclared: 007 is 7"},
	} {
		if err := list.Check(c.layer, c.differences); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestIncompleteDeclarationsFail(t *testing.T) {
	for _, c := range [][3]string{
		{`reason = "r"`, ``, "needs id, maestro, here and reason"},
		{`"fault"`, `"gap"`, "needs tracking"},
		{`"fault"`, `"bug"`, "unknown kind"},
		{`seen.parser`, `seen.parse`, "unknown layer"},
		{`seen.parser`, `# seen.parser`, "needs seen or tests"},
		{"\n[[", declaration + "[[", "declared twice"},
	} {
		if _, err := load(t, strings.Replace(declaration, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}
