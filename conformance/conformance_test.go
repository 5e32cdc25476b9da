package conformance_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/conformance/compatibility"
	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/fixture"
	"maestro-tools/conformance/parser"
	"maestro-tools/conformance/scripts"
	"maestro-tools/conformance/semantics"
)

func declared(t *testing.T) divergence.List {
	list, err := divergence.Load("divergences.toml")
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestParser(t *testing.T) {
	corpus, dir := parser.Corpus(), t.TempDir()
	answers, err := fixture.Read[parser.Answer]("fixtures/parser.json", corpus)
	if err != nil {
		t.Fatal(err)
	}
	if err := parser.Unpack(dir, corpus); err != nil {
		t.Fatal(err)
	}
	report := parser.Compare(dir, corpus, answers)
	t.Log(report.Counts)
	if err := declared(t).Check(divergence.Parser, report.Differences); err != nil {
		t.Error(err)
	}
}

func TestSemantics(t *testing.T) {
	differences, err := semantics.Compare("fixtures")
	if err != nil {
		t.Fatal(err)
	}
	if err := declared(t).Check(divergence.Semantics, differences); err != nil {
		t.Error(err)
	}
}

func TestScripts(t *testing.T) {
	differences, err := scripts.Compare("fixtures")
	if err != nil {
		t.Fatal(err)
	}
	if err := declared(t).Check(divergence.Scripts, differences); err != nil {
		t.Error(err)
	}
}

// Maestro's answers for scripts were given in UTC.
func init() { time.Local = time.UTC }

func TestDeclaredTestsExist(t *testing.T) {
	for _, d := range declared(t) {
		for _, test := range d.Tests {
			folder, name, _ := strings.Cut(test, " ")
			files, _ := filepath.Glob(filepath.Join("..", folder, "*_test.go"))
			if !slices.ContainsFunc(files, func(path string) bool {
				code, _ := os.ReadFile(path)
				return bytes.Contains(code, []byte("\nfunc "+name+"("))
			}) {
				t.Errorf("%s names %s, which does not exist", d.ID, test)
			}
		}
	}
}

func TestCompatibilityPageIsCurrent(t *testing.T) {
	want, err := compatibility.Page(declared(t))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../docs/compatibility.md"); !bytes.Equal(got, want) {
		t.Error("docs/compatibility.md is stale; run `make conformance-docs`")
	}
}
