package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

// Gather returns the files that paths name or hold, with all that those reach and their settings.
func (w *Workspace) Gather(paths []string) ([]string, error) {
	var files, named []string
	for _, name := range paths {
		path, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		switch info, err := os.Stat(path); {
		case err != nil && w.Stat(path) == nil: // a buffer that has no file
			named = append(named, path)
		case err != nil:
			return nil, fmt.Errorf("%s: %w", source.DisplayPath(path), errors.Unwrap(err))
		case info.IsDir():
			files = append(files, w.Scan(path)...)
		default:
			named = append(named, path)
		}
	}
	var flows []*flow.Flow
	for _, path := range named {
		if w.NamedKind(path) == FlowFile {
			if f, err := w.Flow(path); err == nil {
				flows = append(flows, f)
			}
		}
	}
	files = slices.Concat(files, named, w.Files(flows...))

	// Callers define a subflow's variables, so read those that were not asked about too.
	scanned := map[string]bool{}
	for _, path := range files {
		if settings := w.SettingsIn(filepath.Dir(path)).File; settings != nil && !scanned[settings.Path] {
			scanned[settings.Path], files = true, append(files, settings.Path)
			w.Scan(filepath.Dir(settings.Path))
		}
	}
	suites := w.Suites()
	for _, path := range named {
		if folder := suites.Around(path); folder != "" && !scanned[folder] && w.SettingsIn(filepath.Dir(path)).File == nil {
			scanned[folder] = true
			w.Scan(folder)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
