package lint

import (
	"os"
	"path/filepath"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

func corpus(t testing.TB) string {
	folder := os.Getenv("MAESTRO_CORPUS")
	if folder == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	return folder
}

// verdicts.tsv holds what Maestro's own parser said of each file.
func TestAgreesWithMaestrosParser(t *testing.T) {
	folder := corpus(t)
	linter := New(workspace.New(flow.JavaScriptMode))
	rows := table(t, filepath.Join(folder, "verdicts.tsv"))
	for _, row := range rows {
		path, rejected := filepath.Join(folder, row[0]), row[2] == "reject"
		if fault := linter.Check(path).FirstError(); rejected != (fault != nil) {
			t.Errorf("%s: Maestro's verdict is %s, and our first error is %v", row[0], row[2], fault)
		}
		if row[1] == "flow" && rejected != (len(linter.Blocking(path)) > 0) {
			t.Errorf("%s: Maestro's verdict is %s, and a run is blocked by [%s]", row[0], row[2], brief(linter.Blocking(path)))
		}
	}
	t.Logf("%d files", len(rows))
}

// A new warning on real suites must be read, and found true, before it is counted here.
func TestWarningsOnRealSuites(t *testing.T) {
	want := map[source.Code]int{
		"undefined-variable": 1, "lost-variable": 81, "ignored-key": 25, "unmatched-flow-name": 11, "unmatched-glob": 3,
		"script-not-evaluated": 2, "constant-condition": 1, "empty-selector": 1, "scroll-speed": 3,
	}
	for _, d := range checkFolder(filepath.Join(corpus(t), "real"), flow.JavaScriptMode) {
		if d.Severity == source.Warning {
			want[d.Code]--
		}
	}
	for code, left := range want {
		if left != 0 {
			t.Errorf("%s: %+d warnings", code, -left)
		}
	}
}

func BenchmarkCheckRealSuites(b *testing.B) {
	folder := filepath.Join(corpus(b), "real")
	for b.Loop() {
		checkFolder(folder, flow.JavaScriptMode)
	}
}
