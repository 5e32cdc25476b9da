// Package lint judges files: it adds to the parser's diagnostics those that need
// other files or the settings, and applies severities and suppression.
package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// Linter checks the files of one workspace. It is safe for concurrent use.
type Linter struct {
	ws        *workspace.Workspace
	variables *variables.Index
	rules     []*Rule

	mu    sync.Mutex
	stale drift.Stale
	memo
	// cited holds, for each file that was checked, the other files that its notes lead to.
	cited map[string]map[string]bool
	// weighing holds the few files whose last check compared spellings, with the files where it did.
	weighing map[string][]string
}

// memo is what has been worked out across files, for one version of the workspace.
type memo struct {
	version int
	graph   *graph
	causes  map[judged]*source.Diagnostic
	folders map[string][]string
	// byName holds the paths of the files in each suite, by their names.
	byName map[string]map[string][]string
	flows  []*flow.Flow
	suites *workspace.Suites
}

// judged is a file as part of a run that has these settings.
type judged struct {
	path     string
	kind     workspace.Kind
	settings *workspace.Settings
}

// New returns a linter that follows the workspace's changes.
func New(ws *workspace.Workspace) *Linter {
	return &Linter{ws: ws, variables: variables.New(ws), rules: Rules(), memo: memo{version: -1}, cited: map[string]map[string]bool{}, weighing: map[string][]string{}}
}

// Variables returns the index that the rules use, to share its work.
func (l *Linter) Variables() *variables.Index { return l.variables }

// lock drops what an edit made stale, and returns the function that unlocks.
func (l *Linter) lock() func() {
	l.mu.Lock()
	if version := l.ws.Version(); version != l.version {
		l.memo = memo{
			version: version, graph: newGraph(l.ws), suites: l.ws.Suites(),
			causes: map[judged]*source.Diagnostic{}, folders: map[string][]string{}, byName: map[string]map[string][]string{},
		}
	}
	return l.mu.Unlock
}

// Check returns the diagnostics of one flow, script, config.yaml or maestro-run.toml, in order.
func (l *Linter) Check(path string) source.Diagnostics {
	defer l.lock()()
	p := l.open(path, l.ws.NamedKind(path), l.ws.Settings(path))
	p.alone = true
	found := p.adjust(slices.Concat(p.parsed, p.run(func(*Rule) bool { return true })))
	found = p.masked(trim(found))
	found.Sort()
	l.cite(path, found)
	l.weighing[path] = p.weighed
	if p.weighed == nil {
		delete(l.weighing, path)
	}
	return found
}

// masked returns copies of a file's diagnostics that show none of its secrets.
func (p *pass) masked(list source.Diagnostics) source.Diagnostics {
	if len(list) == 0 {
		return nil
	}
	secrets := secret.NewSet()
	secrets.Declare(p.settings.Secrets...)
	p.ws.AddSecrets(secrets, p.file.Path)
	masked := make(source.Diagnostics, len(list))
	for i, d := range list {
		masked[i] = secrets.Diagnostic(d)
	}
	return masked
}

// FoldHints keeps the first of the hints that say the same, and adds to it how many files have it too.
func FoldHints(list source.Diagnostics) (folded source.Diagnostics) {
	first, files := map[string]*source.Diagnostic{}, map[string]map[*source.File]bool{}
	for _, d := range list {
		switch {
		case d.Severity != source.Hint:
			folded = append(folded, d)
		case first[d.Message] == nil:
			first[d.Message], files[d.Message] = new(*d), map[*source.File]bool{d.Span.File: true}
			folded = append(folded, first[d.Message])
		default:
			files[d.Message][d.Span.File] = true
		}
	}
	for message, d := range first {
		if count := len(files[message]); count > 1 {
			d.Message += fmt.Sprintf(" (in %d files)", count)
		}
	}
	return folded
}

// trim keeps the gravest diagnostics of a file that has too many, and says so.
func trim(list source.Diagnostics) source.Diagnostics {
	if len(list) <= source.MaxDiagnostics {
		return list
	}
	rank := map[source.Severity]int{source.Warning: 1, source.Hint: 2}
	slices.SortStableFunc(list, func(a, b *source.Diagnostic) int { return rank[a.Severity] - rank[b.Severity] })
	next := list[source.MaxDiagnostics]
	list = slices.Clone(list[:source.MaxDiagnostics])
	list.Add(next.Severity, source.LimitExceeded, next.Span, "only %d problems are shown for one file; the next is here", source.MaxDiagnostics)
	return list
}

// Blocking returns the errors that stop a run of some flows: their own, their
// settings' and those of all that they reach, judged in their mode, each once. The
// parser's errors block whatever their severity is set to, and no warning does.
func (l *Linter) Blocking(paths ...string) (found source.Diagnostics) {
	defer l.lock()()
	type finding struct {
		span source.Span
		code source.Code
	}
	reported := map[finding]bool{}
	includedAt := map[*workspace.Settings]map[string]*flow.Ref{}
	for _, path := range paths {
		settings := l.ws.Settings(path)
		if includedAt[settings] == nil {
			includedAt[settings] = map[string]*flow.Ref{}
			if settings.File != nil {
				p := l.open(settings.File.Path, workspace.SettingsFile, settings)
				found = append(found, p.masked(p.errors)...)
			}
		}
		own := l.blockingFrom(path, settings, includedAt[settings])
		found = append(found, slices.DeleteFunc(slices.Clone(own), func(d *source.Diagnostic) bool { return reported[finding{d.Span, d.Code}] })...)
		for _, d := range own {
			reported[finding{d.Span, d.Code}] = true
		}
	}
	return found
}

// blockingFrom judges a flow and the files below it. includedAt holds the files
// that have been judged with these settings, with the step that first led to each.
func (l *Linter) blockingFrom(path string, settings *workspace.Settings, includedAt map[string]*flow.Ref) (found source.Diagnostics) {
	if _, seen := includedAt[path]; seen {
		return nil
	}
	includedAt[path] = nil
	for queue := []*pass{l.open(path, workspace.FlowFile, settings)}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		own := p.masked(trim(slices.Concat(p.errors, p.blocking())))
		own.Sort()
		for _, d := range own {
			for ref := includedAt[p.file.Path]; ref != nil; ref = includedAt[ref.Span.File.Path] {
				d.Note(ref.Span, "included from here")
			}
			found = append(found, d)
		}
		for slot, kind := range p.includes() {
			if _, seen := includedAt[slot.Ref.Path]; !seen {
				includedAt[slot.Ref.Path], queue = slot.Ref, append(queue, l.open(slot.Ref.Path, kind, settings))
			}
		}
	}
	return found
}

func errorsIn(list source.Diagnostics) source.Diagnostics {
	return slices.DeleteFunc(slices.Clone(list), func(d *source.Diagnostic) bool { return d.Severity != source.Error })
}

// open reads a file that is part of a run with the given settings.
func (l *Linter) open(path string, kind workspace.Kind, run *workspace.Settings) *pass {
	p := &pass{Linter: l, kind: kind, settings: run, severities: run.Rules}
	if own := l.ws.SettingsIn(filepath.Dir(path)); own.File != nil {
		p.severities = own.Rules
	}
	var err error
	p.file, err = l.ws.File(path)
	if err != nil {
		p.file, p.kind = source.NewFile(path, ""), workspace.Foreign
		p.parsed.Add(source.Error, unreadableFile.Code, p.file.Span(0, 0), "the file cannot be read: %v", err)
	}
	// The file may change under us, so each kind takes the text that it was parsed from.
	switch p.kind {
	case workspace.FlowFile:
		p.flow, _ = l.ws.Flow(path)
		if p.flow != nil {
			p.file, p.yaml, p.parsed = p.flow.File, &p.flow.Parsed, p.flow.Diagnostics
		}
	case workspace.ConfigFile:
		p.config, _ = l.ws.Config(path)
		if p.config != nil {
			p.file, p.yaml, p.parsed = p.config.File, &p.config.Parsed, p.config.Diagnostics
		}
	case workspace.ScriptFile:
		p.script, _ = l.ws.Script(path)
		if p.script != nil {
			p.file = p.script.File
		}
	case workspace.SettingsFile:
		p.parsed = run.Diagnostics
	}
	p.errors = errorsIn(p.parsed)
	return p
}
