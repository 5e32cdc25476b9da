package app

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"
)

func TestNamesOfEachStack(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/names.txtar")
	if err != nil {
		t.Fatal(err)
	}
	kinds := []string{"Literal", "ID", "Text", "Translation"}
	for pair := range slices.Chunk(archive.Files, 2) {
		clean := string(pair[0].Data)
		for _, text := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
			got := ""
			for _, n := range Read(pair[0].Name, text) {
				got += strings.TrimSpace(fmt.Sprintln(kinds[n.Kind], n.Shown(), n.Key)) + "\n"
				if n.Kind == ID && !n.IsTemplate() && text[n.Start:n.End] != n.Value {
					t.Errorf("%s: %q is placed at %q", pair[0].Name, n.Value, text[n.Start:n.End])
				}
			}
			if diff := cmp.Diff(string(pair[1].Data), got); diff != "" {
				t.Errorf("%s:\n%s", pair[0].Name, diff)
			}
		}
	}
}

// An editor sends files that are half typed.
func TestAnyTextGivesNamesInsideIt(t *testing.T) {
	tokens := []string{
		"<", ">", "</", "/>", "<a ", "</a>", "<string ", "</string", "<script>", "</script", "<!--", "{", "}", "(", ")", "${", `\(`, "$", `\`, `\u`, `"`, "'", "`", `"""`,
		"/", "//", "/*", "\n", " ", "=", ":", "?", "+", "testID", ":id=", "a", "é", "İ", "msgstr ", "%s", "{n, plural,", `"sourceLanguage"`, `"value"`,
	}
	matcher := NewMatcher([]Query{{true, "aaa-a"}, {false, ".*aéa.*"}, {false, "aaa İ " + Hole}})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 30).Draw(t, "tokens"), "")
		for _, extension := range Extensions() {
			for end := range len(text) + 1 {
				for _, n := range Read("locales/en"+extension, text[:end]) {
					if n.Start < 0 || n.Start > n.End || n.End > end || n.Value == "" {
						t.Fatalf("%s: %+v", extension, n)
					}
					matcher.Match("", n, func(int, Hit) {})
				}
			}
		}
	})
}

func TestDeepNestingKeepsTheStackSmall(t *testing.T) {
	for _, opener := range []string{"(", "<a>", "`${", "<a b={", "{\"a\":"} {
		text := strings.Repeat(opener+"\n", 100_000/len(opener)) + "</a>"
		for _, name := range []string{"a.tsx", "a.html", "a.kt"} {
			Read(name, text)
		}
	}
	if names := Read("a.kt", strings.Repeat("(\n", 100_000)+`testTag = "deep"`); len(names) != 1 || names[0].Kind != ID {
		t.Errorf("got %v", names)
	}
}
