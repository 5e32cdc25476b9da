package debugger

import (
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

// Each letter is a step, and the run stands at the one after the bar.
func TestAlignFindsAStepInAnEditedList(t *testing.T) {
	steps := func(letters string) ([]*flow.Step, int) {
		text := "- tapOn: " + strings.Join(strings.Split(strings.Trim(strings.NewReplacer("|", "", "^", "").Replace(letters), " "), ""), "\n- tapOn: ")
		return flow.ParseSteps(source.NewFile("flow.yaml", text)).Steps, strings.IndexAny(letters, "|^")
	}
	// A caret marks the place of a step that is gone.
	for before, after := range map[string]string{
		"a|bc": "a|xc", "ab|cd": "qab|xd", "a|bcd": "aq|bcd", "ab|c": "b|c", "a|bcde": "a^cde", "abc|d": "abc^", "aa|aab": "qaa|aabq", "|ab": "|xyb",
	} {
		old, index := steps(before)
		now, want := steps(after)
		if got, kept := align(old, now, index); got != want || kept == strings.Contains(after, "^") {
			t.Errorf("%s to %s: got %d, kept %v", before, after, got, kept)
		}
	}
}
