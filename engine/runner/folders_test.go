package runner

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"maestro-tools/engine/session"
	"maestro-tools/runtime/devicetest/fake"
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

func TestOnlyOurOldRunsInTheDefaultPlaceAreDeleted(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW")
	r, request := onFakeDevice(t, fake.New()), requestFor("a.yaml")
	t.Setenv("XDG_STATE_HOME", "state")
	play(t, r, request, 0)
	logs, _ := filepath.Glob("state/maestro/tests/*/maestro.log")
	ours, old := read(t, logs[0]), time.Now().AddDate(0, 0, -15)
	date := old.Format("2006-01-02_150405")
	stays := map[string]bool{}
	leave := func(folder, log string, written time.Time, kept bool) {
		path := filepath.Join(folder, "maestro.log")
		if os.MkdirAll(folder, 0o755) != nil || os.WriteFile(path, []byte(log), 0o644) != nil || os.Chtimes(path, written, written) != nil {
			t.Fatal("cannot write", path)
		}
		stays[folder] = kept
	}
	const tests = "state/maestro/tests/"
	leave(tests+date, ours, old, false)
	leave(tests+date+"-shard-2-3", ours, old, false)
	leave(tests+date+"-2", "10:00:00.000 [ INFO] MAESTRO.logSystemInfo: ---- System Info ----\n", old, true)
	leave(tests+date+"-3", ours, time.Now(), true)
	leave(tests+date+" the bug", ours, old, true)
	leave(tests+old.AddDate(0, 0, 2).Format("2006-01-02_150405"), ours, old, true)
	leave("out/"+date, ours, old, true)
	leave("debug/.maestro/tests/"+date, ours, old, true)
	play(t, r, request, 0)
	request.OutputDir, request.DebugOutput = "out", "debug"
	play(t, r, request, 0)
	for folder, want := range stays {
		if _, err := os.Stat(folder); (err == nil) != want {
			t.Errorf("%s: want it kept: %v, got %v", folder, want, err)
		}
	}
}
