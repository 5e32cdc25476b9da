package variables

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Index answers from the flows that the workspace has read, so scan a folder
// before asking about a subflow in it. It is safe for concurrent use.
type Index struct {
	ws *workspace.Workspace

	mu      sync.Mutex
	version int
	// The rest is worked out on demand, by path, for one version of the workspace.
	files        map[string]*file
	digests      map[string]*digest
	inherited    map[string]scope
	outputs      map[outputKey]*outputs
	inputs       map[string][]*Mention
	leadsToCycle map[string]bool
	secrets      map[string]*secret.Set
}

// New returns the index of a workspace.
func New(ws *workspace.Workspace) *Index { return &Index{ws: ws, version: -1} }

// lock drops what an edit made stale, and returns the function that unlocks.
func (x *Index) lock() func() {
	x.mu.Lock()
	if version := x.ws.Version(); version != x.version {
		x.version = version
		x.files, x.inherited = map[string]*file{}, map[string]scope{}
		x.outputs, x.inputs = map[outputKey]*outputs{}, map[string][]*Mention{}
		x.leadsToCycle = map[string]bool{}
		x.secrets, x.digests = map[string]*secret.Set{}, map[string]*digest{}
	}
	return x.mu.Unlock
}

func (x *Index) file(path string) *file {
	if f := x.files[path]; f != nil {
		return f
	}
	if x.digests[path] != nil {
		// These may hold the digest's mentions, which the new ones replace.
		delete(x.digests, path)
		clear(x.inherited)
		clear(x.outputs)
	}
	f := &file{opaque: true}
	switch x.ws.NamedKind(path) {
	case workspace.FlowFile:
		if parsed, err := x.ws.Flow(path); err == nil {
			f = readFlow(parsed)
		}
	case workspace.ScriptFile:
		if script, err := x.ws.Script(path); err == nil {
			f = readScript(script)
		}
	case workspace.SettingsFile:
		f = readSettings(x.ws.SettingsIn(filepath.Dir(path)))
	}
	slices.SortStableFunc(f.mentions, func(a, b *Mention) int { return a.Span.Start - b.Span.Start })
	// In `output.a = {b: 1}`, both paths go through `a`.
	f.mentions = slices.CompactFunc(f.mentions, func(a, b *Mention) bool { return a.Span == b.Span && a.Name == b.Name })
	x.files[path] = f
	return f
}

// digest is what was read from the digest of a flow.
type digest struct {
	of *flow.Flow
	*file
}

// definitionsIn is file for those who need only definitions and calls. It parses no flow again.
func (x *Index) definitionsIn(path string) *file {
	if x.files[path] != nil || x.ws.NamedKind(path) != workspace.FlowFile {
		return x.file(path)
	}
	parsed, err := x.ws.Digest(path)
	if err != nil || !parsed.IsDigest {
		return x.file(path)
	}
	if d := x.digests[path]; d == nil || d.of != parsed {
		x.digests[path] = &digest{parsed, readFlow(parsed)}
	}
	return x.digests[path].file
}

// In returns the mentions in a flow, a script or a settings file, in order.
func (x *Index) In(path string) []*Mention {
	defer x.lock()()
	return x.file(path).mentions
}

// At returns the mention under a cursor, or nil.
func (x *Index) At(path string, offset int) *Mention {
	for _, m := range x.In(path) {
		if m.Span.Contains(offset) && m.Span.Start < m.Span.End {
			return m
		}
	}
	return nil
}

// Definitions returns all that may give a use its value, nearest first, so that
// each overrides those after it. A definition is its own only one.
func (x *Index) Definitions(m *Mention) []*Mention {
	defer x.lock()()
	return x.definitions(m)
}

func (x *Index) definitions(m *Mention) []*Mention {
	switch {
	case m.IsOutput():
		return x.outputsAround(m.path()).assigned[m.Name]
	case m.Kind != Use:
		return []*Mention{m}
	}
	return slices.Concat(x.local(m), x.inheritedBy(m.path())[m.Name])
}

// IsDefined is true if a use has Definitions. It looks no further than it must.
func (x *Index) IsDefined(use *Mention) bool {
	defer x.lock()()
	if use.IsOutput() {
		return x.outputsBelow(use.path()).assigned[use.Name] != nil || x.outputsAround(use.path()).assigned[use.Name] != nil
	}
	return x.local(use) != nil || x.inheritedBy(use.path())[use.Name] != nil
}

// Visible returns the definitions of the variables that a step can read,
// nearest first. Without a step it returns those of the whole file.
func (x *Index) Visible(path string, step *flow.Step) []*Mention {
	defer x.lock()()
	var all []*Mention
	for _, s := range append(x.file(path).around(step), x.inheritedBy(path)) {
		all = append(all, s.all()...)
	}
	return all
}

// around returns the scopes that a step's own values are evaluated in, innermost
// first. Its own `env` is not among them.
func (f *file) around(step *flow.Step) []scope {
	var scopes []scope
	for step != nil {
		step = step.Parent
		if step != nil && f.scopes[step] != nil {
			scopes = append(scopes, f.scopes[step])
		}
	}
	return append(scopes, f.scopes[nil])
}

// local returns the definitions that a use finds in its own file.
func (x *Index) local(use *Mention) []*Mention {
	if use.Slot == nil || use.Slot.Step == nil && use.Slot.IsEnvEntry() {
		return nil
	}
	return x.file(use.path()).find(use.Name, use.Slot.Step)
}

func (f *file) find(name string, step *flow.Step) (found []*Mention) {
	for _, s := range f.around(step) {
		found = append(found, s[name]...)
	}
	return found
}

// inheritedBy returns what a file's callers, theirs, and the settings define for it.
func (x *Index) inheritedBy(path string) scope {
	if s := x.inherited[path]; s != nil {
		return s
	}
	all := scope{}
	type place struct {
		file *file
		step *flow.Step
	}
	seen := map[place]bool{}
	paths := []string{path}
	for _, above := range x.ws.Above(path) {
		paths = append(paths, above.File.Path)
	}
	for _, included := range paths {
		for _, call := range x.ws.Callers(included) {
			at := place{x.definitionsIn(call.Flow.File.Path), call.Slot.Step}
			for !seen[at] {
				seen[at] = true
				all.add(at.file.scopes[at.step].all()...)
				if at.step != nil {
					at.step = at.step.Parent
				}
			}
		}
	}
	if settings := x.ws.Settings(path); settings.File != nil {
		all.add(x.file(settings.File.Path).mentions...)
	}
	x.inherited[path] = all
	return all
}

// Shown is the value of a definition as an editor may show it in a file: short, and with secrets masked.
func (x *Index) Shown(definition *Mention, in string) string {
	defer x.lock()()
	value := definition.Value
	for _, path := range []string{definition.path(), in} {
		if x.secrets[path] == nil {
			x.secrets[path] = x.ws.Secrets(path)
			x.declareHandedOn(x.secrets[path], path)
		}
		value = x.secrets[path].MaskNamed(definition.Name, value)
	}
	return source.Short(value)
}

// declareHandedOn makes a secret of each variable that a file, or one that it runs, hands to a secret: `PASSWORD: ${PW}`.
func (x *Index) declareHandedOn(secrets *secret.Set, path string) {
	paths := x.below([]string{path})
	for found := true; found; {
		found = false
		for _, path := range paths {
			f := x.file(path)
			for _, use := range f.mentions {
				entry := f.entries[use.Slot]
				if entry != nil && use.Kind == Use && strings.Trim(entry.Value, "${ }") == use.Name && secrets.IsSecretName(entry.Name) && !secrets.IsSecretName(use.Name) {
					secrets.Declare(use.Name)
					found = true
				}
			}
		}
	}
}
