package ide

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// typist is an editor that knows no YAML: a new line keeps the depth of the one above.
type typist struct {
	ide        *IDE
	path, text string
}

func newTypist(t *testing.T) *typist {
	ws := workspace.New("")
	return &typist{ide: New(ws, variables.New(ws), slices.Values([]string{})), path: filepath.Join(t.TempDir(), "new.yaml")}
}

// press asks for indentation after each of the triggers.
func (e *typist) press(keys, triggers string) {
	for _, key := range keys {
		file := source.NewFile(e.path, e.text)
		e.text += string(key)
		if key == '\n' {
			e.text += margin(file.Line(file.LineAt(len(file.Text)))).Text()
		}
		if strings.ContainsRune(triggers, key) {
			e.ide.ws.SetBuffer(e.path, e.text)
			file, _ = e.ide.ws.File(e.path)
			e.text = file.Apply(e.ide.Indent(file, len(e.text)))
		}
	}
}

var margins = regexp.MustCompile(`(?m)^ +`)

func TestAFlowIsTypedWithNoIndentingByHand(t *testing.T) {
	flows := []string{`url: https://example.com
env:
  name: Ann
  file: a.txt
tags:
  - smoke
onFlowStart:
  - launchApp:
      permissions:
        camera: allow
      clearState: true
---
- runFlow:
    env:
      label: a
    file: a.yaml
- runFlow:
    when:
      visible:
        id: a
        childOf:
          text: b
      platform: Web
    commands:
      - tapOn:
          containsDescendants:
            - id: a
              index: 1
            - text: b
      - repeat:
          times: 2
          commands:
            - back

      - extendedWaitUntil:
          visible:
            id: a
          timeout: 5


- tapOn:
    id: a
    below:
      id: b
    point: 1,1
    # a comment
- back`, `appId: shop
---
- tapOn: {id: a, below: {id: b}}
- inputText: "a: b"
- back`}
	for _, command := range flow.Catalogue() {
		flows = append(flows, "appId: shop\n---\n"+command.Example)
	}
	for _, want := range flows {
		typist := newTypist(t)
		if typist.press(margins.ReplaceAllString(want, ""), "\n-:"); typist.text != want {
			t.Errorf("(-want +got):\n%s", cmp.Diff(want, typist.text))
		}
	}
}

// An editor drops the answer to Enter if the next key comes first.
func TestAKeyFindsItsDepthWithoutHelpAtEnter(t *testing.T) {
	const want = "appId: shop\nenv:\n  USER: ann\n---\n- runFlow:\n    when:\n      visible: A\n    commands:\n      - tapOn:\n          label: B"
	typist := newTypist(t)
	if typist.press("appId: shop\nenv:\nUSER: ann\n---\n- runFlow:\nwhen:\nvisible: A\ncommands:\n- tapOn:\nlabel: B", "-:"); typist.text != want {
		t.Errorf("got\n%s", typist.text)
	}
}

func TestEnterMendsALineThatWasTypedTooFast(t *testing.T) {
	const start = "appId: shop\n---\n- launchApp:\n    clearState: true\n"
	typist := newTypist(t)
	typist.text = start + "    "
	if typist.press("- back\n- tapOn:\nid: a\n- inputText: b\n", "\n"); typist.text != start+"- back\n- tapOn:\n    id: a\n- inputText: b\n" {
		t.Errorf("got\n%s", typist.text)
	}
}

// Enter at the end of a line of a sound flow changes no line but the new one.
func TestEnterLeavesSoundFlowsAlone(t *testing.T) {
	eachSoundFlow(t, func(ide *IDE, f *flow.Flow) {
		for n := range min(f.File.LineCount(), 40) {
			line := f.File.Line(n)
			file := source.NewFile(f.File.Path, f.File.Apply([]source.Edit{line.Tail().Replace("\n")}))
			if edits := mendAbove(workspace.FlowFile, file.Line(n+1)); indentOf(line) >= 0 && edits != nil && len(f.Diagnostics) == 0 {
				t.Errorf("%s: %q would start with %q", line, line.Text(), edits[0].Text)
			}
		}
	})
}

func TestIndentingByHandAndTextAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ before, keys, after string }{
		{"- runFlow:\n        ", "file:", "        file:"},
		{"- runFlow:\n    commands:\n    - scroll\n    ", "- back", "    - back"},
		{"- runFlow:\n    commands:\n      - back\n", "- back", "- back"},
		{"- inputText: |", "\n- a:\n\n---", "    ---"},
		{"- inputText: |\n    a\n", "- back", "- back"},
		{"- tapOn:\n    id: a\n    ", "inputText:", "- inputText:"},
		{"- tapOn:\n    id: a\n    ", "unknown:", "    unknown:"},
	} {
		typist := newTypist(t)
		typist.text = "appId: shop\n---\n" + c.before
		if typist.press(c.keys, "\n-:"); !strings.HasSuffix(typist.text, "\n"+c.after) {
			t.Errorf("got\n%s\nwant it to end in the line %q", typist.text, c.after)
		}
	}
}
