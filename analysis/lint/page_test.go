package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"maestro-tools/analysis/source"
)

const pageHead = `# Rules

<!-- Generated from analysis/lint by "go generate ./analysis/lint". -->

An error is something that Maestro rejects or that cannot run here. A warning is something that runs but does not do
what it says. A hint may be fine. Any rule can be [set to another severity or silenced](checking.md#silencing-a-rule),
and ` + "`maestro-ls explain CODE`" + ` prints its entry.

| Severity | Rules |
|---|---|
`

//go:generate go test -run TestPage -update
func TestPage(t *testing.T) {
	manual := absolute(t, "../../docs/rules.md")
	var out strings.Builder
	out.WriteString(pageHead)
	for _, severity := range []source.Severity{source.Error, source.Warning, source.Hint} {
		var links []string
		for _, rule := range Rules() {
			if rule.Severity == severity {
				links = append(links, fmt.Sprintf("[%s](#%[1]s)", rule.Code))
			}
		}
		fmt.Fprintf(&out, "| %s | %s |\n", severity, strings.Join(links, ", "))
	}
	for _, rule := range Rules() {
		fmt.Fprintf(&out, "\n## %s\n\nDefault: %s. %s\n", rule.Code, rule.Severity, rule.Doc)
		if rule.Example != "" {
			writeExample(t, &out, rule)
		}
	}
	golden(t, manual, out.String())
}

func writeExample(t *testing.T, out *strings.Builder, rule *Rule) {
	example := filesOf(rule.Example)
	for _, name := range slices.Sorted(maps.Keys(example)) {
		if len(example) > 1 || name != "flow.yaml" {
			fmt.Fprintf(out, "\n`%s`:\n", name)
		}
		fmt.Fprintf(out, "\n```%s\n%s```\n", filepath.Ext(name)[1:], example[name])
	}
	found := slices.DeleteFunc(example.check(t), func(d *source.Diagnostic) bool { return d.Code != rule.Code })
	if len(found) == 0 || found[0].Severity != rule.Severity {
		t.Errorf("the example of %s gives no %s of it", rule.Code, rule.Severity)
	}
	var fixes []string
	out.WriteString("\n```text\n")
	for _, d := range found {
		d.Print(out, false)
		for _, fix := range d.Fixes {
			if fix.Safe {
				fix.Title += " (also by `--fix`)"
			}
			fixes = append(fixes, fix.Title)
		}
	}
	out.WriteString("```\n")
	if fixes != nil {
		fmt.Fprintf(out, "\nQuick fixes: %s.\n", strings.Join(slices.Compact(fixes), "; "))
	}
}
