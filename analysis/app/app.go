package app

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/git"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// App is the source that some flows test.
type App struct {
	Indexes []*Index
	apps    *Apps
}

// Apps finds the app of each flow, and keeps one index for each folder. It is safe for concurrent use.
type Apps struct {
	ws *workspace.Workspace

	mu      sync.Mutex
	indexes map[string]*Index
	buffers map[string]string
}

// NewApps knows no folder yet.
func NewApps(ws *workspace.Workspace) *Apps {
	return &Apps{ws: ws, indexes: map[string]*Index{}, buffers: map[string]string{}}
}

// Of returns a flow's app: the folders that its settings name, or else its
// repository, or else the first of the fallbacks that holds it. It reads no source.
func (a *Apps) Of(path string, fallbacks ...string) App {
	folders, isSet := a.ws.Settings(path).SourceFolders()
	if !isSet {
		if repository := git.Find(filepath.Dir(path)); repository != "" {
			folders = []string{string(repository)}
		} else if i := slices.IndexFunc(fallbacks, func(folder string) bool { return workspace.Within(folder, path) }); i >= 0 {
			folders = fallbacks[i : i+1]
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	app := App{apps: a}
	for _, folder := range folders {
		if a.indexes[folder] == nil {
			a.indexes[folder] = NewIndex(folder)
		}
		if !slices.Contains(app.Indexes, a.indexes[folder]) {
			app.Indexes = append(app.Indexes, a.indexes[folder])
		}
	}
	return app
}

// SetBuffer makes text the content of path, whatever the disk holds.
func (a *Apps) SetBuffer(path, text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.buffers[path] = text
}

// CloseBuffer goes back to the disk.
func (a *Apps) CloseBuffer(path string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.buffers, path)
}

// Changed says that a file or a folder changed on disk. It is false if that concerns no app.
func (a *Apps) Changed(path string) (concerns bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, x := range a.indexes {
		concerns = x.Changed(path) || concerns
	}
	return concerns
}

// Keep lets go of every index but some.
func (a *Apps) Keep(indexes []*Index) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.indexes, func(_ string, x *Index) bool { return !slices.Contains(indexes, x) })
}

// IsScript is true for a file that a flow runs, which is no part of the app.
func (a App) IsScript(path string) bool {
	return filepath.Ext(path) == ".js" && a.apps.ws.IsNamed(path)
}

// Update reads what has changed in the app's folders.
func (a App) Update(ctx context.Context) error {
	a.apps.mu.Lock()
	buffers := maps.Clone(a.apps.buffers)
	a.apps.mu.Unlock()
	for _, x := range a.Indexes {
		if err := x.Update(ctx, buffers); err != nil {
			return err
		}
	}
	return nil
}

// HasSource is true if any file has been read.
func (a App) HasSource() bool {
	return slices.ContainsFunc(a.Indexes, func(x *Index) bool { return len(x.snapshot().files) > 0 })
}

// Names yields every name with its file.
func (a App) Names() iter.Seq2[string, Name] {
	return func(yield func(string, Name) bool) {
		for _, x := range a.Indexes {
			for _, f := range x.snapshot().files {
				if a.IsScript(f.path) {
					continue
				}
				for n := range f.names {
					if !yield(f.path, n) {
						return
					}
				}
			}
		}
	}
}

// Trace returns the hits of each query, which the caller must not change.
func (a App) Trace(queries []Query) [][]Hit {
	all := make([][]Hit, len(queries))
	inScript := func(hit Hit) bool { return a.IsScript(hit.Path) }
	for _, x := range a.Indexes {
		for i, hits := range x.snapshot().trace(queries) {
			if all[i] == nil && !slices.ContainsFunc(hits, inScript) {
				all[i] = hits
			} else {
				all[i] = slices.DeleteFunc(slices.Concat(all[i], hits), inScript)
			}
		}
	}
	return all
}

// IndexOf returns the index that would read a file, with the path that Read takes, or nil.
func (a App) IndexOf(path string) (*Index, string) {
	for _, x := range a.Indexes {
		if relative, ok := x.Relative(path); ok {
			return x, relative
		}
	}
	return nil, ""
}

// File returns the text of one of the app's files as it is now.
func (a App) File(path string) *source.File {
	if x, _ := a.IndexOf(path); x != nil {
		return x.File(path)
	}
	return source.NewFile(path, "")
}

// Brief drops folders from the start of a long path, since the end says most.
func Brief(relative string) string {
	const most = 48
	brief := relative
	for len(brief) > most && strings.Contains(brief, "/") {
		_, brief, _ = strings.Cut(brief, "/")
	}
	if brief != relative {
		return "…/" + brief
	}
	return brief
}

// Span is where a name stands in its file, which may have changed since it was read.
func (n Name) Span(file *source.File) source.Span {
	return file.Span(min(n.Start, len(file.Text)), min(n.End, len(file.Text)))
}
