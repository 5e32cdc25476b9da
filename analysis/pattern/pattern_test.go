package pattern

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct{ rule, source, matches, misses string }{
		{"the whole value", "ship", "ship", "shipped"},
		{"each alternative is whole", "a|b", "b", "ab"},
		{"nothing is trimmed", "OK", "ok", " OK"},
		{"case in any script", "Σοφία İ", "σοφΊα i", "σοφια i"},
		{"a dot takes a line end", "a.b", "a\nb", "ab"},
		{"a dot takes a whole emoji", ".", "😀", "😀😀"},
		{"anchors are per line", `a$\s^b`, "a\nb", "a b"},
		{"a final line end is not forgiven", "a$", "a", "a\n"},
		{"equality, with case", "Total ($5)", "Total ($5)", "total ($5)"},
		{"an invalid pattern is text, without case", "C++ (beta", "c++ (BETA", "CC (beta"},
		{"quoting", `\Q1+1\E=\d`, "1+1=2", "11=2"},
		{"digits are ASCII", `\d`, "7", "٧"},
		{"look-ahead", `(?!draft).*`, "sent", "Draft 2"},
		{"look-behind", `.*(?<!\.tmp)`, "a.txt", "a.TMP"},
		{"back-references", `(?<c>.)\k<c>\1`, "aAa", "aab"},
		{"possessive", `a*+a|b`, "b", "aa"},
		{"class intersection", `[a-z&&[^aeiou]]`, "B", "E"},
		{"properties", `\p{IsHan}+\p{Sc}`, "日本¥", "ab¥"},
		{"POSIX classes are ASCII", `\p{Alpha}`, "e", "é"},
		{"case can be turned on", `(?-i)OK`, "OK", "ok"},
		{"a count above 1,000", `a{1001}`, strings.Repeat("a", 1001), strings.Repeat("a", 1000)},
		{"a long value", `.*end`, strings.Repeat("é", 9999) + "end", strings.Repeat("é", 9999)},
		{"graphemes", `\X`, "e\u0301", "ee"},
	} {
		for value, want := range map[string]bool{test.matches: true, test.misses: false} {
			if got, err := Compile(test.source).Match(value); got != want || err != nil {
				t.Errorf("%s: %q on %.40q is %v, %v", test.rule, test.source, value, got, err)
			}
		}
	}
}

func TestCheckPointsAtTheFault(t *testing.T) {
	for source, want := range map[string]string{
		"é(a":                    "2 `(` is never closed",
		"a)":                     "1 `)` closes no group",
		"*a":                     "0 `*` has nothing before it to repeat",
		"a[b":                    "1 `[` is never closed",
		`\Q(\E\y`:                "5 `\\y` is not an escape that Java allows here",
		"[z-a]":                  "1 the range does not run from a lower character to a higher one",
		"a{2,1}":                 "1 the count's maximum is below its minimum",
		strings.Repeat("(", 1e5): "64 it nests deeper than the limit of 64",
	} {
		if fault := Check(source); fault == nil || fmt.Sprint(fault.Offset, " ", fault) != want {
			t.Errorf("%.20q: %#v, want %s", source, fault, want)
		}
	}
}

func TestPastALimitIsAnErrorAndNeverAMiss(t *testing.T) {
	for name, test := range map[string]struct{ source, value, want string }{
		"backtracking": {`(?=a)(a|aa|a?)+\1b`, "a" + strings.Repeat("a", 80) + "secret", "backtracks too much"},
		"long value":   {`(.*a){900}`, strings.Repeat("a", 8<<20) + "secret", "within the limit of 1s"},
		"long pattern": {strings.Repeat(`\p{L}`, 1e5), "secret", "it is too long"},
		"unsupported":  {`\N{DIGIT ONE}`, "secret", "is not supported"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := Compile(test.source).Match(test.value)
			if text := fmt.Sprint(err); !strings.Contains(text, test.want) || strings.Contains(text, "secret") {
				t.Errorf("got %.200s", text)
			}
		})
	}
}

func TestNestedRepetitionAloneNeedsNoBacktracking(t *testing.T) {
	if got, err := Compile(`(a+)+b`).Match(strings.Repeat("a", 200)); got || err != nil {
		t.Error(got, err)
	}
}

func TestLiteral(t *testing.T) {
	for source, want := range map[string]string{"Save": "Save", `1\.5`: "1.5", `\Q(a)\E`: "(a)", "(a": "(a", "1.5": "", "a|b": ""} {
		if got, ok := Compile(source).Literal(); ok != (want != "") || ok && got != want {
			t.Errorf("%q: %q, %v", source, got, ok)
		}
	}
}

func TestReadable(t *testing.T) {
	for text, want := range map[string]string{
		"Save": "Save", "Total ($5.00)": "Total ($5.00)", "Sure?": "Sure?", "+1": "+1",
		"a|b": `a\|b`, "5*": `5\*`, "...": `\.\.\.`, "${x}": `\$\{x}`,
	} {
		if got := Readable(text); got != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for _, part := range parts {
		f.Add("(a"+part[0]+")+"+part[0], "a"+part[1]+part[1])
	}
	f.Fuzz(func(t *testing.T, source, value string) {
		if !utf8.ValidString(source) || len(source) > 200 || len(value) > 12 {
			t.Skip()
		}
		p, fault := Compile(source), Check(source)
		if fault == nil && p.limit != nil {
			t.Errorf("the translation does not compile: %v", p.limit)
		} else if fault != nil && (fault.Offset < 0 || fault.Offset > len(source)) {
			t.Errorf("the fault is at %d", fault.Offset)
		}
		p.Match(value)
		if text, ok := Compile(Quote(source)).Literal(); !ok || text != source {
			t.Errorf("quoted, it stands for %q", text)
		}
		if matched, err := Compile(Readable(source)).Match(source); !matched || strings.Contains(Readable(source), "${") {
			t.Errorf("%q does not match its text: %v", Readable(source), err)
		}
	})
}
