package flow

import (
	"strings"
	"testing"

	"maestro-tools/analysis/source"
)

func parseBody(steps string) *Flow {
	return Parse(source.NewFile("/flow.yaml", "appId: a\n---\n"+steps))
}

// Each letter is a step, and the one after the sign is followed. A bar says that it is
// unchanged, a tilde that it was rewritten, and a caret marks the place of one that is gone.
func TestFollowFindsAStepInAnEditedList(t *testing.T) {
	parse := func(letters string) (*Flow, int) {
		names := strings.Split(strings.NewReplacer("|", "", "~", "", "^", "").Replace(letters), "")
		return parseBody("- tapOn: " + strings.Join(names, "\n- tapOn: ")), strings.IndexAny(letters, "|~^")
	}
	for _, edit := range []string{
		"a|bc a~xc", "ab|cd qab~xd", "a|bcd aq|bcd", "ab|c b|c", "a|bcde a^cde", "abc|d abc^", "aa|aab qaa|aabq", "|ab ~xyb",
		"ab|a aab|a", "ab|a ab|aa", "ab|a b|a",
	} {
		before, after, _ := strings.Cut(edit, " ")
		old, index := parse(before)
		now, want := parse(after)
		if _, got, fate := old.Follow(old.Steps[index], now); got != want || "^~|"[fate] != after[want] {
			t.Errorf("%s: got the index %d and the fate %d", edit, got, fate)
		}
	}
}

func TestFollowEntersABlockThatWasEditedAndMoved(t *testing.T) {
	old := parseBody("- retry:\n    commands:\n      - tapOn: A\n      - tapOn: B\n")
	now := parseBody("- back\n- retry:\n    commands:\n      - scroll\n      - tapOn: Z\n      - tapOn: B\n")
	if list, index, fate := old.Follow(old.Steps[0].Children[1], now); fate != Unchanged || list[index].Line() != 7 {
		t.Errorf("got the index %d of %d, and the fate %d", index, len(list), fate)
	}
}

func TestTheStepAtALine(t *testing.T) {
	f := parseBody("- inputText: |\n    a\n\n- retry:\n    commands:\n      - back\n")
	line := func(step *Step) int {
		if step == nil {
			return -1
		}
		return step.Line()
	}
	// For each line: the step on it, the one from it, and the top-level step around that.
	for at, want := range [][3]int{{-1, 2, 2}, {-1, 2, 2}, {2, 2, 2}, {2, 2, 2}, {-1, 5, 5}, {5, 5, 5}, {5, 5, 5}, {7, 7, 5}, {-1, -1, -1}} {
		if got := [3]int{line(f.StepOn(at)), line(f.StepFrom(at)), line(f.TopLevel(f.StepFrom(at)))}; got != want {
			t.Errorf("line %d: got %v, want %v", at, got, want)
		}
	}
}
