package lint

import (
	"flag"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"maestro-tools/analysis/workspace"
)

// assertSound checks text as a file, and demands that every span and fix lie in it.
func assertSound(t *testing.T, path, text string) {
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%q as %s: %v", text, filepath.Base(path), fault)
		}
	}()
	ws := workspace.New("")
	ws.SetBuffer(path, text)
	found := New(ws).Check(path)
	for _, d := range found {
		_ = d.Span.Text()
		d.Print(io.Discard, false)
		for _, fix := range d.Fixes {
			d.Span.File.Apply(fix.Edits)
		}
	}
	found.ApplySafeFixes()
}

var mutations = flag.Int("mutations", 3000, "how many mangled flows to check")

func TestMangledFlows(t *testing.T) {
	cases := caseStart.Split(outputLine.ReplaceAllString(read(t, "testdata/grammar.txt")+read(t, "testdata/expressions.txt")+read(t, "testdata/variables.txt"), ""), -1)[1:]
	tokens := strings.Split("\n|\r|\r\n| |  |\t|- |: |:|? | #|'|\"|[|]|{|}|,|${|$|\\|&a |*a|!t |>|---\n|...\n|😀|\u0085|\u2028|\u00a0|\uFEFF|\\ud83d|~|%", "|")
	random, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "flow.yaml")
	for range *mutations {
		_, text, _ := strings.Cut(cases[random.IntN(len(cases))], "\n")
		text = filesOf(text)["flow.yaml"]
		if !strings.HasPrefix(text, "appId") {
			text = steps(text)
		}
		for range 1 + random.IntN(4) {
			at := random.IntN(len(text) + 1)
			text = strings.ToValidUTF8(text[:at]+tokens[random.IntN(len(tokens))]+text[min(at+random.IntN(4), len(text)):], "")
		}
		assertSound(t, path, text[:len(text)-random.IntN(2)*random.IntN(len(text))])
	}
}

func FuzzCheck(f *testing.F) {
	for _, rule := range Rules() {
		for _, text := range filesOf(rule.Example) {
			f.Add(text)
		}
	}
	f.Add(steps("- swipe:\n &a direction: UP"))
	f.Add(steps("- tapOn: !important"))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"flow.yaml", "config.yaml", "maestro-run.toml", "script.js"} {
			assertSound(t, filepath.Join(folder, name), text)
		}
	})
}
