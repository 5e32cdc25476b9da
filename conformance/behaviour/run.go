package behaviour

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/conformance/ours"
	"maestro-tools/runtime/helper"
)

// Run runs the scenario in a maestro-run, with more flags if any are given, in a
// new folder under scratch. The error lists each rule that the run broke.
func (s Scenario) Run(program, scratch string, flags ...string) (outcome string, err error) {
	// A wait also runs out when a busy machine starves the browser. Only a fault
	// of ours shows every time. No other error gets a second try.
	for range 3 {
		outcome, err = s.runOnce(program, scratch, flags)
		if !errors.Is(err, errWaitRanOut) {
			break
		}
	}
	return outcome, err
}

func (s Scenario) runOnce(program, scratch string, flags []string) (outcome string, err error) {
	dir, err := s.unpack(scratch)
	if err != nil {
		return "", err
	}
	served := serve(s)
	defer served.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute) // only a hang takes this long
	defer cancel()
	command := exec.CommandContext(ctx, program, s.commandLine(served, flags)...)
	command.Dir = dir
	command.Env = append(command.Environ(), helper.CacheVariable+"="+filepath.Join(dir, ".cache"))
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != s.exit {
		return "", fmt.Errorf("want the status %d, got %v:\n%s", s.exit, command.ProcessState, output)
	}

	events, _ := os.ReadFile(filepath.Join(dir, eventLog)) // wrong usage writes none
	result, metrics, err := ours.Read(events)
	if err != nil {
		return "", err
	}
	outcome = served.outcome(result)
	err = s.checkRules(dir, string(output), outcome)
	if err == nil {
		err = checkSettling(served.moments(), metrics.SettleTimeouts)
	}
	if err != nil {
		return outcome, fmt.Errorf("%w\n%s", err, output)
	}
	return outcome, nil
}

const eventLog = "out/events.jsonl"

func (s Scenario) unpack(scratch string) (dir string, err error) {
	dir, err = os.MkdirTemp(scratch, "")
	if err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, s.files)
}

// commandLine shortens only the timeouts that will be waited out, so that a
// lookup that should succeed has time on a busy machine.
func (s Scenario) commandLine(served *site, flags []string) []string {
	line := []string{"test", "--headless", "--screen-size", screenSize, "--test-output-dir", "out", "--events", eventLog, "--optional-timeout", "300"}
	if s.exit != 0 || strings.ContainsAny(s.want, "?!") {
		line = append(line, "--timeout", "1500")
	}
	for name, value := range served.env() {
		line = append(line, "-e", name+"="+value)
	}
	line = append(line, flags...)
	if s.args == nil {
		return append(line, "flow.yaml")
	}
	return append(line, s.args...)
}

func (s Scenario) checkRules(dir, printed, outcome string) error {
	var faults []error
	if s.want != "" && outcome != s.want {
		faults = append(faults, fmt.Errorf("got %s, want %s", outcome, s.want))
	}
	for _, text := range s.says {
		if !strings.Contains(filepath.ToSlash(printed), filepath.ToSlash(text)) {
			faults = append(faults, fmt.Errorf("%q is not printed", text))
		}
	}
	for _, text := range s.never {
		if strings.Contains(printed+TextUnder(filepath.Join(dir, "out")), text) {
			faults = append(faults, fmt.Errorf("%q is shown", text))
		}
	}
	for _, rule := range s.written {
		name, text, _ := strings.Cut(rule, " ")
		faults = append(faults, checkFile(dir, name, text))
	}
	return errors.Join(faults...)
}

func checkFile(dir, name, text string) error {
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if !strings.Contains(string(content), text) {
		return fmt.Errorf("%s does not hold %q:\n%.4000s", name, text, content)
	}
	if filepath.Ext(name) == ".xml" {
		return xml.Unmarshal(content, new(struct{}))
	}
	return nil
}

// TextUnder joins all the files in a folder but its pictures and videos.
func TextUnder(folder string) string {
	var all strings.Builder
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if ext := filepath.Ext(path); ext != ".png" && ext != ".mp4" {
			content, _ := os.ReadFile(path)
			all.Write(content)
		}
		return nil
	})
	return all.String()
}
