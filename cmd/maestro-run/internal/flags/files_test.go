package flags

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func write(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestArgumentFiles(t *testing.T) {
	write(t, map[string]string{
		"a b":   "\ufeff# note\r\n-e \"A=two words\" -e B='it \"is\"' # note\r\n-e C=pa#ss C:\\flows\\new \"\" @inner\r\n",
		"inner": `"x\"\\y"`, "loop": "@loop", "open": "a\n-e P=it's", "wide": "\xff\xfea\x00",
	})
	for given, want := range map[string]string{
		"@a b":   `["-e" "A=two words" "-e" "B=it \"is\"" "-e" "C=pa#ss" "C:\\flows\\new" "" "x\"\\y"]`,
		"@smoke": `["@smoke"]`, "@@inner": `["@inner"]`, "inner": `["inner"]`,
		"@loop": "`@loop` includes itself", "@open": "open:2: a quote is never closed", "@wide": "not UTF-8",
	} {
		if got, _, err := Expand([]string{given}); !strings.Contains(fmt.Sprintf("%q %v", got, err), want) {
			t.Errorf("%s gives %q, %v; want %s", given, got, err, want)
		}
	}
}

func TestEnvFilesLieBelowTheFlag(t *testing.T) {
	write(t, map[string]string{
		"a.env": "\ufeff# note\r\n\r\nexport A = \"one\\n\\\"two\\\"\" # note\r\nB=pa$WORD#1 # note\r\nC='${A}\\n'\r\nD= # none\r\nE=it's two words \r\nF=\"a\r\nb\"\r\nG=file\r\nH=first\r\nI=#fff",
		"b.env": "# note\rH=second\r", "open.env": "A=1\nB=\"hunter2\n", "bare.env": "hunter2",
	})
	f, err := Parse([]string{"-e", "G=flag", "--env-file", "a.env", "--env-file=b.env"}, "flow.yaml")
	want := `map["A":"one\n\"two\"" "B":"pa$WORD#1" "C":"${A}\\n" "D":"" "E":"it's two words" "F":"a\nb" "G":"flag" "H":"second" "I":"#fff"]`
	if got := fmt.Sprintf("%q", f.Env); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	for name, want := range map[string]string{"open.env": "open.env:2: ", "bare.env": "bare.env:1: ", "none.env": "none.env"} {
		if _, err := Parse([]string{"--env-file", name}, "flow.yaml"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
