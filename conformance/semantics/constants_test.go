package semantics

import (
	"testing"

	"maestro-tools/conformance/divergence"
)

func TestChangedPresetFails(t *testing.T) {
	declared, err := divergence.Load("../divergences.toml")
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range constants() {
		changed := constants()
		changed[i].ours = 1234
		var differences []string
		if err := compare("../fixtures", "constants", changed, compareConstant, &differences); err != nil {
			t.Fatal(err)
		}
		if declared.Undeclared(divergence.Semantics, differences) == nil {
			t.Errorf("a wrong value for %s went unnoticed", c.Field)
		}
	}
}
