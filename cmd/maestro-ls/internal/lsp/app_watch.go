package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/git"
	"maestro-tools/analysis/workspace"
)

// maxWatches is a small share of what Linux allows one user. Past it, a change
// on disk is noticed only in a folder that is watched already.
const maxWatches = 8000

func isInAny(roots []string, path string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return workspace.Within(root, path) })
}

// watchApps takes in those of the apps' folders whose changes the client cannot report. The watcher may be nil.
func (c *client) watchApps(watcher *fsnotify.Watcher, suites []*drift.Suite, roots []string) {
	if watcher == nil {
		return
	}
	watched := map[string]bool{}
	for _, folder := range watcher.WatchList() {
		watched[folder] = true
	}
	add := func(folder string) (isNew bool) {
		isNew = !watched[folder] && len(watched) < maxWatches
		if isNew {
			watched[folder] = true
			_ = watcher.Add(folder)
		}
		return isNew
	}
	for _, x := range indexesOf(suites) {
		if c.watchesAnywhere || c.watchesFiles && isInAny(roots, x.Folder) {
			continue
		}
		add(x.Folder)
		if repository := git.Find(x.Folder); repository != "" {
			add(repository.Path(".git/logs"))
		}
		paths, _ := x.Paths()
		for _, path := range paths {
			for folder := filepath.Dir(path); add(folder); folder = filepath.Dir(folder) {
			}
		}
	}
}

func indexesOf(suites []*drift.Suite) (indexes []*app.Index) {
	for _, suite := range suites {
		indexes = append(indexes, suite.App.Indexes...)
	}
	return indexes
}

// registerApps asks the client for what it does not send unasked. A workspace with no flows is never troubled with it.
func (s *server) registerApps() {
	var wanted []protocol.Registration
	register := func(id, method string, options any) {
		if !s.registered[id] {
			s.registered[id], wanted = true, append(wanted, protocol.Registration{ID: id, Method: method, RegisterOptions: raw(options)})
		}
	}
	for _, x := range indexesOf(s.suites) {
		// The editor may have opened the flows' folder alone.
		if s.client.watchesAnywhere && !isInAny(s.rootList(), x.Folder) {
			everything := map[string]any{"globPattern": map[string]any{"baseUri": uri.File(x.Folder), "pattern": "**/*"}}
			register("app "+x.Folder, protocol.MethodWorkspaceDidChangeWatchedFiles, map[string]any{"watchers": []any{everything}})
		}
	}
	if s.client.sendsAnyDocument && slices.ContainsFunc(s.suites, func(suite *drift.Suite) bool { return suite.App.HasSource() }) {
		// Only these four, so that we take the place of no language's own server. YAML and JavaScript come already.
		extensions := slices.DeleteFunc(app.Extensions(), func(e string) bool { return slices.Contains([]string{".yaml", ".yml", ".js", ".mjs"}, e) })
		documents := []any{map[string]string{"scheme": "file", "pattern": "**/*{" + strings.Join(extensions, ",") + "}"}}
		for _, method := range []string{protocol.MethodTextDocumentDidOpen, protocol.MethodTextDocumentDidChange, protocol.MethodTextDocumentDidClose, protocol.MethodTextDocumentCodeLens} {
			register("app "+method, method, map[string]any{"documentSelector": documents, "syncKind": protocol.TextDocumentSyncKindIncremental})
		}
	}
	if wanted != nil {
		s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: wanted})
	}
}
