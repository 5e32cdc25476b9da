package reference

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

var update = flag.Bool("update", false, "write the reference page")

func TestPageIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(Page()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(path)
	if err != nil || strings.ReplaceAll(string(saved), "\r\n", "\n") != Page() {
		t.Errorf("%s is stale (%v); run go test ./analysis/reference -update", path, err)
	}
}

func TestSchema(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:flow", document); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("urn:flow")

	valid := map[string]bool{
		"appId: a\nenv: {N: 1}\nonFlowStart: [back]":        true,
		"- pressKey: volume up":                             true,
		"- tapOn: {text: A, below: {id: b}, index: '${N}'}": true,
		"- tapon: A":           false,
		"- tapOn":              false,
		"- tapOn: {txt: A}":    false,
		"- tapOn: A\n  id: b":  false,
		"- pressKey: Return":   false,
		"- eraseText: ${N}":    false,
		"- repeat: {times: 2}": false,
		"- runFlow: {commands: [{tapOn: {below: {x: 1}}}]}": false,
		"appId: a\ntags: smoke":                             false,
	}
	for _, command := range flow.Catalogue() {
		valid[command.Example] = true
	}
	for text, want := range valid {
		documents, _ := syntax.Parse(source.NewFile("flow.yaml", text), 1)
		if err := compiled.Validate(plain(documents[0].Root)); (err == nil) != want {
			t.Errorf("%q: want valid = %v, got %v", text, want, err)
		}
	}
}

func plain(n *syntax.Node) any {
	switch n.Kind {
	case syntax.Map:
		object := map[string]any{}
		for _, pair := range n.Pairs {
			object[pair.Key.Value] = plain(pair.Value)
		}
		return object
	case syntax.List:
		var items []any
		for _, item := range n.Items {
			items = append(items, plain(item))
		}
		return items
	case syntax.Bool:
		return n.Bool()
	case syntax.Int, syntax.Float:
		number, _ := n.Float()
		return number
	}
	return n.Value
}

func TestExamplesOfKeysParse(t *testing.T) {
	for _, command := range flow.Catalogue() {
		for _, field := range command.Shape.Fields {
			example := FieldHelp(field, nil).Example
			if example == "" {
				continue
			}
			text := "- " + command.Name + ":\n    " + example
			for _, d := range flow.ParseSteps(source.NewFile("flow.yaml", text)).Diagnostics {
				if d.Code != flow.MissingKey {
					t.Errorf("%q: %s", text, d.Message)
				}
			}
		}
	}
}

func TestCodeStaysText(t *testing.T) {
	for text, want := range map[string]string{"a": "`a`", "a`[b](c)": "`` a`[b](c) ``", "a\n\n# b": "`a  # b`", "": "`  `"} {
		if got := Code(text); got != want {
			t.Errorf("Code(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCheatSheetIsShortAndHasEveryKey(t *testing.T) {
	sheet := CheatSheet()
	if len(sheet) > 12_000 {
		t.Errorf("it has %d bytes", len(sheet))
	}
	for _, command := range flow.Catalogue() {
		if command.AI || command.ParseOnly {
			continue
		}
		for _, word := range append(fieldNames(command.Shape), command.Example) {
			if !strings.Contains(sheet, word) {
				t.Errorf("%s lacks %q", command.Name, word)
			}
		}
	}
}
