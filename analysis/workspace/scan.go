package workspace

import (
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

// Scan reads a folder and returns Maestro's files in it, sorted, with those
// elsewhere that its flows include or run. It passes over `.git`,
// `node_modules` and what a `.gitignore` in the folder names.
func (w *Workspace) Scan(folder string) []string {
	w.mu.Lock()
	w.scanned[folder] = true
	w.mu.Unlock()
	var flows []*flow.Flow
	var others []string
	for path := range Walk(folder, func(path string, isFolder bool) bool {
		return isFolder || IsYAML(path) || filepath.Base(path) == SettingsName
	}) {
		if IsYAML(path) && w.holdsFlow(path) {
			f, _ := w.Digest(path)
			flows = append(flows, f)
		} else if IsYAML(path) || filepath.Base(path) == SettingsName {
			others = append(others, path)
		}
	}
	found := w.Files(flows...)
	for _, path := range others {
		// A file that we may not read may be a flow, so it must be reported.
		if _, err := w.File(path); errors.Is(err, fs.ErrPermission) || w.Kind(path) != Foreign {
			found = append(found, path)
		} else {
			w.release(path)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// release frees the text of a file that is not Maestro's.
func (w *Workspace) release(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e := w.entries[path]; e != nil && e.flow == nil {
		delete(w.entries, path)
	}
}

// Files returns the paths of flows, of the flows that they reach, and of the scripts of all those.
func (w *Workspace) Files(flows ...*flow.Flow) []string {
	found := map[string]bool{}
	for _, f := range reach(flows, w.Digest) {
		found[f.File.Path] = true
		for slot := range f.Refs() {
			if slot.Shape.Role == flow.ScriptFile && w.Stat(slot.Ref.Path) == nil {
				found[slot.Ref.Path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// Ignored is true if Scan of folder would pass over path.
func Ignored(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	if err != nil || relative == "." || !Within(folder, path) {
		return false
	}
	var rules ignoreRules
	parts := strings.Split(relative, string(filepath.Separator))
	for i := range parts {
		rules = rules.with(filepath.Join(folder, filepath.Join(parts[:i]...)), parts[:i])
		if rules.skip(parts[:i+1], i+1 < len(parts)) {
			return true
		}
	}
	return false
}

type ignoreRules []ignoreRule

// with adds the rules of a folder's .gitignore.
func (rules ignoreRules) with(folder string, domain []string) ignoreRules {
	file, err := Read(filepath.Join(folder, ".gitignore"))
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for n := range file.LineCount() {
		if line := file.Line(n).Text(); strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, parseIgnoreRule(line, len(domain)))
		}
	}
	return rules
}

func (rules ignoreRules) skip(path []string, isFolder bool) bool {
	name := path[len(path)-1]
	return name == ".git" || name == "node_modules" || rules.match(path, isFolder)
}

// Walk yields a folder's files and then those of its folders, less what Scan
// passes over and what is not wanted, which is asked by a path with slashes from
// root. It follows no link to a folder, so it cannot loop.
func Walk(root string, wanted func(relative string, isFolder bool) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		var visit func(folder string, domain []string, rules ignoreRules) bool
		visit = func(folder string, domain []string, rules ignoreRules) bool {
			entries, _ := os.ReadDir(folder)
			if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
				rules = rules.with(folder, domain)
			}
			var folders [][]string
			for _, e := range entries {
				path := append(slices.Clip(domain), e.Name())
				switch {
				case !wanted(strings.Join(path, "/"), e.IsDir()) || rules.skip(path, e.IsDir()):
				case e.IsDir():
					folders = append(folders, path)
				case !yield(filepath.Join(folder, e.Name())):
					return false
				}
			}
			return !slices.ContainsFunc(folders, func(path []string) bool {
				return !visit(filepath.Join(folder, path[len(path)-1]), path, rules)
			})
		}
		visit(root, nil, nil)
	}
}
