package behaviour

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"

	"maestro-tools/conformance/maestro"
	"maestro-tools/conformance/ours"
)

// Compare runs the scenarios in both tools, in the folder scratch, and returns
// those that end differently. The error lists our own faults: an outcome other
// than the wanted one, or a broken settle invariant.
func Compare(list []Scenario, scratch string, progress io.Writer) (differences []string, err error) {
	var sites []*site
	var flows []maestro.Flow
	var faults []error
	var outcomes []string
	for _, s := range list {
		if err := s.unpack(filepath.Join(scratch, s.Name)); err != nil {
			return nil, err
		}
		got, err := runOurs(s, scratch)
		fmt.Fprintf(progress, "%-30s %s\n", s.Name, got)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", s.Name, err))
		}
		served := serve(s)
		defer served.Close()
		sites, flows, outcomes = append(sites, served), append(flows, question(served, scratch)), append(outcomes, got)
	}
	fmt.Fprintf(progress, "The same in Maestro %s, which takes some minutes.\n", maestro.Version)
	results, err := maestro.Ask[maestro.Result]("run", flows)
	for i, result := range results {
		if theirs := sites[i].outcome(result); theirs != outcomes[i] {
			differences = append(differences, fmt.Sprintf("%s: %s in Maestro", list[i].Name, theirs))
			fmt.Fprintf(progress, "%-30s %s %.120q\n", list[i].Name, theirs, result.Message)
		}
	}
	return differences, errors.Join(append(faults, err)...)
}

// question shortens both tools' timeouts, as many scenarios wait for a miss.
func question(s *site, scratch string) maestro.Flow {
	dir := filepath.Join(scratch, s.scenario.Name)
	return maestro.Flow{Path: filepath.Join(dir, "flow.yaml"), Env: s.env(), Output: dir, ScreenSize: "1024x768", TimeoutMs: 4000, OptionalTimeoutMs: 2500}
}

func runOurs(s Scenario, scratch string) (string, error) {
	served := serve(s)
	defer served.Close()
	events, err := ours.Command(question(served, scratch)).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return "", err
	}
	result, metrics, err := ours.Read(events)
	got := served.outcome(result)
	if err == nil && got != s.Want {
		err = fmt.Errorf("got %s (%s), want %s", got, result.Message, s.Want)
	}
	return got, errors.Join(err, checkSettling(served.trace, metrics.SettleTimeouts))
}
