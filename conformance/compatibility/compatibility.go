// Package compatibility writes docs/compatibility.md.
package compatibility

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/pelletier/go-toml/v2"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js/library"
	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/maestro"
)

var (
	//go:embed page.md.tmpl
	layout string
	//go:embed platforms.toml
	platforms []byte
)

type row struct {
	Commands                        []string
	Android, Simulator, IPhone, Web string
}

type section struct {
	kind          divergence.Kind
	Title, Suffix string
	List          divergence.List
}

// Page fails if the table of platforms does not name each command once.
func Page(declared divergence.List) ([]byte, error) {
	var table struct{ Row []row }
	if err := toml.Unmarshal(platforms, &table); err != nil {
		return nil, err
	}
	var listed, known []string
	for _, r := range table.Row {
		listed = append(listed, r.Commands...)
	}
	for _, command := range flow.Catalogue() {
		if !command.ParseOnly {
			known = append(known, command.Name)
		}
	}
	slices.Sort(listed)
	if !slices.Equal(listed, known) {
		return nil, fmt.Errorf("platforms.toml has %v, but the commands are %v", listed, known)
	}

	sections := []section{
		{kind: divergence.Gap, Title: "Known gaps"},
		{kind: divergence.Choice, Title: "Different by design"},
		{kind: divergence.Fault, Title: "Maestro's faults that we do not copy"},
		{kind: divergence.Early, Title: "Refused before the run"},
		{kind: divergence.Version, Title: "Where we follow 2.12.1", Suffix: " " + maestro.Version},
	}
	for i, s := range sections {
		sections[i].List = slices.DeleteFunc(slices.Clone(declared), func(d divergence.Divergence) bool { return d.Kind != s.kind })
	}
	var page bytes.Buffer
	err := template.Must(template.New("").Funcs(template.FuncMap{
		"code": func(names []string) string { return "`" + strings.Join(names, "`, `") + "`" },
		"cell": strings.NewReplacer("|", `\|`).Replace,
	}).Parse(layout)).Execute(&page, map[string]any{
		"Version": maestro.Version, "Rows": table.Row, "Sections": sections,
		"Missing": library.Missing(), "Nowhere": library.Nowhere(), "RefusedOptions": library.RefusedOptions(), "Locales": library.Locales(), "Faker": fakerMethods(),
	})
	return page.Bytes(), err
}

// fakerMethods goes by provider.
func fakerMethods() map[string][]string {
	methods := map[string][]string{}
	for _, name := range slices.Backward(library.Faker()) {
		if provider, method, ok := strings.Cut(name, "."); ok {
			methods["faker."+provider+"()"] = slices.Insert(methods["faker."+provider+"()"], 0, method)
		} else if methods["faker."+name+"()"] == nil {
			methods["faker"] = slices.Insert(methods["faker"], 0, name)
		}
	}
	return methods
}
