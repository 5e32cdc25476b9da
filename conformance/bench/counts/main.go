// Command counts runs two public suites through our engine and Maestro's, on
// phones that show the same screens, and prints how often each asks its device.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"maestro-tools/conformance/maestro"
	"maestro-tools/conformance/phone"
)

var suites = []struct {
	name  string
	flows *regexp.Regexp
}{
	{"pager-view", regexp.MustCompile(`^callstack\+react-native-pager-view/\.maestro/tests/`)},
	{"react-navigation", regexp.MustCompile(`^react-navigation\+react-navigation/example/e2e/maestro/`)},
}

var apps = []phone.App{{Name: "instant", Capture: phone.CaptureTime}, phone.Apps[0]}

// mostCaptures is the target for our captures a command, as a share of Maestro's.
const mostCaptures = 0.6

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: counts CORPUS")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(corpus string) error {
	folder, err := filepath.Abs(filepath.Join(corpus, "real"))
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "counts")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	all, _ := phone.Flows(folder)
	fmt.Printf("| Suite | App | Flows | Commands | Captures a command | In Maestro %s | Ratio | Round trips a command | In Maestro |\n", maestro.Version)
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	var misses []error
	for _, suite := range suites {
		flows := slices.DeleteFunc(slices.Clone(all), func(f phone.Flow) bool { return !suite.flows.MatchString(f.Name) })
		if len(flows) == 0 {
			return fmt.Errorf("%s has no flows of %s", corpus, suite.name)
		}
		scripts := phone.RehearseAll(flows, false, scratch)
		for _, app := range apps {
			ours, theirs, err := count(scripts, app, scratch)
			if err != nil {
				return err
			}
			ratio := ours.each(ours.captures) / theirs.each(theirs.captures)
			fmt.Printf("| %s | %s | %d | %d | %.2f | %.2f | %.2f | %.2f | %.2f |\n", suite.name, app.Name, ours.flows, ours.commands,
				ours.each(ours.captures), theirs.each(theirs.captures), ratio, ours.each(ours.calls), theirs.each(theirs.calls))
			if ratio > mostCaptures {
				misses = append(misses, fmt.Errorf("%s on the %s app is over the target of %v", suite.name, app.Name, mostCaptures))
			}
		}
	}
	return errors.Join(misses...)
}

type tally struct{ flows, commands, captures, calls int }

func (t *tally) add(o phone.Outcome) {
	*t = tally{t.flows + 1, t.commands + o.Commands, t.captures + o.Captures, t.calls + o.Calls}
}

func (t tally) each(n int) float64 { return float64(n) / float64(t.commands) }

func count(scripts []*phone.Script, app phone.App, scratch string) (ours, theirs tally, err error) {
	var runs []phone.Run
	for _, s := range scripts {
		if !s.Lingers() { // or the count would be that of the wait
			runs = append(runs, phone.Run{Script: s, App: app})
		}
	}
	here, there, err := phone.Both(runs, scratch)
	if err != nil {
		return ours, theirs, err
	}
	for i, r := range runs {
		if !here[i].Passed || !there[i].Passed {
			return ours, theirs, fmt.Errorf("%s must pass in both: %q", r.Name, r.Differences(here[i], there[i]))
		}
		ours.add(here[i])
		theirs.add(there[i])
	}
	return ours, theirs, nil
}
