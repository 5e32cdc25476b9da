package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"maestro-tools/analysis/source"
)

func TestIgnoreRulesAreGits(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a.yml", "b1.yml", "#c", "!d", "{a,b}", "e f", "x/a.yml", "x/y/a.yml", "x/y/z/b1.yml", "w/x/a.yml", "w/y"} {
		files[name] = ""
	}
	folder := write(t, files)
	git := func(args ...string) string {
		command := exec.Command("git", args...)
		command.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	git("init", "-q")
	for _, rules := range []string{
		"a.yml", "/a.yml", "x/a.yml", "y/", "y", "x/*", "x/**", "**/x/a.yml", "x/**/a.yml", "**/y/**", "x/**\n!x/a.yml", "x\n!x/a.yml",
		"*\n!*/\n!a.*", "\\#c\n\\!d", "#c", "{a,b}", "{a,b}.yml", "a.yml  ", "e\\ f", "[ab]*", "[!a]?.yml", "b[[:digit:]].yml", "[a", "a**", "y/*\r\n", "/",
	} {
		for _, at := range []string{".gitignore", "x/.gitignore"} {
			if err := os.WriteFile(at, []byte(rules), 0o644); err != nil {
				t.Fatal(err)
			}
			want := strings.FieldsFunc(git("ls-files", "-z", "--others", "--exclude-standard"), func(r rune) bool { return r == 0 })
			var got []string
			for path := range Walk(folder, func(string, bool) bool { return true }) {
				got = append(got, source.DisplayPath(path))
			}
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Errorf("%q in %s leaves\n%q, and for git\n%q", rules, at, got, want)
			}
			os.Remove(filepath.Join(folder, at))
		}
	}
}
