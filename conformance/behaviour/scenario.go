// Package behaviour holds the scenarios: flows with their pages, and what must
// come of them in a real browser. `go test` runs each in maestro-run. Layer 3 of
// the oracle also runs them in Maestro, and compares the two.
package behaviour

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed scenarios
var scenarios embed.FS

// Scenario is one txtar file. conformance/README.md describes its rules.
type Scenario struct {
	Name string
	// want is our outcome. Only a scenario that has one is compared with Maestro.
	want string
	env  map[string]string
	args []string
	exit int
	// says, never and written hold the texts of the rules says, never and file.
	says, never, written []string
	files                fs.FS
}

// Scenarios returns them all, in the order of their names.
func Scenarios() ([]Scenario, error) {
	var list []Scenario
	names, _ := fs.Glob(scenarios, "scenarios/*.txtar")
	for _, name := range names {
		data, _ := scenarios.ReadFile(name)
		s, err := parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s.Name = strings.TrimSuffix(path.Base(name), ".txtar")
		list = append(list, s)
	}
	return list, nil
}

// rule matches a line above the files that is not part of the description.
var rule = regexp.MustCompile(`(?m)^([a-z]+): (.*)$`)

func parse(data []byte) (s Scenario, err error) {
	archive := txtar.Parse(data)
	s.env = map[string]string{}
	for _, match := range rule.FindAllStringSubmatch(string(archive.Comment), -1) {
		if err := s.addRule(match[1], match[2]); err != nil {
			return s, err
		}
	}
	if s.want != "" && s.args != nil {
		return s, errors.New("a scenario with want cannot have args, since Maestro is given none")
	}
	s.files, err = txtar.FS(archive)
	return s, err
}

func (s *Scenario) addRule(kind, text string) (err error) {
	switch kind {
	case "want":
		s.want = text
		if strings.HasPrefix(text, "failed") {
			s.exit = 1
		}
	case "env":
		name, value, _ := strings.Cut(text, "=")
		s.env[name] = value
	case "args":
		s.args = append(s.args, strings.Fields(text)...)
	case "exit":
		s.exit, err = strconv.Atoi(text)
	case "says":
		s.says = append(s.says, text)
	case "never":
		s.never = append(s.never, text)
	case "file":
		s.written = append(s.written, text)
	default:
		err = fmt.Errorf("unknown rule %q", kind)
	}
	return err
}
