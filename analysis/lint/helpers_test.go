package lint

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// files holds texts by their path in a folder.
type files map[string]string

// filesOf reads the form of Rule.Example.
func filesOf(example string) files {
	archive, all := txtar.Parse([]byte(example)), files{}
	if len(archive.Comment) > 0 {
		all["flow.yaml"] = string(archive.Comment)
	}
	for _, file := range archive.Files {
		all[file.Name] = string(file.Data)
	}
	return all
}

// write saves the files in a new folder, which becomes the working directory.
func (all files) write(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range all {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(folder)
	return folder
}

// check judges flow.yaml and whatever a scan finds.
func (all files) check(t testing.TB) source.Diagnostics {
	t.Helper()
	folder := all.write(t)
	if _, ok := all["flow.yaml"]; ok {
		return checkFolder(folder, "", filepath.Join(folder, "flow.yaml"))
	}
	return checkFolder(folder, "")
}

func checkFolder(folder string, mode flow.Mode, named ...string) (found source.Diagnostics) {
	ws := workspace.New(mode)
	linter, seen := New(ws), map[string]bool{}
	for _, path := range append(named, ws.Scan(folder)...) {
		if !seen[path] {
			seen[path], found = true, append(found, linter.Check(path)...)
		}
	}
	return found
}

// after returns the files with a fix applied, in the folder that was checked last.
func (all files) after(fix source.Fix) files {
	changed, edits := files{}, map[*source.File][]source.Edit{}
	for name, text := range all {
		changed[name] = text
	}
	for _, edit := range fix.Edits {
		edits[edit.Span.File] = append(edits[edit.Span.File], edit)
	}
	for file, edits := range edits {
		changed[source.DisplayPath(file.Path)] = file.Apply(edits)
	}
	for _, file := range fix.Creates {
		changed[source.DisplayPath(file.Path)] = file.Text
	}
	return changed
}

func problems(list source.Diagnostics) (found source.Diagnostics) {
	for _, d := range list {
		if d.Severity != source.Hint {
			found = append(found, d)
		}
	}
	return found
}

// brief gives each diagnostic's place and code.
func brief(list source.Diagnostics) string {
	var lines []string
	for _, d := range list {
		lines = append(lines, d.Span.String()+" "+string(d.Code))
	}
	return strings.Join(lines, "\n")
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if want := read(t, path); got != want {
		t.Errorf("%s is stale; run `go test ./analysis/lint -update` and read the difference", filepath.Base(path))
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
