package syntax

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"maestro-tools/analysis/source"
)

func root(t *testing.T, text string) *Node {
	t.Helper()
	documents, fault := Parse(source.NewFile("a.yaml", text), 1)
	if fault != nil || len(documents) != 1 || len(documents[0].Diagnostics) > 0 {
		t.Fatalf("%q does not parse", text)
	}
	return documents[0].Root
}

func TestScalarsKeepTheirPlace(t *testing.T) {
	for _, c := range []struct{ written, value string }{
		{"plain 😀 WORD", "plain 😀 WORD"},
		{"plain\n  on WORD\n\n  lines", "plain on WORD\nlines"},
		{"'it''s é WORD'", "it's é WORD"},
		{`"\"\u00e9\t\x41 WORD\\"`, "\"é\tA WORD\\"},
		{"\"folded \\\n  and\n  WORD\"", "folded and WORD"},
		{`"\ud83d\ude00 E WORD"`, "😀 E WORD"},
		{`'\ud83d WORD'`, `\ud83d WORD`},
		{"| # WORD\n  one\n    WORD", "one\n  WORD\n"},
		{">-\n  one 😀\n  WORD", "one 😀 WORD"},
	} {
		for _, saved := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			text := "\uFEFF" + saved("😀: 1 # é\nkey: !!str "+c.written+"\nnext: 2\n")
			n := root(t, text).Pairs[1].Value
			if n.Value != c.value || n.Span.Text() != saved(c.written) {
				t.Errorf("%q: value %q at %q", c.written, n.Value, n.Span.Text())
				continue
			}
			i := strings.Index(n.Value, "WORD")
			if got := n.Locator()(i, i+len("WORD")); got.Text() != "WORD" || got.Start != strings.LastIndex(text, "WORD") {
				t.Errorf("%q: the word is at %q", c.written, got.Text())
			}
		}
	}
}

func TestCollectionsKeepTheirPlace(t *testing.T) {
	n := root(t, "a: {b: [1, 2, ], c: {} } # }\nd:\n  - e\n  - f:\n# end\n")
	var got []string
	for inner := range n.All() {
		if inner != n && (inner.Kind == Map || inner.Kind == List) {
			got = append(got, inner.Span.Text())
		}
	}
	if want := "{b: [1, 2, ], c: {} }|[1, 2, ]|{}|- e\n  - f:|f:"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestPlainScalarsAreTypedAsInYAML11(t *testing.T) {
	for kind, words := range map[Kind]string{
		Bool: "yes No OFF true", Null: "~ null", Int: "007 0x1F 0b11 10_000 +44 0", Float: "1.10 .5 5. 1e3",
		String: "y tRuE 08 0o17 1:30 2024-01-01 1,000 50%",
	} {
		for word := range strings.FieldsSeq(words) {
			if got := root(t, "a: "+word).Pairs[0].Value.Kind; got != kind {
				t.Errorf("%s: got kind %d, want %d", word, got, kind)
			}
		}
	}
}

func TestABrokenItemLeavesTheOthers(t *testing.T) {
	documents, _ := Parse(source.NewFile("a.yaml", "- a: 1\n- b:\n    c: \"open\n    d: 2\n- e: f: g\n- h\n"), 1)
	items := documents[0].Root.Items
	if len(items) != 4 || len(documents[0].Diagnostics) != 2 {
		t.Fatalf("got %d items and %d diagnostics", len(items), len(documents[0].Diagnostics))
	}
	if d, ok := items[1].Pairs[0].Value.Pair("d"); !ok || d.Value.Value != "2" || items[2].Kind != Broken || items[3].Value != "h" {
		t.Error("what was sound is lost")
	}
}

func TestScalarReadsBackTheSame(t *testing.T) {
	alphabet := []rune("ab yesno019.-:#'\"\\[]{},&*!|>%@?~\n\té😀\u00a0\u2028")
	for seed := range 2000 {
		text := rapid.StringOfN(rapid.SampledFrom(alphabet), 0, 8, -1).Example(seed)
		block, list := root(t, "a: "+Scalar(text)).Pairs[0].Value, root(t, "["+Scalar(text)+"]").Items[0]
		if block.Kind != String || block.Value != text || list.Value != text {
			t.Errorf("%q, written %s, reads as %q and %q", text, Scalar(text), block.Value, list.Value)
		}
	}
}
