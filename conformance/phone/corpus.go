// Package phone is the phone of layer 3: the flows of public suites on a scripted
// Android device, through Maestro's engine and Android driver and through our
// engine. It compares the verdicts and the actions that the device got.
//
// The suites' apps are not at hand, so each flow is first rehearsed, to write a
// Script of screens that hold what the flow looks for. An App then plays that script
// at its own pace, and goes on only when it gets the input that the script expects.
package phone

import (
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// Flow is a top-level flow, with a value for each variable that it expects from outside.
type Flow struct {
	Name, Path string
	Env        map[string]string
	library    *workspace.Workspace
}

// Flows returns the flows under a folder that no other includes, and counts by their reason those that cannot run here.
func Flows(folder string) (list []Flow, leftOut map[string]int) {
	ws := workspace.New(flow.JavaScriptMode)
	ws.Scan(folder)
	index, leftOut := variables.New(ws), map[string]int{}
	for _, f := range ws.Flows() {
		path := f.File.Path
		if len(ws.Callers(path)) > 0 {
			continue
		}
		reach := ws.Reach(f)
		env, reason := inputs(index, reach)
		reason = firstObstacle(ws, reach, reason)
		if reason != "" {
			leftOut[reason]++
			continue
		}
		name, _ := filepath.Rel(folder, path)
		list = append(list, Flow{filepath.ToSlash(name), path, env, ws})
	}
	slices.SortFunc(list, func(a, b Flow) int { return strings.Compare(a.Name, b.Name) })
	return list, leftOut
}

// inputs makes up the variables that flows read and do not set. A corpus's scripts are empty, so they set no output.
func inputs(index *variables.Index, flows []*flow.Flow) (env map[string]string, obstacle string) {
	var uses []*variables.Mention
	set := map[string]bool{}
	for _, f := range flows {
		for _, m := range index.In(f.File.Path) {
			if m.Kind == variables.Use {
				uses = append(uses, m)
			} else if !strings.Contains(m.Value, "${"+m.Name+"}") { // which only hands a value on
				set[m.Name] = true
			}
		}
	}
	env = map[string]string{}
	for _, use := range uses {
		_, builtin := variables.Builtins[use.Name]
		switch {
		case set[use.Name] || builtin || use.Guarded:
		case use.IsOutput():
			if strings.Count(use.Name, ".") == 1 {
				obstacle = "need a script's output"
			}
		case !strings.Contains(use.Name, ".") && !slices.Contains(variables.Reserved, use.Name):
			env[use.Name] = "my_" + strings.ToLower(use.Name)
		}
	}
	return env, obstacle
}

func firstObstacle(ws *workspace.Workspace, flows []*flow.Flow, otherwise string) string {
	for _, f := range flows {
		if f.Diagnostics.FirstError() != nil {
			return "do not parse"
		}
		for slot := range f.Refs() {
			if ws.Stat(slot.Ref.Path) != nil {
				return "name a file that is missing"
			}
		}
		for _, placeholder := range f.Placeholders() {
			if strings.Contains(placeholder.Code, "http.") {
				return "call a server"
			}
		}
		for step := range f.AllSteps() {
			if step.Command.AI {
				return "call a server"
			}
		}
	}
	return otherwise
}
