// Command oracle is the part of the conformance suite that needs the real
// Maestro. Run it from the repository's root, through the targets of conformance.mk.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"maestro-tools/conformance/behaviour"
	"maestro-tools/conformance/compatibility"
	"maestro-tools/conformance/divergence"
	"maestro-tools/conformance/fixture"
	"maestro-tools/conformance/parser"
	"maestro-tools/conformance/phone"
	"maestro-tools/conformance/scripts"
	"maestro-tools/conformance/semantics"
)

const fixtures = "conformance/fixtures"

var commands = map[string]func(declared divergence.List, scratch, argument string) error{
	"capture":   capture,
	"behaviour": compareBehaviour,
	"phone":     comparePhones,
	"docs":      writeDocs,
	"parser":    compareParsers,
	"libraries": func(_ divergence.List, _, modules string) error { return scripts.CompareLibraries(modules, os.Stdout) },
	"locales":   func(_ divergence.List, _, path string) error { return scripts.WriteTables(path) },
}

func main() {
	arguments := append(os.Args[1:], "", "")
	if commands[arguments[0]] == nil {
		fmt.Fprintln(os.Stderr, "usage: oracle capture | parser [FOLDER] | behaviour [REGEXP] | phone [REGEXP] | libraries FOLDER | locales FILE | docs")
		os.Exit(2)
	}
	if err := run(arguments[0], arguments[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(command, argument string) error {
	declared, err := divergence.Load("conformance/divergences.toml")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "oracle")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return commands[command](declared, scratch, argument)
}

func capture(_ divergence.List, scratch, _ string) error {
	corpus := parser.Corpus()
	if err := parser.Unpack(scratch, corpus); err != nil {
		return err
	}
	answers, err := parser.Ask(scratch, corpus)
	if err != nil {
		return err
	}
	if err := fixture.Write(fixtures+"/parser.json", corpus, answers); err != nil {
		return err
	}
	return errors.Join(semantics.Capture(fixtures), scripts.Capture(fixtures))
}

// compareParsers takes a folder, or else the sweep.
func compareParsers(declared divergence.List, dir, folder string) (err error) {
	var files []parser.File
	if folder == "" {
		files = parser.Sweep()
		err = parser.Unpack(dir, files)
	} else {
		dir, _ = filepath.Abs(folder) // a folder that cannot be found has no flows
		files = parser.Folder(dir)
		if files == nil {
			err = fmt.Errorf("no flows under %s", folder)
		}
	}
	if err != nil {
		return err
	}
	answers, err := parser.Ask(dir, files)
	if err != nil {
		return err
	}
	report := parser.Compare(dir, files, answers)
	for _, class := range []parser.Class{parser.Identical, parser.BothReject, parser.WeReject, parser.Mismatch} {
		fmt.Printf("%6d %s\n", report.Counts[class], class)
	}
	printDeclared(declared, divergence.Parser, report.Differences)
	return declared.Undeclared(divergence.Parser, report.Differences)
}

func printDeclared(declared divergence.List, layer divergence.Layer, differences []string) {
	explained := map[string]int{}
	for _, difference := range differences {
		explained[declared.Explain(layer, difference)]++
	}
	for _, d := range declared {
		if explained[d.ID] > 0 {
			fmt.Printf("%6d differences declared as %s\n", explained[d.ID], d.ID)
		}
	}
}

// compareBehaviour can find a stale declaration only if every scenario has run.
func compareBehaviour(declared divergence.List, scratch, only string) error {
	names, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	differences, err := behaviour.Compare(names, declared, scratch, os.Stdout)
	printDeclared(declared, divergence.Behaviour, differences)
	if only != "" || err != nil {
		return errors.Join(err, declared.Undeclared(divergence.Behaviour, differences))
	}
	return errors.Join(err, declared.Check(divergence.Behaviour, differences))
}

// comparePhones runs the flows of MAESTRO_CORPUS. A busy machine hides some differences, so it looks for no stale declaration.
func comparePhones(declared divergence.List, scratch, only string) error {
	names, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	corpus := os.Getenv("MAESTRO_CORPUS")
	if corpus == "" {
		return errors.New("set MAESTRO_CORPUS to a folder that has suites of flows under real/")
	}
	// Maestro writes beside a flow whose screenshot differs.
	folder := filepath.Join(scratch, "flows")
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(corpus, "real"))); err != nil {
		return err
	}
	flows, leftOut := phone.Flows(folder)
	for _, reason := range slices.Sorted(maps.Keys(leftOut)) {
		fmt.Printf("%6d flows are left out, as they %s\n", leftOut[reason], reason)
	}
	flows = slices.DeleteFunc(flows, func(f phone.Flow) bool { return !names.MatchString(f.Name) })
	if len(flows) == 0 {
		return fmt.Errorf("%s has no flow to run", corpus)
	}
	differences, err := phone.Compare(flows, declared, scratch, os.Stdout)
	printDeclared(declared, divergence.Phone, differences)
	return errors.Join(err, declared.Undeclared(divergence.Phone, differences))
}

func writeDocs(declared divergence.List, _, _ string) error {
	page, err := compatibility.Page(declared)
	if err != nil {
		return err
	}
	return os.WriteFile("docs/compatibility.md", page, 0o644)
}
