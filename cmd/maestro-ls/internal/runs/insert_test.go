package runs

import (
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

// cursor parses a text in which ‸ marks an offset.
func cursor(text string) (*flow.Flow, int) {
	return flow.Parse(source.NewFile("/flow.yaml", strings.Replace(text, "‸", "", 1))), strings.Index(text, "‸")
}

func TestInsertion(t *testing.T) {
	const step = "- tapOn:\n    id: new\n"
	for name, test := range map[string]struct{ before, want string }{
		"after a step":        {header + "- ba‸ck\n- scroll\n", header + "- back\n" + step + "- scroll\n"},
		"after a long step":   {header + "- tap‸On:\n    id: a # why\n", header + "- tapOn:\n    id: a # why\n" + step},
		"a block scalar":      {header + "- inputText: |‸\n    a\n- back\n", header + "- inputText: |\n    a\n" + step + "- back\n"},
		"no last line end":    {header + "- back‸", header + "- back\n" + strings.TrimSpace(step)},
		"a blank line":        {header + "- back\n‸\n- scroll\n", header + "- back\n" + step + "- scroll\n"},
		"the end of the file": {header + "- back\n‸", header + "- back\n" + step},
		"an empty item":       {header + "- back\n- ‸\n", header + "- back\n" + step},
		"no steps yet":        {"appId: shop\n---‸\n", header + step},
		"from the header":     {"appId: ‸shop\n---\n- back\n", header + "- back\n" + step},
		"an indented body":    {header + "  - back\n# end‸\n", header + "  - back\n# end\n  - tapOn:\n      id: new\n"},
		"inside a block": {
			header + "- retry:\n    commands:\n      - back‸\n",
			header + "- retry:\n    commands:\n      - back\n      - tapOn:\n          id: new\n",
		},
		"inside brackets": {header + "- retry: {commands: [ba‸ck]}\n", header + "- retry: {commands: [back]}\n" + step},
		"a hook":          {"appId: shop\nonFlowStart:\n- back‸\n---\n- back\n", "appId: shop\nonFlowStart:\n- back\n" + step + "---\n- back\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			f, offset := cursor(strings.ReplaceAll(test.before, "\n", newline))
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
	for _, text := range []string{"appId: shop‸\n", header + "[back‸]\n"} {
		f, offset := cursor(text)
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
		if selector := SelectorNear(cursor(header + steps)); selector != nil {
			got = selector.Span.Text()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", steps, got, want)
		}
	}
}
