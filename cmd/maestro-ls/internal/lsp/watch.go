package lsp

import (
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"

	"maestro-tools/analysis/workspace"
)

// startWatching asks the client to report changes on disk. The server watches what
// that leaves: the folders outside the editor's, or all for a client such as Neovim on Linux.
func (s *server) startWatching() {
	if s.client.watchesFiles {
		// A flow may name a file of any kind, and a deleted folder has no extension.
		everything := protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}}}
		s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: raw(everything)},
		}})
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		s.log("changes on disk will go unnoticed: %v", err)
		return
	}
	s.watcher = watcher
	go func() {
		for err := range watcher.Errors {
			s.log("watching files: %v", err)
		}
	}()
	go func() {
		for event := range watcher.Events {
			if event.Op != fsnotify.Chmod {
				s.later(func() { s.changedOnDisk(filepath.Clean(event.Name), false) })
			}
		}
	}()
}

// watch takes in a folder, and those above it in the editor's. Watching one
// twice costs nothing, and one that is missing is noticed through its parent.
func (s *server) watch(folder string) {
	if s.watcher == nil {
		return
	}
	isInside, isBelow := false, false
	for root := range s.roots {
		isInside = isInside || workspace.Within(root, folder)
		isBelow = isBelow || folder != root && workspace.Within(root, folder)
	}
	if isInside && s.client.watchesFiles {
		return
	}
	_ = s.watcher.Add(folder)
	if isBelow {
		s.watch(filepath.Dir(folder))
	}
}

// watchAbove takes in the folders above one of the editor's, where settings may
// appear. It ends with the repository, or short of the home folder and the disk's top.
func (s *server) watchAbove(root string) {
	home, _ := os.UserHomeDir()
	for folder := root; !workspace.IsRepository(folder); {
		folder = filepath.Dir(folder)
		if folder == home || folder == filepath.Dir(folder) {
			return
		}
		s.watch(folder)
	}
}

// watchAround takes in the folders of a file and of those that it names.
func (s *server) watchAround(path string) {
	s.watch(filepath.Dir(path))
	if f := s.digest(path); f != nil {
		for slot := range f.Refs() {
			s.watch(filepath.Dir(slot.Ref.Path))
		}
	}
}

func (s *server) stopWatching() {
	if s.watcher != nil {
		s.watcher.Close()
		s.watcher = nil
	}
}
