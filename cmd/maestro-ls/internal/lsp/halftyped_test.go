package lsp

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
)

var rounds = flag.Int("rounds", 8, "how many seeds each random test tries")

const everyFeature = `# Für 😀
appId: ${APP}
tags: [smoke, "a b"]
env:
  USER: 'änn'
onFlowStart:
  - runScript: s.js
---
- runFlow:
    file: "b.yaml" # note
    when: {visible: {id: x}, true: "${output.a.b}"}
    env: {USER: "${USER}"}
- repeat:
    commands:
    - inputText: |
        😀 ${USER + '}'}
`

func TestHalfTypedFlows(t *testing.T) {
	for seed := range uint64(*rounds) {
		random := rand.New(rand.NewPCG(seed, 1))
		text := everyFeature
		if seed%2 == 1 {
			text = header
			for range 5 {
				text += flow.Catalogue()[random.IntN(len(flow.Catalogue()))].Example + "\n"
			}
		}
		askEverywhere(t, random, text)
	}
}

func TestHalfTypedCorpus(t *testing.T) {
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		t.Skip("MAESTRO_CORPUS is not set")
	}
	var paths []string
	err := filepath.WalkDir(filepath.Join(corpus, "real"), func(path string, entry fs.DirEntry, err error) error {
		if info, _ := os.Stat(path); err == nil && workspace.IsYAML(path) && info.Size() < 400 {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(*rounds / 2) {
		random := rand.New(rand.NewPCG(seed, 2))
		text, err := os.ReadFile(paths[random.IntN(len(paths))])
		if err != nil {
			t.Fatal(err)
		}
		askEverywhere(t, random, string(text))
	}
}

// cut drops the rest of a line, the rest of the file, or a random stretch.
func cut(random *rand.Rand, text string) string {
	runes := []rune(text)
	from := random.IntN(len(runes))
	before, after := string(runes[:from]), string(runes[from:])
	switch random.IntN(4) {
	case 0:
		return before
	case 1:
		return before + string(runes[from+random.IntN(len(runes)-from):])
	}
	_, after, _ = strings.Cut(after, "\n")
	return before + "\n" + after
}

// askEverywhere asks for every feature at every position of a cut flow. The
// client fails the test on a panic, and on a range that is not in its file.
func askEverywhere(t *testing.T, random *rand.Rand, whole string) {
	text := cut(random, whole)
	if random.IntN(3) == 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	e := start(t, map[string]string{
		"caller.yaml": calling("a.yaml"), "a.yaml": text, "b.yaml": header + "- inputText: ${USER}\n", "s.js": "output.a = {b: USER}",
	})
	defer e.hangUp()
	e.edit("a.yaml", text)
	file := e.file("a.yaml")
	for _, d := range e.awaitEdit("a.yaml") {
		e.span(file, d.Range)
	}
	for _, verb := range []string{"links", "symbols", "folds", "tokens", "callers", "flows"} {
		verbs[verb](e, marker{file: "a.yaml"}, e.document("a.yaml"))
	}
	verbs["move"](e, marker{argument: "a.yaml to sub/a.yaml"}, nil)

	previous := 0
	for offset := range text + " " {
		if strings.HasSuffix(text[:offset], "\r") {
			continue
		}
		m, at := marker{file: "a.yaml", argument: "NEW"}, e.at("a.yaml", offset, offset)
		for _, verb := range []string{"hover", "definition", "references", "highlights", "rename"} {
			verbs[verb](e, m, at)
		}
		at["ch"], at["options"] = ":", object{"tabSize": 2, "insertSpaces": true}
		for _, edit := range ask[[]protocol.TextEdit](e, "textDocument/onTypeFormatting", at) {
			if replaced := e.span(file, edit.Range).Text(); strings.TrimSpace(replaced) != "" {
				t.Fatalf("indenting replaces %q in:\n%s", replaced, text)
			}
		}
		cursor := at["position"].(protocol.Position)
		for _, item := range ask[struct {
			Items []struct {
				TextEdit protocol.TextEdit `json:"textEdit"`
			} `json:"items"`
		}](e, "textDocument/completion", at).Items {
			r := item.TextEdit.Range
			if e.span(file, r); r.Start.Line != cursor.Line || r.End.Line != cursor.Line || r.Start.Character > cursor.Character || r.End.Character < cursor.Character {
				t.Fatalf("a completion at %v replaces %v in:\n%s", cursor, r, text)
			}
		}
		for _, action := range ask[[]protocol.CodeAction](e, "textDocument/codeAction", e.at("a.yaml", previous, offset)) {
			e.apply(action.Edit)
		}
		if random.IntN(30) == 0 {
			previous = offset
		}
	}
}
