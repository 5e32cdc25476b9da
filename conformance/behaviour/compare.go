package behaviour

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/maestro"
	"maestro-tools/conformance/ours"
)

// Compare runs in both tools the scenarios that have a wanted outcome and a name
// that matches, and returns those that end differently. The error lists the rules
// that our own runs broke. The working directory must be the repository's root.
func Compare(names *regexp.Regexp, declared divergence.List, scratch string, progress io.Writer) (differences []string, err error) {
	list, err := Scenarios()
	if err != nil {
		return nil, err
	}
	list = slices.DeleteFunc(list, func(s Scenario) bool { return s.want == "" || !names.MatchString(s.Name) })
	if len(list) == 0 {
		return nil, fmt.Errorf("no scenario with a wanted outcome matches %s", names)
	}
	program, err := filepath.Abs(ours.Program)
	if err != nil {
		return nil, err
	}
	var faults []error
	outcomes := map[string]string{}
	for _, s := range list {
		outcomes[s.Name], err = s.Run(program, scratch)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", s.Name, err))
		}
		fmt.Fprintf(progress, "%-30s %s\n", s.Name, outcomes[s.Name])
	}
	compared := len(list)
	// Maestro's web driver now and then loses an answer from the browser, so a
	// difference that nobody declared has to show twice.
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
	fmt.Fprintf(progress, "%d of %d scenarios end the same in both tools\n", compared-len(differences), compared)
	return differences, errors.Join(faults...)
}

func runMaestro(list []Scenario, scratch string) (outcomes []string, results []maestro.Result, err error) {
	var sites []*site
	var flows []maestro.Flow
	for _, s := range list {
		dir, err := s.unpack(scratch)
		if err != nil {
			return nil, nil, err
		}
		served := serve(s)
		defer served.Close()
		sites = append(sites, served)
		// Many scenarios wait for a miss, so the timeouts are short. Maestro needs longer ones than ours.
		flows = append(flows, maestro.Flow{
			Path: filepath.Join(dir, "flow.yaml"), Env: served.env(), Output: dir, ScreenSize: screenSize, TimeoutMs: 4000, OptionalTimeoutMs: 2500,
		})
	}
	results, err = maestro.Ask[maestro.Result]("run", flows)
	for i, result := range results {
		outcomes = append(outcomes, sites[i].outcome(result))
	}
	return outcomes, results, err
}
