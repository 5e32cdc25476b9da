package source

import (
	"strings"
	"testing"
)

func TestPositionsCountEachUnit(t *testing.T) {
	f := NewFile("a", "\uFEFFab\r\né😀x\rlast\n")
	x := strings.Index(f.Text, "x")
	for unit, column := range map[Unit]int{Characters: 2, UTF16: 3, Bytes: 6} {
		if got := f.Position(x, unit); got != (Position{1, column}) {
			t.Errorf("unit %d: got %v", unit, got)
		} else if back := f.Offset(got, unit); back != x {
			t.Errorf("unit %d: back to %d, want %d", unit, back, x)
		}
	}
	if got := f.Position(strings.Index(f.Text, "b"), UTF16); got != (Position{0, 1}) {
		t.Errorf("the byte order mark takes a column: %v", got)
	}
	if got := f.Line(2).Text(); got != "last" || f.LineCount() != 4 || f.Newline() != "\r\n" {
		t.Errorf("line %q of %d", got, f.LineCount())
	}
	if f.Offset(Position{0, 99}, UTF16) != f.Line(0).End || f.Offset(Position{99, 0}, UTF16) != len(f.Text) {
		t.Error("a position past an end must give that end")
	}
}

func TestColumnsOnALongLine(t *testing.T) {
	f := NewFile("a", strings.Repeat("é😀", 1000))
	for i := range 1000 {
		if got := f.Position(i*len("é😀"), UTF16).Column; got != 3*i {
			t.Fatalf("pair %d starts at %d", i, got)
		}
	}
}

func TestUnreadable(t *testing.T) {
	for text, want := range map[string]Code{
		"a\xe9": NotText, "a\x00b\x00": NotText, strings.Repeat("a", MaxFileBytes+1): LimitExceeded, "\uFEFF\uFFFD": "",
	} {
		var got Code
		if d := NewFile("a", text).Unreadable(); d != nil {
			got = d.Code
		}
		if got != want {
			t.Errorf("%.10q: got %q, want %q", text, got, want)
		}
	}
}

func TestPrintLinesUpCaretsAndDisarmsControlCharacters(t *testing.T) {
	f := NewFile("a.yaml", "日本\x1b bad\n")
	var list Diagnostics
	var out strings.Builder
	list.Add(Error, "code", f.Span(8, 11), "wrong").Note(f.Span(0, 0), "here").Print(&out, false)
	want := "a.yaml:1:5: error: wrong [code]\n  1 | 日本\uFFFD bad\n    |       ^^^\n  a.yaml:1:1: note: here\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestMendTakesOneSafeFixALine(t *testing.T) {
	f := NewFile("a", "a b\nc\nd\n")
	var list Diagnostics
	for _, at := range []int{0, 2, 4} {
		list.Add(Error, "code", f.Span(at, at+1), "").Fix("", f.Span(at, at+1).Replace("X"))
	}
	list.Add(Error, "code", f.Span(6, 7), "").Offer("", f.Span(6, 7).Replace("X"))
	if text, n := list.ApplySafeFixes(); text != "X b\nX\nd\n" || n != 2 {
		t.Errorf("got %q after %d fixes", text, n)
	}
}
