package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"maestro-tools/analysis/source"
)

// In testdata/*.txt a case is a `=== title` line, files as in Rule.Example, and
// then the diagnostics and what each fix makes, on lines that start with `>`.
// Commands alone get the usual header, unless the title ends in "(whole)".

var (
	caseStart  = regexp.MustCompile(`(?m)^=== `)
	outputLine = regexp.MustCompile(`(?m)^> .*\n`)
)

func TestCases(t *testing.T) {
	paths, _ := filepath.Glob(absolute(t, "testdata/*.txt"))
	for _, path := range paths {
		var out strings.Builder
		for _, text := range caseStart.Split(read(t, path), -1)[1:] {
			title, input, _ := strings.Cut(strings.TrimRight(outputLine.ReplaceAllString(text, ""), "\n")+"\n", "\n")
			if strings.HasSuffix(title, "(not on Windows)") && runtime.GOOS == "windows" {
				out.WriteString("=== " + text)
				continue
			}
			fmt.Fprintf(&out, "=== %s\n%s", title, input)
			all := filesOf(input)
			for name, text := range all {
				if filepath.Ext(name) == ".yaml" && name != "config.yaml" && !strings.HasSuffix(title, "(whole)") && !strings.HasPrefix(text, "appId") {
					all[name] = steps(strings.TrimSuffix(text, "\n"))
				}
			}
			if strings.HasSuffix(title, "(javascript)") {
				all["maestro-run.toml"] = "expressions = \"javascript\"\n" + all["maestro-run.toml"]
			}
			t.Run(title, func(t *testing.T) { runCase(t, &out, all, strings.HasPrefix(title, "fine:")) })
			out.WriteString("\n")
		}
		golden(t, path, out.String())
	}
}

func runCase(t *testing.T, out *strings.Builder, all files, fine bool) {
	found := all.check(t)
	if fine != (len(found) == 0) {
		t.Errorf("got diagnostics [%s]", brief(found))
	}
	want, fixed := brief(found), []files{}
	for _, d := range found {
		if !slices.ContainsFunc(Rules(), func(r *Rule) bool { return r.Code == d.Code }) {
			t.Errorf("%s is not in the list of rules", d.Code)
		}
		fmt.Fprintf(out, "> %s %s %s: %s\n", d.Span, d.Severity, d.Code, d.Message)
		for _, fix := range d.Fixes {
			fixed = append(fixed, all.after(fix))
			fmt.Fprintf(out, ">   %s %s:%s\n", map[bool]string{true: "fix", false: "offer"}[fix.Safe], fix.Title, changes(all, fixed[len(fixed)-1]))
		}
	}
	for _, after := range fixed {
		assertMends(t, after, len(problems(found)))
	}

	asSavedOnWindows := files{}
	for name, text := range all {
		asSavedOnWindows[name] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	if got := brief(asSavedOnWindows.check(t)); got != want {
		t.Errorf("with CRLF and a byte order mark:\n%s\nwant:\n%s", got, want)
	}
}

// assertMends demands that a fix leave fewer problems, so that the last fix leaves none.
func assertMends(t *testing.T, fixed files, before int) {
	t.Helper()
	if left := problems(fixed.check(t)); len(left) >= before {
		t.Errorf("a fix gives %q, which has\n%s", fixed, brief(left))
	}
}

func changes(before, after files) (text string) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if after[name] != before[name] {
			text += " " + strconv.Quote(strings.TrimPrefix(after[name], "appId: com.example.shop\n---\n"))
		}
	}
	return text
}

func TestFixesOfTheExamplesLeaveThemClean(t *testing.T) {
	for _, rule := range Rules() {
		example := filesOf(rule.Example)
		found := problems(example.check(t))
		var fixed []files
		for _, d := range found {
			for _, fix := range d.Fixes {
				fixed = append(fixed, example.after(fix))
			}
		}
		for _, after := range fixed {
			assertMends(t, after, len(found))
		}
	}
}

func TestEverydayMistakes(t *testing.T) {
	folder := absolute(t, "testdata/mistakes")
	found := checkFolder(folder, "")
	for _, row := range table(t, filepath.Join(folder, "expected.tsv")) {
		if !slices.ContainsFunc(found, func(d *source.Diagnostic) bool {
			line, _ := d.Span.LineColumn()
			return filepath.Base(d.Span.File.Path) == row[0] && slices.Contains(strings.Split(row[1], ","), strconv.Itoa(line)) && string(d.Severity) == row[2]
		}) {
			t.Errorf("not found: %q", row)
		}
	}
}

// table reads the rows of a tab-separated file, without its heading.
func table(t *testing.T, path string) (rows [][]string) {
	for line := range strings.Lines(read(t, path)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows[1:]
}
