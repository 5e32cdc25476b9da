package workspace

import (
	"os"
	"path/filepath"
	"slices"
)

// Suites finds the folder at the top of a flow's suite, where one settings file
// covers all of it. It answers for the workspace as it is when it is first asked.
type Suites struct {
	ws     *Workspace
	places map[string]place // by folder
	// common holds, for each project, the deepest folder that has all its flows that are in no marked suite.
	common map[string]string
}

// place is what lies at and above a folder.
type place struct {
	// marked is the nearest folder that is named for Maestro, or else the highest with a config.
	marked string
	// project is the nearest git repository, or else the highest folder that was scanned.
	project string
}

// Suites returns a finder with nothing remembered.
func (w *Workspace) Suites() *Suites { return &Suites{ws: w, places: map[string]place{}} }

// Of returns the top of the suite that a flow is in.
func (s *Suites) Of(path string) string {
	at := s.place(filepath.Dir(path))
	if at.marked != "" {
		return at.marked
	} else if at.project == "" {
		return filepath.Dir(path)
	}
	if s.common == nil {
		s.common = map[string]string{}
		for _, f := range s.ws.Flows() {
			folder := filepath.Dir(f.File.Path)
			if other := s.place(folder); other.marked == "" {
				s.common[other.project] = CommonFolder(s.common[other.project], folder)
			}
		}
	}
	return CommonFolder(s.common[at.project], filepath.Dir(path))
}

// Around returns a folder that holds all of a file's suite, without the need
// to know its flows. It is empty if nothing shows where the suite ends.
func (s *Suites) Around(path string) string {
	at := s.place(filepath.Dir(path))
	if at.marked != "" {
		return at.marked
	}
	return at.project
}

func (s *Suites) place(folder string) place {
	at, known := s.places[folder]
	if known {
		return at
	}
	if IsRepository(folder) {
		at.project = folder
	} else if parent := filepath.Dir(folder); parent != folder {
		at = s.place(parent)
	}
	if at.project == "" && s.ws.wasScanned(folder) {
		at.project = folder
	}
	hasConfig := func(name string) bool { return s.ws.isConfig(filepath.Join(folder, name), false) }
	if isSuiteName(folder) {
		at.marked = folder
	} else if at.marked == "" && slices.ContainsFunc(ConfigNames, hasConfig) {
		at.marked = folder
	}
	s.places[folder] = at
	return at
}

func isSuiteName(folder string) bool {
	name := filepath.Base(folder)
	return name == ".maestro" || name == "maestro"
}

// IsRepository is true for the top folder of a git work tree.
func IsRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

func (w *Workspace) wasScanned(folder string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.scanned[folder]
}

// CommonFolder returns the deepest folder that holds two others. The first may be empty.
func CommonFolder(a, b string) string {
	for a != "" && !Within(b, a) && b != filepath.Dir(b) {
		b = filepath.Dir(b)
	}
	return b
}
