// Package suite picks flows as Maestro does, and runs many of them on many devices.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// Plan is what will run, in order.
type Plan struct {
	Entries []Entry
	// Config is empty where there is none.
	Config *flow.Config
	// Excluded are the flows that tags left out.
	Excluded []*flow.Flow
	// Warnings are log events that say why the plan is not what seems to be asked for.
	Warnings []event.Event
	// ShareOf identifies the list of flows that Shard divided.
	ShareOf string
}

// Entry is one flow of a plan.
type Entry struct {
	Flow *flow.Flow
	// Line, if set, is where to start.
	Line int
	// InSequence marks the flows of `flowsOrder`, which come first.
	InSequence bool
	// Web and Options are set by whoever runs the plan: which kind of lane the flow
	// needs, and all of the engine's options that do not depend on the attempt.
	Web     bool
	Options engine.Options
}

// InvalidError is a fault that has a place in a file.
type InvalidError struct{ Diagnostics source.Diagnostics }

func (e *InvalidError) Error() string {
	return fmt.Sprintf("%s: %s", e.Diagnostics[0].Span, e.Diagnostics[0].Message)
}

// input is one path of a selection.
type input struct {
	path   string
	line   int
	folder bool
}

// Discover finds the flows of a selection. It does not judge them.
func Discover(ws *workspace.Workspace, s session.Selection) (*Plan, error) {
	if slices.Contains(s.IncludeTags, "") {
		return nil, errors.New("`--include-tags` has an empty tag; is a shell variable not set?")
	}
	var inputs []input
	for _, target := range s.Targets {
		in, err := resolve(ws, target)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
	}
	config, err := findConfig(ws, s.Config, inputs)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Config: config}
	// A lone file runs whatever its name and tags are.
	if len(inputs) == 1 && !inputs[0].folder {
		return plan, plan.add(ws, inputs[0])
	}
	files, err := matchingFiles(ws, config, inputs)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := plan.add(ws, file); err != nil {
			return nil, err
		}
	}
	if err := plan.filterByTags(s); err != nil {
		return nil, err
	}
	if err := plan.order(); err != nil || s.Only == nil {
		return plan, err
	}
	plan.Entries = slices.DeleteFunc(plan.Entries, func(e Entry) bool { return !slices.Contains(s.Only, e.Flow.File.Path) })
	if len(plan.Entries) == 0 {
		return nil, errors.New("the config selects none of these flows")
	}
	return plan, nil
}

func resolve(ws *workspace.Workspace, target session.Target) (in input, err error) {
	in.line = target.Line
	in.path, err = filepath.Abs(target.Path)
	if err != nil {
		return in, err
	}
	err = ws.Stat(in.path)
	if info, statErr := os.Stat(in.path); statErr == nil && info.IsDir() {
		_, err = os.ReadDir(in.path)
		if err == nil {
			return input{path: in.path, folder: true}, nil
		}
		err = errors.Unwrap(err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return in, fmt.Errorf("`%s` does not exist", target.Path)
	} else if err != nil {
		return in, fmt.Errorf("`%s` cannot be read: %w", target.Path, err)
	}
	return in, nil
}

func findConfig(ws *workspace.Workspace, named string, inputs []input) (*flow.Config, error) {
	path := ""
	if named != "" {
		path, _ = filepath.Abs(named)
	}
	for _, in := range inputs {
		for _, name := range workspace.ConfigNames {
			if beside := filepath.Join(in.path, name); path == "" && in.folder && ws.Stat(beside) == nil {
				path = beside
			}
		}
	}
	if path == "" {
		return &flow.Config{}, nil
	}
	config, err := ws.Config(path)
	if err != nil {
		return nil, fmt.Errorf("the config `%s` cannot be read: %w", source.DisplayPath(path), err)
	}
	if faults := Errors(config.Diagnostics); len(faults) > 0 {
		return nil, &InvalidError{faults}
	}
	return config, nil
}

// Errors leaves out warnings and hints.
func Errors(all source.Diagnostics) source.Diagnostics {
	return slices.DeleteFunc(slices.Clone(all), func(d *source.Diagnostic) bool { return d.Severity != source.Error })
}

// matchingFiles keeps the order of the inputs, and sorts within each folder. Each
// input must give a flow, but for a config, which a shell's `*.yaml` takes along.
func matchingFiles(ws *workspace.Workspace, config *flow.Config, inputs []input) (files []input, err error) {
	isConfig := func(path string) bool {
		return config.File != nil && path == config.File.Path || ws.LooksLikeConfig(path) ||
			slices.Contains(workspace.ConfigNames, filepath.Base(path)) && ws.Kind(path) != workspace.FlowFile
	}
	seen := map[input]bool{}
	for _, in := range inputs {
		found := []input{in}
		switch {
		case in.folder:
			found, err = flowsIn(in.path, config, isConfig)
		case isConfig(in.path):
			found = nil
		case !workspace.IsYAML(in.path):
			err = fmt.Errorf("`%s` is not a flow: of several files, each must end in .yaml or .yml", source.DisplayPath(in.path))
		}
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if !seen[file] {
				seen[file], files = true, append(files, file)
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("none of these files is a flow; they are configs")
	}
	return files, nil
}

// flowsIn returns the files of a folder that the config selects. To find none is an error.
func flowsIn(folder string, config *flow.Config, isConfig func(path string) bool) (files []input, err error) {
	globs, err := workspace.GlobsOf(config)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", source.DisplayPath(config.File.Path), err)
	}
	names, unreadable := workspace.Candidates(folder)
	for _, inner := range unreadable {
		namesIt := func(pattern string) bool { return strings.HasPrefix(pattern, inner+"/") }
		if globs.Selects(inner+"/flow.yaml") || globs.Selects(inner+"/flow.yml") || slices.ContainsFunc(globs.Patterns, namesIt) {
			return nil, fmt.Errorf("the folder `%s` may hold flows, and cannot be read", source.DisplayPath(filepath.Join(folder, inner)))
		}
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if path := filepath.Join(folder, filepath.FromSlash(name)); globs.Selects(name) && !isConfig(path) {
			files = append(files, input{path: path})
		}
	}
	switch shown := source.DisplayPath(folder); {
	case len(files) > 0:
		return files, nil
	case !slices.ContainsFunc(names, func(name string) bool { return !globs.Selects(name) }):
		return nil, fmt.Errorf("there are no flows in `%s`", shown)
	case config.Flows == nil:
		return nil, fmt.Errorf("there are no flows directly in `%s`; to run those in its folders, name the folders, or put `flows: \"**\"` in its config.yaml", shown)
	default:
		return nil, fmt.Errorf("no flow in `%s` matches the `flows` of %s: %s", shown, source.DisplayPath(config.File.Path), strings.Join(globs.Patterns, ", "))
	}
}

func (p *Plan) add(ws *workspace.Workspace, file input) error {
	f, err := ws.Flow(file.path)
	if err != nil {
		return fmt.Errorf("`%s` cannot be read: %w", source.DisplayPath(file.path), err)
	}
	p.Entries = append(p.Entries, Entry{Flow: f, Line: file.line})
	return nil
}
