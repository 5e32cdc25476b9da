package ide

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Move returns the edits that keep every path right when files or folders move,
// from the keys of moves to their values. They apply before the move.
func (ide *IDE) Move(moves map[string]string) []source.Edit {
	moved := func(path string) string {
		for from := path; ; from = filepath.Dir(from) {
			if to, ok := moves[from]; ok {
				return to + path[len(from):]
			} else if from == filepath.Dir(from) {
				return path
			}
		}
	}
	flows := append(ide.flows(), ide.ws.Above(slices.Sorted(maps.Keys(moves))...)...)
	var edits []source.Edit
	for _, f := range ide.ws.Reach(flows...) {
		for slot := range f.Refs() {
			if edit, ok := repoint(slot, filepath.Dir(moved(f.File.Path)), moved(slot.Ref.Path)); ok {
				edits = append(edits, edit)
			}
		}
	}
	for _, path := range slices.Sorted(ide.files) {
		if ide.ws.Kind(path) == workspace.ConfigFile {
			edits = append(edits, ide.moveInConfig(path, moved)...)
		}
	}
	return edits
}

// repoint makes a path name target from folder, in the style it is written in.
// It is false if the path does so already.
func repoint(slot *flow.Slot, folder, target string) (source.Edit, bool) {
	written, text := slot.Node.Value, relative(folder, target)
	current := filepath.Join(folder, written)
	if filepath.IsAbs(written) {
		current, text = filepath.Clean(written), filepath.ToSlash(target)
	} else if strings.HasPrefix(written, "./") && !strings.HasPrefix(text, "../") {
		text = "./" + text
	}
	return slot.Node.Span.Replace(slot.Node.Replace(text)), current != target
}

// moveInConfig rewrites the fixed start of each glob, and the names in the
// order that flows take from their files.
func (ide *IDE) moveInConfig(path string, moved func(string) string) []source.Edit {
	config, err := ide.ws.Config(path)
	if err != nil {
		return nil
	}
	folder := filepath.Dir(path)
	names := ide.flowNames(folder)
	var edits []source.Edit
	for _, slot := range config.Slots {
		written, text := slot.Node.Value, slot.Node.Value
		switch named := names[written]; {
		case slot.Shape.Role == flow.FlowGlob:
			fixed := written
			if wild := strings.IndexAny(written, "*?[{"); wild >= 0 {
				fixed = written[:max(strings.LastIndex(written[:wild], "/"), 0)]
			}
			target := filepath.Join(folder, fixed)
			if now := relative(filepath.Dir(moved(path)), moved(target)); fixed != "" && now != relative(folder, target) {
				text = now + written[len(fixed):]
			}
		case slot.Shape.Role == flow.FlowName && len(named) == 1 && !named[0].Header.Name.IsSet():
			base := filepath.Base(moved(named[0].File.Path))
			text = strings.TrimSuffix(base, filepath.Ext(base))
		}
		if text != written {
			edits = append(edits, slot.Node.Span.Replace(slot.Node.Replace(text)))
		}
	}
	return edits
}
