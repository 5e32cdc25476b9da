// Package cmd_test holds the tests of the project as a whole.
package cmd_test

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func goList(t *testing.T, arguments ...string) string {
	command := exec.Command("go", append([]string{"list"}, arguments...)...)
	command.Dir = ".."
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(output), "maestro-tools/", "./")
}

// Each rule holds for all that a package depends on, however indirectly.
func TestImportDirections(t *testing.T) {
	rules := []struct{ packages, mayImport string }{
		{`analysis/`, `analysis/`},
		{`engine/event`, `engine/event$`},
		{`engine\b`, `analysis/|engine\b|runtime/device$`},
		{`runtime/`, `runtime/`},
		{`cmd/maestro-ls`, `analysis/|docs$|engine/(event|session)$|cmd/maestro-ls/`},
		{`cmd/maestro-run`, `analysis/|engine\b|runtime/(device|web|web/[\w/]+|android|ios|adb|webdriver|helper|process|undo)\b|cmd/maestro-run/`},
	}
	checked := map[string]bool{}
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")) {
		names := strings.Fields(line)
		for _, rule := range rules {
			if !regexp.MustCompile(`^\./` + rule.packages).MatchString(names[0]) {
				continue
			}
			checked[rule.packages] = true
			allowed := regexp.MustCompile(`^\./(` + rule.mayImport + `)`)
			for _, imported := range names[1:] {
				if strings.HasPrefix(imported, "./") && !allowed.MatchString(imported) {
					t.Errorf("%s depends on %s", names[0], imported)
				}
			}
		}
	}
	if len(checked) != len(rules) {
		t.Errorf("only %v were checked", checked)
	}
}

func TestEachKindOfLibraryHasOneImporter(t *testing.T) {
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./analysis/...", "./engine/...", "./runtime/...", "./cmd/...")) {
		name, imports, _ := strings.Cut(line, " ")
		for library, importer := range map[string]string{
			`yaml`: `^\./analysis/syntax$`, `go\.lsp\.dev/(protocol|jsonrpc2)`: `^\./(cmd/maestro-ls/internal/|engine/session$)`, `dop251/goja\s`: `^\./engine/script$`,
			`go\.lsp\.dev/uri`: `^\./cmd/(maestro-ls/internal/|maestro-run/internal/debugger$)`,
		} {
			if regexp.MustCompile(library).MatchString(imports) && !regexp.MustCompile(importer).MatchString(name) {
				t.Errorf("%s imports %s", name, library)
			}
		}
	}
}

// With TLS, it would add a fifth to the server's size.
func TestTheServerLinksNoHTTP(t *testing.T) {
	if slices.Contains(strings.Fields(goList(t, "-deps", "./cmd/maestro-ls")), "net/http") {
		t.Error("maestro-ls depends on net/http")
	}
}

func TestTheArchitecturePageNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range strings.Fields(goList(t, "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "./...")) {
		if !strings.Contains(name, "node_modules") && !regexp.MustCompile("[`/]"+path.Base(name)+"`").Match(page) {
			t.Errorf("docs/architecture.md does not name %s", name)
		}
	}
}
