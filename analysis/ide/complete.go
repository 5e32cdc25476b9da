package ide

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/reference"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Completion is one thing to type.
type Completion struct {
	Label, Detail string
	Kind          Kind
	Help          reference.Help
	// Edit is plain text on one line.
	Edit source.Edit
	// Snippet, if not empty, is a fuller form of Edit's text in TextMate's
	// syntax. Its later lines are indented from the start of its first.
	Snippet string
	// NeedsSnippets is true if, without its Snippet, the completion only repeats another.
	NeedsSnippets bool
	// Filter is what to match the typed text against, if not Label.
	Filter string
	// Move, if not nil, puts the line at the depth where the completion belongs.
	Move *source.Edit
}

// Kind is what a completion or a symbol stands for.
type Kind int

const (
	CommandKind Kind = iota
	KeyKind
	ValueKind
	FileKind
	FolderKind
	VariableKind
)

// Complete returns all that may be typed at offset, the likeliest first. The editor
// filters it. It is false in a file that is not Maestro's.
func (ide *IDE) Complete(file *source.File, offset int) ([]Completion, bool) {
	kind := ide.grammar(file)
	if kind != workspace.FlowFile && kind != workspace.ConfigFile {
		return nil, false
	}
	var items []Completion
	if site := ide.SiteAt(file, offset); site != nil {
		items = ide.completeAt(site)
	}
	return addOtherDepths(items, kind, file, offset), true
}

func (ide *IDE) completeAt(site *Site) []Completion {
	if items, ok := ide.completeVariable(site); ok {
		return items
	}
	var items []Completion
	switch shape := site.shape; {
	case shape == nil && !site.afterDash && !site.inBrackets:
	case shape == nil:
		items = commands(site, "")
	case site.afterColon:
	case shape.Kind == flow.Commands:
		items = commands(site, "- ")
	case shape.Kind == flow.Map:
		items = ide.entries(site)
	case shape.Kind == flow.Object:
		items = keys(site, shape, given(site))
	}
	if shape := site.Value(); shape != nil {
		items = append(items, ide.values(site, shape)...)
	}
	return items
}

// commands offers each command after a prefix.
func commands(site *Site, prefix string) []Completion {
	var items []Completion
	for _, command := range flow.Catalogue() {
		if command.ParseOnly {
			continue
		}
		item := Completion{Label: command.Name, Detail: command.Doc, Kind: CommandKind, Help: reference.CommandHelp(command)}
		text := site.gap() + prefix + command.Name
		indent := site.indent() + strings.Repeat(" ", len(prefix))
		if !command.Bare && !site.hasColon {
			if !site.inBrackets {
				item.Snippet = site.gap() + prefix + snippet(command, indent)
			}
			text += colon(command.Shape)
		}
		item.Edit = site.Span.Replace(text)
		items = append(items, item)
		if site.hasColon || site.inBrackets {
			continue
		}
		for _, form := range blockForms(command) {
			item.Label, item.Filter = command.Name+" with "+form.keys, command.Name
			item.Edit.Text = site.gap() + prefix + command.Name + ":"
			item.Snippet = item.Edit.Text + strings.ReplaceAll("\n"+form.snippet, "\n", "\n  "+indent)
			item.NeedsSnippets = true
			items = append(items, item)
		}
	}
	return items
}

// colon ends a key, with a space if the value is likely to follow on the same line.
func colon(value *flow.Shape) string {
	if isBlock(value) {
		return ":"
	}
	return ": "
}

func isBlock(shape *flow.Shape) bool {
	if shape.Shorthand != nil {
		shape = shape.Shorthand.Shape
	}
	return slices.Contains([]flow.Kind{flow.Object, flow.Map, flow.List, flow.Commands}, shape.Kind)
}

// given returns the keys that the map at the site has already.
func given(site *Site) []string {
	var names []string
	if !site.inBrackets {
		for _, l := range neighbours(site.Span.File, site.Span.Start) {
			names = append(names, l.key())
		}
	}
	return names
}

// keys offers the fields that are not given yet.
func keys(site *Site, shape *flow.Shape, given []string) []Completion {
	var items []Completion
	for _, field := range shape.Fields {
		if field.Ignored == "" && !slices.Contains(given, field.Name) && !slices.Contains(given, field.Alias) {
			item := key(site, field.Name, field.Shape)
			item.Detail, item.Help = reference.Type(field.Shape), reference.FieldHelp(field, site.command)
			items = append(items, item)
		}
	}
	return items
}

func key(site *Site, name string, value *flow.Shape) Completion {
	text := site.gap() + name
	item := Completion{Label: name, Kind: KeyKind, Edit: site.Span.Replace(text)}
	switch {
	case site.hasColon:
	case site.inBrackets:
		item.Edit.Text += ": "
	default:
		item.Edit.Text += colon(value)
		item.Snippet = escapeSnippet(text) + ":" + valueSnippet(value, site.indent())
	}
	return item
}

// entries offers names for a map whose keys the author chooses.
func (ide *IDE) entries(site *Site) []Completion {
	names, kind := site.shape.Keys, KeyKind
	if site.shape.Role == flow.Variables {
		names, kind = ide.wantedVariables(site), VariableKind
	}
	var items []Completion
	given := given(site)
	for _, name := range names {
		if !slices.Contains(given, name) {
			item := key(site, name, site.shape.Elem)
			item.Kind = kind
			items = append(items, item)
		}
	}
	return items
}
