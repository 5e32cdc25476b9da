// Package lint judges files: it adds to the parser's diagnostics those that need
// other files or the settings, and applies severities and suppression.
package lint

import (
	"path/filepath"
	"slices"
	"sync"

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

	mu sync.Mutex
	memo
}

// memo is what has been worked out across files, for one version of the workspace.
type memo struct {
	version int
	graph   *graph
	causes  map[judged]*source.Diagnostic
	folders map[string][]string
}

// judged is a file as part of a run that has these settings.
type judged struct {
	path     string
	kind     workspace.Kind
	settings *workspace.Settings
}

// New returns a linter that follows the workspace's changes.
func New(ws *workspace.Workspace) *Linter {
	return &Linter{ws: ws, variables: variables.New(ws), rules: Rules(), memo: memo{version: -1}}
}

// Variables returns the index that the rules use, to share its work.
func (l *Linter) Variables() *variables.Index { return l.variables }

// lock drops what an edit made stale, and returns the function that unlocks.
func (l *Linter) lock() func() {
	l.mu.Lock()
	if version := l.ws.Version(); version != l.version {
		l.memo = memo{version, newGraph(l.ws), map[judged]*source.Diagnostic{}, map[string][]string{}}
	}
	return l.mu.Unlock
}

// Check returns the diagnostics of one flow, script, config.yaml or maestro-run.toml, in order.
func (l *Linter) Check(path string) source.Diagnostics {
	defer l.lock()()
	p := l.open(path, l.ws.NamedKind(path), l.ws.Settings(path))
	found := p.adjust(slices.Concat(p.parsed, p.run(func(*Rule) bool { return true })))
	found = p.masked(trim(found))
	found.Sort()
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

// Blocking returns the errors that stop a run of a flow: its own, its settings'
// and those of all that it reaches, judged in its mode. The parser's errors
// block whatever their severity is set to, and no warning does.
func (l *Linter) Blocking(path string) source.Diagnostics {
	defer l.lock()()
	settings := l.ws.Settings(path)
	found := errorsIn(settings.Diagnostics)
	queue := []*pass{l.open(path, workspace.FlowFile, settings)}
	includedAt := map[string]*flow.Ref{path: nil}
	for ; len(queue) > 0; queue = queue[1:] {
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
	if p.file, err = l.ws.File(path); err != nil {
		p.file, p.kind = source.NewFile(path, ""), workspace.Foreign
		p.parsed.Add(source.Error, unreadableFile.Code, p.file.Span(0, 0), "the file cannot be read: %v", err)
	}
	// The file may change under us, so each kind takes the text that it was parsed from.
	switch p.kind {
	case workspace.FlowFile:
		if p.flow, _ = l.ws.Flow(path); p.flow != nil {
			p.file, p.yaml, p.parsed = p.flow.File, &p.flow.Parsed, p.flow.Diagnostics
		}
	case workspace.ConfigFile:
		if p.config, _ = l.ws.Config(path); p.config != nil {
			p.file, p.yaml, p.parsed = p.config.File, &p.config.Parsed, p.config.Diagnostics
		}
	case workspace.ScriptFile:
		if p.script, _ = l.ws.Script(path); p.script != nil {
			p.file = p.script.File
		}
	case workspace.SettingsFile:
		p.parsed = run.Diagnostics
	}
	p.errors = errorsIn(p.parsed)
	return p
}
