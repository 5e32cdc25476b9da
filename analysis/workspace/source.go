package workspace

import (
	"os"
	"path/filepath"

	"maestro-tools/analysis/source"
)

// SourceFolders returns the absolute folders that `source` names. With no such setting, isSet is false.
func (s *Settings) SourceFolders() (folders []string, isSet bool) {
	return s.sourceFolders, s.Source != nil
}

// readSource takes a folder, a list of them, or a boolean.
func (s *Settings) readSource() {
	names, _ := s.Source.([]any)
	switch s.Source.(type) {
	case nil, []any:
	case bool:
		if s.Source == true {
			s.Source = nil
		}
	default:
		names = []any{s.Source}
	}
	for _, name := range names {
		folder, ok := name.(string)
		if !ok {
			s.invalid(s.Key("source"), "`source` takes a list of quoted folders, such as [\"../app\"], or false")
			return
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(filepath.Dir(s.File.Path), folder)
		}
		// A run needs no source, and a machine that only runs flows may have none.
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			s.Diagnostics.Add(source.Warning, InvalidSettings, s.Key("source"), "`source` names `%s`, which is not a folder", source.Short(name.(string)))
		}
		s.sourceFolders = append(s.sourceFolders, filepath.Clean(folder))
	}
}
