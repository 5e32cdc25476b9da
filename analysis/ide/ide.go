// Package ide answers an editor's questions: completion, hover, navigation and
// edits. It works on half-typed files, and knows nothing of any protocol.
package ide

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// IDE answers from the workspace as it is now.
type IDE struct {
	ws        *workspace.Workspace
	variables *variables.Index
	files     iter.Seq[string]
}

// New takes a workspace, its index, and a live view of Maestro's files in the editor's folders.
func New(ws *workspace.Workspace, index *variables.Index, files iter.Seq[string]) *IDE {
	return &IDE{ws, index, files}
}

// flow is nil for any other kind of file.
func (ide *IDE) flow(path string) *flow.Flow {
	if ide.ws.Kind(path) != workspace.FlowFile {
		return nil
	}
	f, _ := ide.ws.Flow(path)
	return f
}

// flows returns the flows in the editor's folders, in order of path. Some may be digests.
func (ide *IDE) flows() []*flow.Flow {
	var all []*flow.Flow
	for _, path := range slices.Sorted(ide.files) {
		if ide.ws.Kind(path) != workspace.FlowFile {
			continue
		}
		if f, err := ide.ws.Digest(path); err == nil {
			all = append(all, f)
		}
	}
	return all
}

// parsed is empty unless the file is a flow or a config.
func (ide *IDE) parsed(file *source.File) *flow.Parsed {
	if f := ide.flow(file.Path); f != nil {
		return &f.Parsed
	}
	if ide.ws.Kind(file.Path) == workspace.ConfigFile {
		if config, err := ide.ws.Config(file.Path); err == nil {
			return &config.Parsed
		}
	}
	return &flow.Parsed{File: file}
}

// grammar is the file's kind, or the kind that a file just begun is about to have.
func (ide *IDE) grammar(file *source.File) workspace.Kind {
	kind := ide.ws.Kind(file.Path)
	if kind != workspace.Foreign || !workspace.IsYAML(file.Path) {
		return kind
	}
	kind, shape := workspace.FlowFile, flow.HeaderShape()
	if strings.HasPrefix(filepath.Base(file.Path), "config.") {
		kind, shape = workspace.ConfigFile, flow.ConfigShape()
	}
	documents, _ := syntax.Parse(file, 1)
	if len(documents) > 0 {
		root := documents[0].Root
		if _, ok := root.Pair("appId"); ok && kind == workspace.FlowFile && onlyKeysOf(shape, root) {
			return kind
		} else if root.Kind == syntax.List || !onlyKeysOf(shape, root) {
			return workspace.Foreign
		}
	}
	if !ide.amongFlows(file.Path) && !isOnlyYAML(file.Path) {
		return workspace.Foreign
	}
	return kind
}

func onlyKeysOf(shape *flow.Shape, n *syntax.Node) bool {
	return !slices.ContainsFunc(n.Pairs, func(p syntax.Pair) bool { return shape.Field(p.Key.Value) == nil })
}

func (ide *IDE) amongFlows(path string) bool {
	folder := filepath.Dir(path)
	for other := range ide.files {
		if filepath.Dir(other) == folder && ide.flow(other) != nil {
			return true
		}
	}
	return slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), ".maestro")
}

// isOnlyYAML is true if no other file in its folder says what kind of YAML belongs there.
func isOnlyYAML(path string) bool {
	entries, _ := os.ReadDir(filepath.Dir(path))
	return !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != filepath.Base(path) && workspace.IsYAML(e.Name()) })
}

// relative is how a flow in folder names path.
func relative(folder, path string) string {
	if short, err := filepath.Rel(folder, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}
