package conformance_test

import (
	"testing"

	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/fixture"
	"maestro-tools/conformance/parser"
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
