package ide

import (
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

const shopHeader = "appId: shop\n---\n"

// flowWithCursor parses a text in which ‸ marks an offset.
func flowWithCursor(text string) (*flow.Flow, int) {
	return flow.Parse(source.NewFile("/flow.yaml", strings.Replace(text, "‸", "", 1))), strings.Index(text, "‸")
}

func TestInsertion(t *testing.T) {
	const step = "- tapOn:\n    id: new\n"
	for name, test := range map[string]struct{ before, want string }{
		"after a step":        {shopHeader + "- ba‸ck\n- scroll\n", shopHeader + "- back\n" + step + "- scroll\n"},
		"after a long step":   {shopHeader + "- tap‸On:\n    id: a # why\n", shopHeader + "- tapOn:\n    id: a # why\n" + step},
		"a block scalar":      {shopHeader + "- inputText: |‸\n    a\n- back\n", shopHeader + "- inputText: |\n    a\n" + step + "- back\n"},
		"no last line end":    {shopHeader + "- back‸", shopHeader + "- back\n" + strings.TrimSpace(step)},
		"a blank line":        {shopHeader + "- back\n‸\n- scroll\n", shopHeader + "- back\n" + step + "- scroll\n"},
		"the end of the file": {shopHeader + "- back\n‸", shopHeader + "- back\n" + step},
		"an empty item":       {shopHeader + "- back\n- ‸\n", shopHeader + "- back\n" + step},
		"no steps yet":        {"appId: shop\n---‸\n", shopHeader + step},
		"from the header":     {"appId: ‸shop\n---\n- back\n", shopHeader + "- back\n" + step},
		"an indented body":    {shopHeader + "  - back\n# end‸\n", shopHeader + "  - back\n# end\n  - tapOn:\n      id: new\n"},
		"inside a block": {
			shopHeader + "- retry:\n    commands:\n      - back‸\n",
			shopHeader + "- retry:\n    commands:\n      - back\n      - tapOn:\n          id: new\n",
		},
		"inside brackets": {shopHeader + "- retry: {commands: [ba‸ck]}\n", shopHeader + "- retry: {commands: [back]}\n" + step},
		"a hook":          {"appId: shop\nonFlowStart:\n- back‸\n---\n- back\n", "appId: shop\nonFlowStart:\n- back\n" + step + "---\n- back\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			f, offset := flowWithCursor(strings.ReplaceAll(test.before, "\n", newline))
			edit, err := Insertion(f, f.File.LineAt(offset), strings.TrimSpace(step))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if got := f.File.Apply([]source.Edit{edit}); got != strings.ReplaceAll(test.want, "\n", newline) {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
}

func TestInsertionRefusesWhereNoStepFits(t *testing.T) {
	for _, text := range []string{"appId: shop‸\n", shopHeader + "[back‸]\n"} {
		f, offset := flowWithCursor(text)
		if edit, err := Insertion(f, f.File.LineAt(offset), "- back"); err == nil {
			t.Errorf("%q gets %q", text, edit.Text)
		}
	}
}

func TestSelectorNear(t *testing.T) {
	for steps, want := range map[string]string{
		"- tap‸On: Save":                           "Save",
		"‸- tapOn: {id: a, below: b}":              "{id: a, below: b}",
		"- tapOn: {id: a, below: ‸b}":              "b",
		"- runFlow‸:\n    when:\n      visible: A": "A",
		"- inputText: ‸Save\n- tapOn: Save":        "",
	} {
		got := ""
		if selector := SelectorNear(flowWithCursor(shopHeader + steps)); selector != nil {
			got = selector.Span.Text()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", steps, got, want)
		}
	}
}
