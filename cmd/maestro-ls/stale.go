package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// findStale reads the source and history of the apps that some files test. After an error it returns what it could still know.
func findStale(ctx context.Context, ws *workspace.Workspace, files []string, since string) (drift.Stale, error) {
	flows := slices.DeleteFunc(ws.Flows(), func(f *flow.Flow) bool {
		_, isAsked := slices.BinarySearch(files, f.File.Path)
		return !isAsked || ws.Settings(f.File.Path).Rules["stale-selector"] == "off"
	})
	if since != "" {
		for _, f := range flows {
			if _, isSet := ws.Settings(f.File.Path).SourceFolders(); !isSet && git.Find(f.File.Path) == "" {
				return nil, fmt.Errorf("%s is not in a git repository", source.DisplayPath(f.File.Path))
			}
		}
	}
	stale := drift.Stale{}
	var faults []error
	for _, suite := range drift.Suites(app.NewApps(ws), flows) {
		err := suite.Refresh(ctx)
		if err == nil {
			suite.Trace(ws)
			err = suite.FindStale(ctx, ws, since, stale)
		}
		faults = append(faults, err)
	}
	return stale, errors.Join(faults...)
}
