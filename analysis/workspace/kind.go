package workspace

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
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
	case isConfigName(path) && w.governsFlows(path):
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

// sniffBytes is how much of a large or binary file is looked at.
const sniffBytes = 64 << 10

var listItem = regexp.MustCompile(`(?m)(^|\r)\s*(-|\[)`)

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
	// A buffer is read whole, so that an edit is parsed only once.
	text := e.file.Text
	if w.buffers[path] == nil || e.file.Unreadable() != nil {
		text = strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), sniffBytes)], "\x00", ""), "")
	}
	if text != e.file.Text {
		e.isFlow = new(isFlow(flow.Parse(source.NewFile(path, text))))
	} else if f := e.flow; f != nil && !f.IsDigest {
		e.isFlow = new(isFlow(f))
	} else if !listItem.MatchString(text[e.file.Start():]) {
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
	if len(f.Documents) > 1 {
		for _, pair := range f.Documents[0].Root.Pairs {
			if strings.EqualFold(pair.Key.Value, "appId") || pair.Key.Value == "url" && f.Documents[1].Root.Kind == syntax.List {
				return true
			}
		}
	}
	for step := range f.AllSteps() {
		if step.Command != nil && !isCoincidence(f, step) {
			return true
		}
	}
	// Without a `---`, commands can end up in the header's last list.
	return len(f.Documents) == 1 && f.Header.App().IsSet() &&
		slices.ContainsFunc(f.Diagnostics, func(d *source.Diagnostic) bool { return d.Code == flow.MissingSeparator })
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

// governsFlows is true for a config.yaml beside flows, or above them if its
// keys show it to be Maestro's.
func (w *Workspace) governsFlows(path string) bool {
	config, err := w.Config(path)
	if err != nil {
		return false
	}
	var keys []string
	for _, field := range flow.ConfigShape().Fields {
		keys = append(keys, field.Name)
	}
	known, foreign := 0, 0
	for _, document := range config.Documents {
		for _, pair := range document.Root.Pairs {
			if _, near := spelling.Closest(pair.Key.Value, keys); near || slices.Contains(keys, pair.Key.Value) {
				known++
			} else {
				foreign++
			}
		}
	}
	folder := filepath.Dir(path)
	for other := range walk(folder, known >= foreign || len(config.Flows) > 0) {
		if IsYAML(other) && w.holdsFlow(other) {
			return true
		}
	}
	return false
}
