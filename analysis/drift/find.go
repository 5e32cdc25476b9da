package drift

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// FindStale reads the source and history of the apps that some files test. After an error it returns what it could still know.
func FindStale(ctx context.Context, ws *workspace.Workspace, files []string, since string) (Stale, error) {
	flows := slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		return ws.NamedKind(path) != workspace.FlowFile || ws.Settings(path).Rules["stale-selector"] == "off"
	})
	for _, path := range flows {
		if _, isSet := ws.Settings(path).SourceFolders(); since != "" && !isSet && git.Find(path) == "" {
			return nil, fmt.Errorf("%s is not in a git repository", source.DisplayPath(path))
		}
	}
	stale := Stale{}
	suites, err := NewTracer(ws, app.NewApps(ws)).Trace(ctx, flows)
	for _, suite := range suites {
		err = errors.Join(err, suite.FindStale(ctx, since, stale))
	}
	return stale, err
}
