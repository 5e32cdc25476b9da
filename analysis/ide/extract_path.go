package ide

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
)

// subflowPath finds a free name that no run of the suite takes for a test. Where a
// config's globs take every folder, the new flow needs a tag that the config excludes.
func (ide *IDE) subflowPath(f *flow.Flow) (path, tag string, err error) {
	folder, base := filepath.Split(f.File.Path)
	free := func(folder string) string {
		extension := filepath.Ext(base)
		stem := filepath.Join(folder, strings.TrimSuffix(base, extension)+"-steps")
		path := stem + extension
		for n := 2; ide.ws.Stat(path) == nil; n++ {
			path = fmt.Sprintf("%s-%d%s", stem, n, extension)
		}
		return path
	}
	paths := []string{free(filepath.Join(folder, "subflows"))}
	if ide.holdsOnlySubflows(filepath.Clean(folder)) {
		paths = slices.Insert(paths, 0, free(folder))
	}
	config := ide.ws.ConfigAbove(f.File.Path)
	if config == nil {
		return paths[0], "", nil
	}
	root := filepath.Dir(config.File.Path)
	globs, _ := workspace.GlobsOf(config) // the config shows its own errors
	for _, path := range append(paths, free(filepath.Join(root, "subflows"))) {
		if !globs.Selects(relative(root, path)) {
			return path, "", nil
		}
	}
	switch {
	case len(config.ExcludeTags) > 0:
		return paths[0], config.ExcludeTags[0].Value, nil
	case len(config.IncludeTags) > 0:
		return paths[0], "", nil
	}
	return "", "", fmt.Errorf("`flows` in %s takes every folder, so a subflow would run as a test too; add \"!**subflows/*\" to it", relative(folder, config.File.Path))
}

func (ide *IDE) holdsOnlySubflows(folder string) bool {
	if filepath.Base(folder) == "subflows" {
		return true
	}
	for path := range ide.files {
		if filepath.Dir(path) == folder && ide.ws.Kind(path) == workspace.FlowFile && len(ide.ws.Callers(path)) == 0 {
			return false
		}
	}
	return true
}
