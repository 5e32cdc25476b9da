// Package maestro puts questions to the real Maestro, through the Java harness
// that conformance.mk builds.
package maestro

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Version is the release that harness/pom.xml pins.
const Version = "2.5.1"

// Command returns the harness, ready to answer one kind of question. The
// working directory must be the repository's root.
func Command[Q any](kind string, questions []Q) (*exec.Cmd, error) {
	var in bytes.Buffer
	for _, question := range questions {
		if err := json.NewEncoder(&in).Encode(question); err != nil {
			return nil, err
		}
	}
	cache, err := filepath.Abs(filepath.Join(".cache", "maestro"))
	if err != nil {
		return nil, err
	}
	classes := filepath.Join(cache, "classes") + string(filepath.ListSeparator) + filepath.Join(cache, "jars", "*")
	// Given a driver's path, Selenium never starts the program that downloads one.
	driver, err := exec.LookPath("chromedriver")
	if err != nil && kind == "run" {
		return nil, err
	}
	cmd := exec.Command("java", "-cp", classes, "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Djava.awt.headless=true",
		"-Dpolyglot.engine.WarnInterpreterOnly=false", "-Dwebdriver.chrome.driver="+driver, "Main", kind)
	flags := "--disable-background-networking --disable-component-update"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	// Analytics and update checks are in Maestro's CLI, which is not among the jars. The switches are set all the same.
	cmd.Env = append(os.Environ(), "MAESTRO_CLI_NO_ANALYTICS=1", "MAESTRO_DISABLE_UPDATE_CHECK=true",
		"SE_OFFLINE=true", "SE_AVOID_STATS=true", "CHROME_EXTRA_FLAGS="+flags)
	cmd.Stdin, cmd.Stderr = &in, os.Stderr
	return cmd, nil
}

// Ask returns one answer for each question.
func Ask[A, Q any](kind string, questions []Q) ([]A, error) {
	cmd, err := Command(kind, questions)
	if err != nil {
		return nil, err
	}
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the Java harness: %w", err)
	}
	answers := make([]A, len(questions))
	decoder := json.NewDecoder(bytes.NewReader(out))
	for i := range answers {
		if err := decoder.Decode(&answers[i]); err != nil {
			return nil, fmt.Errorf("answer %d of the Java harness: %w", i+1, err)
		}
	}
	return answers, nil
}

// Flow is the question "run": a flow, and how to run it.
type Flow struct {
	Path              string            `json:"flow"`
	Env               map[string]string `json:"env"`
	Output            string            `json:"output"`
	ScreenSize        string            `json:"screenSize"`
	TimeoutMs         int               `json:"timeoutMs,omitzero"`
	OptionalTimeoutMs int               `json:"optionalTimeoutMs,omitzero"`
}

// Result is how a Flow ended.
type Result struct {
	Status, Message string
	// Steps is in the order in which they ended.
	Steps []Step
	// Calls counts the calls of each method of Maestro's driver interface.
	Calls map[string]int
}

// Step is one command that ran.
type Step struct {
	Command, Status string
	DurationMs      float64
}
