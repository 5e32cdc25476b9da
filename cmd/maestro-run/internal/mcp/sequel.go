package mcp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

// sequel is what steps with no header take from the flow before them, as if they stood at its end.
type sequel struct {
	device string
	// app is as it was written. If launched is set, a step named it and no header did.
	app      string
	launched bool
	// defined is the header's `env` as it was written, and given is the call's.
	defined flow.Env
	given   map[string]string
	// folder is where `yaml` gets that flow's settings, or empty.
	folder string
}

// sequelOf a flow with a header of its own.
func sequelOf(f *flow.Flow, given map[string]string) sequel {
	return sequel{app: f.Header.App().Authored(), defined: f.Header.Env, given: given}
}

// with takes in a call's variables and its steps, which have no header.
func (q sequel) with(given map[string]string, steps *flow.Flow) sequel {
	q.defined = slices.DeleteFunc(slices.Clone(q.defined), func(e flow.Entry[flow.Value[string]]) bool {
		_, replaced := given[e.Name.Value]
		return replaced
	})
	all := map[string]string{}
	maps.Copy(all, q.given)
	maps.Copy(all, given)
	q.given = all
	for step := range steps.AllSteps() {
		if launch := flow.LaunchApp.Args(step); launch != nil && launch.AppID.IsSet() && (q.app == "" || q.launched) {
			q.app, q.launched = launch.AppID.Authored(), true
			break
		}
	}
	return q
}

func (q sequel) header(web bool) string {
	header := headerFor(web, q.app)
	if len(q.defined) > 0 {
		header += "env:\n"
	}
	for _, e := range q.defined {
		header += fmt.Sprintf("  %s: %s\n", syntax.Quote(e.Name.Value), syntax.Quote(e.Value.Authored()))
	}
	return header
}

// headerFor makes up an app if none is known.
func headerFor(web bool, app string) string {
	key, unknown := "appId", "on.screen"
	if web {
		key, unknown = "url", "about:blank"
	}
	if app == "" {
		app = unknown
	}
	return key + ": " + syntax.Quote(app) + "\n"
}

// folderFor is where `yaml` has the same settings as a flow: the server's folder if that will do.
func (s *server) folderFor(ws *workspace.Workspace, f *flow.Flow) string {
	switch own := ws.Settings(f.File.Path).File; own {
	case nil:
		return ""
	case ws.SettingsIn(s.launch.Dir).File:
		return s.launch.Dir
	default:
		return filepath.Dir(own.Path)
	}
}

// firstFolder is the server's, unless the project's only settings lie below it, as in `.maestro`.
func (s *server) firstFolder() string {
	const depth = 3 // a client may start the server in a very large folder
	if workspace.New("").SettingsIn(s.launch.Dir).File != nil {
		return s.launch.Dir
	}
	found := slices.Collect(workspace.Walk(s.launch.Dir, func(path string, isFolder bool) bool {
		return isFolder && strings.Count(path, "/") < depth || !isFolder && filepath.Base(path) == workspace.SettingsName
	}))
	if len(found) != 1 {
		return s.launch.Dir
	}
	return filepath.Dir(found[0])
}
