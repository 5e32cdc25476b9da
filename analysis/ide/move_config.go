package ide

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// moveInConfig rewrites the fixed start of each glob, and the names in the
// order that flows take from their files.
func (ide *IDE) moveInConfig(path string, moved mover) []source.Edit {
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
			glob := strings.TrimPrefix(written, "!")
			fixed := strings.TrimSuffix(fixedStart.FindString(glob), "/")
			target := filepath.Join(folder, globEscape.ReplaceAllString(fixed, "$1"))
			if now := relative(filepath.Dir(moved(path)), moved(target)); fixed != "" && now != relative(folder, target) {
				// A glob understands no `./`.
				text = strings.TrimSuffix(written, glob) + strings.TrimPrefix(globSyntax.ReplaceAllString(now, `\$0`)+glob[len(fixed):], "./")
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

var (
	// fixedStart matches the whole names that a glob starts with, up to its first wildcard.
	fixedStart = regexp.MustCompile(`^(?:\\.|[^\\*?[{])*(?:/|$)`)
	globEscape = regexp.MustCompile(`\\(.)`)
	globSyntax = regexp.MustCompile(`^!|[\\*?[\]{}]`)
)

// changesOfChoice tells of the tests that a config no longer runs after a move
// and its edits, and of the subflows that it then runs as tests.
func (ide *IDE) changesOfChoice(path string, edits []source.Edit, moved mover) (notes []string) {
	config, err := ide.ws.Config(path)
	if err != nil {
		return nil
	}
	before, _ := workspace.GlobsOf(config) // the config shows its own errors
	after, _ := workspace.GlobsOf(flow.ParseConfig(source.NewFile(path, config.File.Apply(edits))))
	selects := func(globs workspace.Globs, config, file string) bool {
		name := relative(filepath.Dir(config), file)
		return filepath.IsLocal(name) && globs.Selects(name)
	}
	var lost, gained []string
	for _, f := range ide.flows() {
		from, to := f.File.Path, moved(f.File.Path)
		was, is := selects(before, path, from), selects(after, moved(path), to)
		switch isCalled := len(ide.ws.Callers(from)) > 0; {
		case was && !is && !isCalled:
			lost = append(lost, to)
		case is && !was && isCalled:
			gained = append(gained, to)
		}
	}
	tell := func(format string, paths []string) {
		if len(paths) == 0 {
			return
		}
		names := "`" + relative(filepath.Dir(moved(path)), paths[0]) + "`"
		if len(paths) > 1 {
			names += fmt.Sprintf(" and %d more", len(paths)-1)
		}
		notes = append(notes, fmt.Sprintf(format, filepath.Base(path), names))
	}
	tell("After this move, `flows` in %s no longer takes %s. Add a glob to keep that in the suite.", lost)
	tell("After this move, `flows` in %s takes the subflow %s for a test. Add a glob with `!` to leave that out.", gained)
	return notes
}
