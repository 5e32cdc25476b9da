// Package scripts compares our JavaScript with Maestro's engine. It is part of
// layer 2: the same code must give the same answer, or we must refuse it.
package scripts

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"

	"maestro-tools/conformance/fixture"
	"maestro-tools/conformance/maestro"
	"maestro-tools/engine/script"
)

//go:embed questions.txt
var written string

// gridRounds keeps the fixture small. Raise it for one capture after a change to Intl.
const gridRounds = 4

// throws is the answer of code that fails.
const throws = "!"

func questions() (codes []string) {
	for line := range strings.Lines(written) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			codes = append(codes, line)
		}
	}
	return append(codes, grid(gridRounds)...)
}

func ask(codes []string, server string) ([]string, error) {
	var asked []map[string]string
	for _, code := range codes {
		quoted, _ := json.Marshal(code)
		asked = append(asked, map[string]string{"code": "String(eval(" + string(quoted) + "))", "server": server})
	}
	return maestro.Ask[string]("scripts", asked)
}

// Capture writes Maestro's answers into dir.
func Capture(dir string) error {
	site := httptest.NewServer(&server{})
	defer site.Close()
	answers, err := ask(questions(), site.URL)
	if err != nil {
		return err
	}
	return fixture.Write(filepath.Join(dir, "scripts.json"), questions(), answers)
}

// Compare returns the differences between us and the answers in dir. The local time zone must be UTC.
func Compare(dir string) (differences []string, err error) {
	codes := questions()
	answers, err := fixture.Read[string](filepath.Join(dir, "scripts.json"), codes)
	site := httptest.NewServer(&server{})
	defer site.Close()
	engine := script.New(script.Options{Platform: "web"})
	for i, theirs := range answers {
		ours, fault := engine.Eval(context.Background(), codes[i], map[string]string{"SERVER": site.URL})
		switch {
		case fault != nil && theirs != throws:
			differences = append(differences, fmt.Sprintf("script `%s` gives %q in Maestro and fails here: %v", codes[i], theirs, fault))
		case fault == nil && ours != theirs:
			differences = append(differences, fmt.Sprintf("script `%s` gives %q in Maestro and %q here", codes[i], theirs, ours))
		}
	}
	return differences, err
}
