package runner

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"maestro-tools/engine/session"
)

func TestOrderOfTheFolderFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", "state")
	dated := regexp.MustCompile(`\d{4}-[\d_-]+`)
	for want, request := range map[string]session.Request{
		"state/maestro/tests/DATE":           {},
		"out/DATE":                           {OutputDir: "out"},
		"debug/.maestro/tests/DATE":          {DebugOutput: "debug"},
		"out/DATE debug/.maestro/tests/DATE": {OutputDir: "out", DebugOutput: "debug"},
		"debug":                              {OutputDir: "out", DebugOutput: "debug", Flatten: true},
		"out":                                {OutputDir: "out", Flatten: true},
	} {
		folders := strings.Join((&test{Request: request}).claimFolders(), " ")
		if got := dated.ReplaceAllString(filepath.ToSlash(folders), "DATE"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
