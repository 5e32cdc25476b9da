package runner

import (
	"fmt"
	"slices"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
)

// findWarnings gathers the plan's warnings, and the checker's for each file that the
// run uses: a hook that is misspelt, or an assertion that cannot fail, passes otherwise.
func (t *test) findWarnings() error {
	t.warnings = slices.Clone(t.plan.Warnings)
	if t.Step {
		return nil
	}
	linter := lint.New(t.Workspace)
	for _, path := range t.sources() {
		for _, d := range linter.Check(path) {
			at := engine.Position(d.Span)
			isSaid := slices.ContainsFunc(t.plan.Warnings, func(w event.Event) bool { return w.Position == at })
			if d.Severity == source.Hint || isSaid || t.isGiven(d) {
				continue
			}
			message := fmt.Sprintf("%s [%s]", t.runner.Secrets.Diagnostic(d).Message, d.Code)
			t.warnings = append(t.warnings, event.Event{Kind: event.Log, Level: event.Warning, Position: at, Message: message})
		}
	}
	return nil
}

// isGiven is true of a warning about a variable that only the checker lacks, as it sees no `-e`.
func (t *test) isGiven(d *source.Diagnostic) bool {
	_, given := t.Env[d.Span.Text()]
	return given && d.Code == "undefined-variable"
}

// sources lists the flows, subflows, scripts, settings and config of the plan, each once.
func (t *test) sources() []string {
	paths := t.Workspace.Files(t.plan.Flows()...)
	files := []*source.File{t.plan.Config.File}
	for _, path := range t.plan.Paths() {
		files = append(files, t.Workspace.Settings(path).File)
	}
	for _, file := range files {
		if file != nil {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
