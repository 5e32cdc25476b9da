package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/suite"
)

// quiet is how long files must rest before a run: an editor saves in several moves.
const quiet = 100 * time.Millisecond

// Continuously runs the flows, and then again each one whose files change, until it is interrupted.
func (r *Runner) Continuously(ctx context.Context, request Request) int {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		fmt.Fprintf(request.Err, "maestro-run: files cannot be watched: %v\n", err)
		return ExitFailed
	}
	defer watcher.Close()
	for {
		request.Workspace = request.NewWorkspace()
		needed := dependencies(request.Workspace, request.Flags)
		for path := range needed {
			// A folder that does not exist yet is no reason to stop.
			_ = watcher.Add(filepath.Dir(path))
		}
		for _, path := range request.Paths {
			watchTree(watcher, path)
		}
		r.Test(ctx, request)
		if ctx.Err() == nil {
			fmt.Fprintln(request.Err, "Waiting for a file to change; Ctrl-C ends.")
		}
		changed := awaitChanges(ctx, watcher, func(path string) bool {
			return needed[path] || workspace.IsYAML(path) && isNewFlow(request.Flags, path)
		})
		if ctx.Err() != nil {
			return ExitInterrupted
		}
		request.Keep = func(ws *workspace.Workspace, entry suite.Entry) bool {
			return slices.ContainsFunc(filesOf(ws, entry), func(path string) bool { return changed[path] }) ||
				slices.ContainsFunc(slices.Collect(maps.Keys(changed)), func(path string) bool { return ws.Kind(path) == workspace.ConfigFile })
		}
	}
}

// dependencies lists the files that a run reads, or would if they were there.
func dependencies(ws *workspace.Workspace, flags *Flags) map[string]bool {
	needed := map[string]bool{}
	for _, path := range append(slices.Clone(flags.Paths), flags.Config) {
		absolute, _ := filepath.Abs(path)
		needed[absolute], needed[filepath.Join(absolute, "config.yaml")], needed[filepath.Join(absolute, "config.yml")] = path != "", path != "", path != ""
	}
	if plan, err := suite.Discover(ws, flags.Selection); err == nil {
		for _, entry := range plan.Entries {
			for _, path := range filesOf(ws, entry) {
				needed[path] = true
			}
		}
	}
	maps.DeleteFunc(needed, func(_ string, wanted bool) bool { return !wanted })
	return needed
}

func filesOf(ws *workspace.Workspace, entry suite.Entry) []string {
	files := []string{entry.Flow.File.Path}
	if settings := ws.SettingsIn(filepath.Dir(entry.Flow.File.Path)); settings.File != nil {
		files = append(files, settings.File.Path)
	}
	for _, f := range ws.Reach(entry.Flow) {
		for slot := range f.Refs() {
			files = append(files, slot.Ref.Path)
		}
	}
	return files
}

func isNewFlow(flags *Flags, path string) bool {
	return dependencies(flags.NewWorkspace(), flags)[path]
}

// watchTree watches the folders under a path that hold YAML, where a new flow may appear.
func watchTree(watcher *fsnotify.Watcher, path string) {
	root, _ := filepath.Abs(path)
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		for _, file := range workspace.Candidates(root) {
			_ = watcher.Add(filepath.Dir(filepath.Join(root, file)))
		}
	}
}

func awaitChanges(ctx context.Context, watcher *fsnotify.Watcher, matters func(path string) bool) map[string]bool {
	changed := map[string]bool{}
	var rested <-chan time.Time
	for {
		select {
		case e := <-watcher.Events:
			if e.Op != fsnotify.Chmod && matters(e.Name) {
				changed[e.Name], rested = true, time.After(quiet)
			}
		case <-watcher.Errors:
		case <-rested:
			return changed
		case <-ctx.Done():
			return nil
		}
	}
}
