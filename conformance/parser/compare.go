package parser

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/model"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/conformance/maestro"
)

// Answer is Maestro's parse of one file.
type Answer struct {
	Rejected string `json:"rejected,omitzero"` // the error's title
	Program  any    `json:"program,omitzero"`
}

// Class is how two parses of a file relate.
type Class string

const (
	Identical  Class = "identical"
	BothReject Class = "both-reject"
	WeReject   Class = "we-reject"
	Mismatch   Class = "mismatch" // the programs differ, or only Maestro rejects the file
)

// Report is the outcome for a set of files.
type Report struct {
	Counts      map[Class]int
	Differences []string
}

// Folder lists the flows and configs under dir.
func Folder(dir string) (files []File) {
	ws := workspace.New("")
	for _, path := range ws.Scan(dir) {
		if name, err := filepath.Rel(dir, path); err == nil {
			kind := ws.Kind(path)
			files = append(files, File{Name: filepath.ToSlash(name), Flow: kind == workspace.FlowFile, Config: kind == workspace.ConfigFile})
		}
	}
	return files
}

func parsed(files []File) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !f.Flow && !f.Config })
}

// Ask has Maestro parse the flows and configs among files, which lie under the absolute dir.
func Ask(dir string, files []File) ([]Answer, error) {
	var questions []object
	for _, f := range parsed(files) {
		questions = append(questions, object{"path": filepath.Join(dir, f.Name), "config": f.Config})
	}
	answers, err := maestro.Ask[Answer]("parse", questions)
	for i := range answers {
		answers[i].Program = normalise(dir, "", answers[i].Program)
	}
	return answers, err
}

// Compare parses the same files, and holds each against Maestro's answer.
func Compare(dir string, files []File, answers []Answer) Report {
	report := Report{Counts: map[Class]int{}}
	ws := workspace.New(flow.JavaScriptMode)
	linter := lint.New(ws)
	for i, f := range parsed(files) {
		class, differences := compare(ws, linter, dir, f, answers[i])
		report.Counts[class]++
		slices.Sort(differences)
		for _, difference := range slices.Compact(differences) {
			report.Differences = append(report.Differences, f.title()+": "+difference)
		}
	}
	return report
}

func compare(ws *workspace.Workspace, linter *lint.Linter, dir string, f File, theirs Answer) (Class, []string) {
	path := filepath.Join(dir, f.Name)
	check := func(path string) source.Diagnostics { return linter.Blocking(path) }
	if f.Config {
		check = linter.Check
	}
	var objections []string
	for _, d := range check(path) {
		if d.Severity == source.Error {
			objections = append(objections, fmt.Sprintf("rejected here as %s: %s", d.Code, d.Message))
		}
	}
	switch {
	case objections != nil && theirs.Rejected != "":
		return BothReject, nil
	case objections != nil:
		return WeReject, objections
	case theirs.Rejected != "":
		return Mismatch, []string{"accepted here, but Maestro says: " + theirs.Rejected}
	}
	program, warnings := model.File(ws, path, f.Config)
	var ours any
	if err := json.Unmarshal([]byte(show(program)), &ours); err != nil {
		panic(err) // show wrote it
	}
	if differences := diff(warnings, "", theirs.Program, normalise(dir, "", ours)); differences != nil {
		return Mismatch, differences
	}
	return Identical, nil
}

// diff names each leaf that differs, by its path from the innermost command.
func diff(warnings map[string]source.Code, path string, theirs, ours any) (differences []string) {
	a, aIsObject := theirs.(object)
	b, bIsObject := ours.(object)
	if aIsObject && bIsObject {
		all := maps.Clone(a)
		maps.Copy(all, b)
		for key := range all {
			inner := path + "." + key
			if key[0] < 'a' {
				inner = key
			}
			found := diff(warnings, inner, a[key], b[key])
			if key == "evaluates" && found != nil {
				found[0] += ", in " + strings.Join(holders(b, a[key]), " and ")
			}
			differences = append(differences, found...)
		}
		return differences
	}
	x, _ := theirs.([]any)
	if y, _ := ours.([]any); len(x) == len(y) && len(x) > 0 && !strings.HasSuffix(path, ".evaluates") {
		for i := range x {
			differences = append(differences, diff(warnings, path, x[i], y[i])...)
		}
		return differences
	}
	if show(theirs) == show(ours) {
		return nil
	}
	difference := fmt.Sprintf("%s is %.300s in Maestro and %.300s here", path, show(theirs), show(ours))
	if code, warned := warnings[fmt.Sprint(ours)]; warned {
		difference += fmt.Sprintf(", with the warning %s", code)
	}
	return []string{difference}
}

// holders names the fields that hold an expression which only we evaluate.
func holders(fields object, theirs any) (names []string) {
	ours, _ := fields["evaluates"].([]any)
	known, _ := theirs.([]any)
	if header, isHeader := fields["config"].(object); isHeader && len(fields) == 2 {
		fields = header
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.ContainsFunc(ours, func(code any) bool {
			return !slices.Contains(known, code) && strings.Contains(show(fields[name]), strings.Trim(show("${"+code.(string)+"}"), `"`))
		}) {
			names = append(names, name)
		}
	}
	return names
}

func show(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "null"
	}
	return strings.TrimSpace(text.String())
}
