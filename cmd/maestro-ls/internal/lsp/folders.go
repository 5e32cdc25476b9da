package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/workspace"
)

// folders knows the editor's folders and Maestro's files in them.
type folders struct {
	roots   map[string]bool
	tracked map[string]bool
	// scans counts the folders being read. They need no turn, so a request that
	// must see every file can wait for them during its own.
	scans *sync.WaitGroup
	// watcher is nil if the client reports changes on disk.
	watcher *fsnotify.Watcher
}

func newFolders() folders {
	return folders{roots: map[string]bool{}, tracked: map[string]bool{}, scans: new(sync.WaitGroup)}
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, folder := range params.Event.Removed {
		if root, ok := pathOf(folder.URI); ok {
			delete(s.roots, root)
			s.retrack(root, nil)
		}
	}
	for _, folder := range params.Event.Added {
		if root, ok := pathOf(folder.URI); ok {
			s.roots[root] = true
			s.scan(root)
		}
	}
}

// scan reads a folder in the background, so that an open file does not wait for the rest.
func (s *server) scan(folder string) {
	s.watch(folder)
	s.scans.Go(func() {
		defer s.survive("reading "+folder, nil)
		found := s.ws.Scan(folder)
		s.later(func() { s.retrack(folder, found) })
	})
}

// retrack judges again the files tracked in a folder, and those found by a scan of it.
func (s *server) retrack(folder string, found []string) {
	paths := map[string]bool{}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(s.tracked)), slices.Collect(maps.Keys(s.open))) {
		if workspace.Within(folder, path) {
			paths[path] = false
		}
	}
	for _, path := range found {
		// A scan heeds the .gitignore files in its folder, but not those above it.
		paths[path] = s.roots[folder] && workspace.Within(folder, path)
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		s.setTracked(path, paths[path] || s.inRoots(path))
		s.recheck(path)
	}
	s.refreshLenses()
}

// track notes whether a file that has changed is one of Maestro's in the editor's folders.
func (s *server) track(path string) {
	s.setTracked(path, s.inRoots(path) && s.ws.Kind(path) != workspace.Foreign)
}

func (s *server) setTracked(path string, tracked bool) {
	if tracked {
		s.tracked[path] = true
	} else {
		delete(s.tracked, path)
	}
}

func (s *server) inRoots(path string) bool {
	for root := range s.roots {
		if workspace.Within(root, path) && !workspace.Ignored(root, path) {
			return true
		}
	}
	return false
}

// follows is true for a file that deserves diagnostics if it is Maestro's.
func (s *server) follows(path string) bool {
	return s.isOpen(path) || s.tracked[path] || len(s.ws.Callers(path)) > 0
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, change := range params.Changes {
		if path, ok := pathOf(change.URI); ok {
			s.changedOnDisk(path)
		}
	}
}

func (s *server) didRenameFiles(params *protocol.RenameFilesParams) {
	for from, to := range moves(params) {
		s.changedOnDisk(from)
		s.changedOnDisk(to)
	}
}

// moves maps each old path to its new one.
func moves(params *protocol.RenameFilesParams) map[string]string {
	moves := map[string]string{}
	for _, file := range params.Files {
		oldURI, _ := uri.Parse(file.OldURI)
		newURI, _ := uri.Parse(file.NewURI)
		from, fromFile := pathOf(oldURI)
		if to, toFile := pathOf(newURI); fromFile && toFile {
			moves[from] = to
		}
	}
	return moves
}

// changedOnDisk takes a file or a folder that was created, changed or deleted.
func (s *server) changedOnDisk(path string) {
	switch name := filepath.Base(path); {
	case !s.inRoots(path) && !s.follows(path) && name != workspace.SettingsName:
		return
	case name == ".gitignore":
		s.scan(filepath.Dir(path))
		return
	}
	var inside []string
	s.change(path, func() {
		inside = s.ws.Forget(path)
		s.track(path)
	})
	for _, file := range inside {
		if file != path {
			s.change(file, func() { s.track(file) })
		}
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		s.scan(path)
	}
}
