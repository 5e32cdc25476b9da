package behaviour

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"

	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/maestro"
	"maestro-tools/conformance/ours"
)

// Compare runs the scenarios in both tools, in the folder scratch, and returns
// those that end differently. The error lists our own faults: an outcome other
// than the wanted one, or a broken settle invariant.
func Compare(list []Scenario, declared divergence.List, scratch string, progress io.Writer) (differences []string, err error) {
	var faults []error
	outcomes := map[string]string{}
	for _, s := range list {
		if err := s.unpack(filepath.Join(scratch, s.Name)); err != nil {
			return nil, err
		}
		if outcomes[s.Name], err = runOurs(s, scratch); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", s.Name, err))
		}
		fmt.Fprintf(progress, "%-30s %s\n", s.Name, outcomes[s.Name])
	}
	// Maestro's web driver now and then loses an answer from the browser, so a
	// difference that nobody declared has to show twice. We get one try.
	for try := 1; len(list) > 0; try++ {
		fmt.Fprintf(progress, "%d scenarios in Maestro %s, try %d:\n", len(list), maestro.Version, try)
		theirs, results, err := runMaestro(list, scratch)
		if err != nil {
			return nil, err
		}
		var again []Scenario
		for i, s := range list {
			if theirs[i] == outcomes[s.Name] {
				continue
			}
			fmt.Fprintf(progress, "%-30s %s %.120q\n", s.Name, theirs[i], results[i].Message)
			if difference := s.Name + ": " + theirs[i] + " in Maestro"; try == 1 && declared.Explain(divergence.Behaviour, difference) == "" {
				again = append(again, s)
			} else {
				differences = append(differences, difference)
			}
		}
		list = again
	}
	return differences, errors.Join(faults...)
}

func runMaestro(list []Scenario, scratch string) (outcomes []string, results []maestro.Result, err error) {
	var sites []*site
	var flows []maestro.Flow
	for _, s := range list {
		served := serve(s)
		defer served.Close()
		sites, flows = append(sites, served), append(flows, question(served, scratch))
	}
	results, err = maestro.Ask[maestro.Result]("run", flows)
	for i, result := range results {
		outcomes = append(outcomes, sites[i].outcome(result))
	}
	return outcomes, results, err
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
