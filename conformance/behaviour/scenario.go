// Package behaviour is layer 3 of the oracle: the same flows on the same pages,
// through Maestro and through maestro-run.
package behaviour

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed scenarios
var scenarios embed.FS

// Scenario is a flow.yaml with its pages, and the outcome that we should give.
type Scenario struct {
	Name, Want string
	files      []txtar.File
}

// Scenarios returns those whose names match.
func Scenarios(only *regexp.Regexp) (list []Scenario) {
	names, _ := fs.Glob(scenarios, "scenarios/*.txtar")
	for _, name := range names {
		data, _ := scenarios.ReadFile(name)
		s := Scenario{Name: strings.TrimSuffix(path.Base(name), ".txtar"), files: txtar.Parse(data).Files}
		if s.Want = strings.TrimSpace(s.file("want")); only.MatchString(s.Name) {
			list = append(list, s)
		}
	}
	return list
}

func (s Scenario) file(name string) string {
	for _, f := range s.files {
		if f.Name == name {
			return string(f.Data)
		}
	}
	return ""
}

func (s Scenario) unpack(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return txtar.Write(&txtar.Archive{Files: s.files}, dir)
}
