package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/workspace"
)

// folders knows the editor's folders and Maestro's files in them.
type folders struct {
	roots   map[string]bool
	tracked map[string]bool
	// scans holds, for each folder being read, the function that waits for its files and takes them in.
	scans map[*func()]bool
	// watcher is nil if the client reports changes on disk.
	watcher *fsnotify.Watcher
}

func newFolders() folders {
	return folders{roots: map[string]bool{}, tracked: map[string]bool{}, scans: map[*func()]bool{}}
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

// patience is how long messages wait for a scan. Most take far less, and then
// the first answers know every file.
const patience = 200 * time.Millisecond

// scan reads a folder, going on in the background if it is large.
func (s *server) scan(folder string) {
	s.watch(folder)
	if s.roots[folder] {
		s.watchAbove(folder)
	}
	var found []string
	var finish func()
	done := make(chan struct{})
	finish = func() {
		<-done
		if s.scans[&finish] {
			delete(s.scans, &finish)
			s.retrack(folder, found)
		}
	}
	s.scans[&finish] = true
	go func() {
		defer s.later(finish)
		defer close(done)
		defer s.survive("reading "+folder, nil)
		found = s.ws.Scan(folder)
	}()
	select {
	case <-done:
		finish()
	case <-time.After(patience):
	}
}

func (s *server) finishScans() {
	for finish := range s.scans {
		(*finish)()
	}
}

// afterScans is for a request whose answer would be wrong with a file missing.
func afterScans(handle handler) handler {
	return func(s *server, ctx context.Context, params []byte) (any, error) {
		s.finishScans()
		// Such a request may read every flow whole.
		defer s.later(s.ws.Trim)
		return handle(s, ctx, params)
	}
}

// retrack judges again the files tracked in a folder, and those that a scan of it found.
func (s *server) retrack(folder string, found []string) {
	sure := map[string]bool{}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(s.tracked)), slices.Collect(maps.Keys(s.open))) {
		if workspace.Within(folder, path) {
			sure[path] = false
		}
	}
	for _, path := range found {
		// A scan heeds the .gitignore files in its folder, but not those above it.
		sure[path] = s.roots[folder] && workspace.Within(folder, path)
	}
	paths := slices.Sorted(maps.Keys(sure))
	for _, path := range paths {
		was := s.tracked[path]
		if sure[path] {
			s.tracked[path] = true
			continue
		}
		s.track(path)
		if was && !s.tracked[path] && !s.isOpen(path) {
			s.ws.Forget(path)
		}
	}
	s.recheck(paths...)
	s.recheck(slices.Sorted(maps.Keys(s.published))...)
	s.refreshLenses()
	s.retrace()
}

// track notes whether a file that has changed is one of Maestro's, saved in the editor's folders.
func (s *server) track(path string) {
	_, err := os.Stat(path)
	if tracked := err == nil && s.inRoots(path) && s.ws.Kind(path) != workspace.Foreign; tracked != s.tracked[path] {
		mark(s.tracked, path, tracked)
		s.recheckConfigs(path)
	}
}

// mark puts a path in a set, or takes it out.
func mark(set map[string]bool, path string, in bool) {
	if in {
		set[path] = true
	} else {
		delete(set, path)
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
	return s.isOpen(path) || s.tracked[path] || s.ws.IsNamed(path)
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, change := range params.Changes {
		if path, ok := pathOf(change.URI); ok {
			s.changedOnDisk(path, false)
		}
	}
}

func (s *server) didRenameFiles(params *protocol.RenameFilesParams) {
	for from, to := range moves(params) {
		s.changedOnDisk(from, true)
		s.changedOnDisk(to, false)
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

// changedOnDisk takes a file or a folder that was created, changed, deleted or moved away.
func (s *server) changedOnDisk(path string, moved bool) {
	s.appChangedOnDisk(path)
	switch name := filepath.Base(path); {
	case !s.inRoots(path) && !s.follows(path) && s.documents[path] == nil && name != workspace.SettingsName:
		return
	case name == ".gitignore":
		s.scan(filepath.Dir(path))
		return
	}
	files := s.ws.Known(path)
	for other := range s.documents {
		if workspace.Within(path, other) && !slices.Contains(files, other) {
			files = append(files, other)
		}
	}
	for _, file := range files {
		// A file in a new folder may be half written, so its next change must not be missed.
		s.watch(filepath.Dir(file))
		s.change(file, func() {
			s.ws.Forget(file)
			s.followDisk(file, moved)
			s.track(file)
		})
	}
	s.recheckSet(s.searching)
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		s.scan(path)
	}
}
