package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Kind is the grammar that a file follows.
type Kind int

const (
	Foreign Kind = iota // not Maestro's, or not readable
	FlowFile
	ConfigFile
	ScriptFile // JavaScript that a flow runs
	SettingsFile
)

// Kind judges a file by its content and its place. It works on broken files too.
func (w *Workspace) Kind(path string) Kind {
	switch role := w.role(path); {
	case w.Stat(path) != nil:
		return Foreign
	case filepath.Base(path) == SettingsName:
		return SettingsFile
	case role == flow.FlowFile && filepath.Ext(path) == ".js":
		return ScriptFile
	case role == flow.FlowFile, IsYAML(path) && w.holdsFlow(path):
		return FlowFile
	case role == flow.ScriptFile:
		return ScriptFile
	case isConfigName(path) && w.isConfig(path, true):
		return ConfigFile
	}
	return Foreign
}

// NamedKind is the Kind of a file that a person asks about, which is never Foreign.
func (w *Workspace) NamedKind(path string) Kind {
	switch kind := w.Kind(path); {
	case kind != Foreign:
		return kind
	case filepath.Ext(path) == ".js":
		return ScriptFile
	case isConfigName(path) || w.LooksLikeConfig(path):
		return ConfigFile
	}
	return FlowFile
}

// IsYAML judges by the extension.
func IsYAML(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

func isConfigName(path string) bool {
	base := filepath.Base(path)
	return base == "config.yaml" || base == "config.yml"
}

// role says how some flow uses path.
func (w *Workspace) role(path string) flow.Role {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, calls := range w.callers[path] {
		return calls[0].Shape.Role
	}
	return flow.NoRole
}

// A large or binary file is judged by its start: by more of it if a header may be there.
const (
	sniffBytes       = 8 << 10
	headerSniffBytes = 64 << 10
)

var (
	listItem  = lazy.Regexp(`(?m)(^|\r)\s*(-|\[)`)
	headerKey = lazy.Regexp(`(?i)(^|[\r\n{\x{FEFF}])["']?(appId|url)\b`)
)

func (w *Workspace) holdsFlow(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entry(path)
	if e.err != nil {
		return false
	} else if e.isFlow != nil {
		return *e.isFlow
	}
	// A flow in the wrong encoding must be recognised in order to be reported.
	start := func(size int) string {
		return strings.ToValidUTF8(strings.ReplaceAll(e.file.Text[:min(len(e.file.Text), size)], "\x00", ""), "")
	}
	text := start(headerSniffBytes)
	if len(text) > sniffBytes && !headerKey().MatchString(text) {
		text = start(sniffBytes)
	} else if w.buffers[path] != nil && strings.Contains(text, "\n---") && e.file.Unreadable() == nil {
		text = e.file.Text // so that an edit to a flow is parsed only once
	}
	if text != e.file.Text {
		e.isFlow = new(isFlow(flow.Parse(source.NewFile(path, text))))
	} else if f := e.flow; f != nil && !f.IsDigest {
		e.isFlow = new(isFlow(f))
	} else if !listItem().MatchString(text[e.file.Start():]) {
		e.isFlow = new(false)
	} else if f := flow.Parse(e.file); isFlow(f) {
		e.isFlow = new(true)
		w.adopt(e, w.affordable(f))
	} else {
		e.isFlow = new(false)
	}
	return *e.isFlow
}

func isFlow(f *flow.Flow) bool {
	if len(f.Documents) > 1 && looksLikeFlow(f.Documents[0].Root, f.Documents[1].Root) {
		return true
	}
	for step := range f.AllSteps() {
		if step.Command != nil && !isCoincidence(f, step) {
			return true
		}
	}
	// Without a `---`, commands can end up in the header's last list.
	return len(f.Documents) == 1 && f.Header.App().IsSet() && strangers(f.Documents[0].Root) <= 1 &&
		slices.ContainsFunc(f.Diagnostics, func(d *source.Diagnostic) bool { return d.Code == flow.MissingSeparator })
}

// looksLikeFlow judges two documents in which there may be no sound command. Other tools have an `appId` too.
func looksLikeFlow(header, body *syntax.Node) bool {
	hasKey := func(n *syntax.Node, wanted func(key string) bool) bool {
		return slices.ContainsFunc(n.Pairs, func(p syntax.Pair) bool { return wanted(p.Key.Value) })
	}
	if !hasKey(header, func(key string) bool {
		return strings.EqualFold(key, "appId") || key == "url" && body.Kind == syntax.List
	}) {
		return false
	}
	switch body.Kind {
	case syntax.List:
		// A command is a name or has one key; a record has several.
		isStep := func(item *syntax.Node) bool { return len(item.Pairs) <= 1 }
		return 2*strangers(header) <= len(header.Pairs) && (len(body.Items) == 0 || slices.ContainsFunc(body.Items, isStep))
	case syntax.Map:
		// These are commands without their dashes, or a second part of the header.
		return hasKey(body, func(key string) bool { return flow.Lookup(key) != nil && key != strings.ToLower(key) }) ||
			strangers(header)+strangers(body) == 0 && !hasKey(body, func(key string) bool { return key == "appId" })
	}
	return strangers(header) == 0
}

// strangers counts the keys that no header has.
func strangers(header *syntax.Node) (count int) {
	for _, pair := range header.Pairs {
		if flow.HeaderShape().Field(pair.Key.Value) == nil && !strings.EqualFold(pair.Key.Value, "appId") {
			count++
		}
	}
	return count
}

// isCoincidence is true for a one-word name, such as `retry` or `action`, that
// is not used as Maestro uses it: other tools have such keys too.
func isCoincidence(f *flow.Flow, step *flow.Step) bool {
	return step.Command.Name == strings.ToLower(step.Command.Name) &&
		(step.Node.IsScalar() || slices.ContainsFunc(f.Diagnostics, func(d *source.Diagnostic) bool {
			return d.Code != flow.MissingHeader && step.Span.Contains(d.Span.Start)
		}))
}

// LooksLikeConfig is true for one map that holds only a config's keys.
func (w *Workspace) LooksLikeConfig(path string) bool {
	file, err := w.File(path)
	if err != nil {
		return false
	}
	documents, _ := syntax.Parse(file, 2)
	return len(documents) == 1 && documents[0].Root.Kind == syntax.Map &&
		!slices.ContainsFunc(documents[0].Root.Pairs, func(p syntax.Pair) bool { return flow.ConfigShape().Field(p.Key.Value) == nil })
}
