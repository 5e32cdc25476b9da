package lsp

import (
	"path/filepath"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"

	"maestro-tools/analysis/workspace"
)

// startWatching asks the client to report changes on disk. For one that cannot,
// such as Neovim on Linux, the server watches the folders of its own files.
func (s *server) startWatching() {
	if s.client.watchesFiles {
		// A flow may name a file of any kind, and a deleted folder has no extension.
		everything := protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}}}
		s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: raw(everything)},
		}})
		return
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
				s.later(func() { s.changedOnDisk(filepath.Clean(event.Name)) })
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
	_ = s.watcher.Add(folder)
	for root := range s.roots {
		if folder != root && workspace.Within(root, folder) {
			s.watch(filepath.Dir(folder))
			return
		}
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
