package ide

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/reference"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
)

// Hover explains what is at offset. The span is zero if there is nothing to say.
func (ide *IDE) Hover(file *source.File, offset int) (source.Span, reference.Help) {
	if m := ide.variables.At(file.Path, offset); m != nil {
		return m.Span, reference.Help{Paragraphs: ide.describeVariable(m)}
	}
	if slot := ide.refAt(file, offset); slot != nil && ide.ws.Stat(slot.Ref.Path) == nil && slot.Shape.Role != flow.MediaFile {
		return slot.Ref.Span, reference.Help{Paragraphs: ide.describeFile(slot)}
	}
	site := ide.SiteAt(file, offset)
	if site == nil || site.Span.Start == site.Span.End {
		return source.Span{}, reference.Help{}
	}
	word := level{span: site.Span}.key()
	switch {
	case site.shape == nil && flow.Lookup(word) != nil:
		return site.Span, reference.CommandHelp(flow.Lookup(word))
	case site.shape != nil && site.Value() == nil && site.shape.Field(word) != nil:
		return site.Span, reference.FieldHelp(site.shape.Field(word), site.command)
	}
	return source.Span{}, reference.Help{}
}

// mostListed keeps a hover short where hundreds of flows call one.
const mostListed = 10

var origins = map[variables.Kind]string{
	variables.Header:   "the header at",
	variables.Argument: "the `env` at",
	variables.Result:   "assigned at",
	variables.Setting:  "the settings at",
	variables.Local:    "declared at",
}

func (ide *IDE) describeVariable(m *variables.Mention) []string {
	name := reference.Code(m.Name)
	definitions := ide.variables.Definitions(m)
	switch {
	case len(definitions) > 0:
	case variables.Builtins[m.Name] != "":
		return []string{name + ": " + variables.Builtins[m.Name]}
	case m.IsOutput():
		return []string{name + ": no script that runs with this file is seen to assign it."}
	case strings.Contains(m.Name, "."):
		return []string{name + ": Maestro does not define it."}
	default:
		return []string{name + ": no flow defines it here, so it must come from outside, as with `-e`."}
	}
	var lines []string
	for _, definition := range definitions {
		line := origins[definition.Kind] + " " + reference.Code(place(definition.Span, m.Span.File))
		if definition.Value != "" {
			line += ": " + reference.Code(ide.variables.Shown(definition, m.Span.File.Path))
		}
		lines = append(lines, line)
	}
	return list(name+" comes from:", lines)
}

// describeFile says what a subflow or a script takes and gives.
func (ide *IDE) describeFile(slot *flow.Slot) []string {
	path := slot.Ref.Path
	paragraphs := []string{reference.Code(filepath.Base(path))}
	if f := ide.ws.Included(slot); f != nil {
		paragraphs[0] = fmt.Sprintf("%s: %s", reference.Code(f.Name()), count(len(f.Steps), "step"))
	}
	var inputs, fixed, outputs []string
	for _, use := range ide.variables.Inputs(path) {
		line := reference.Code(use.Name)
		if use.Guarded {
			line += " (optional)"
		}
		inputs = append(inputs, line)
	}
	for _, m := range ide.variables.In(path) {
		switch name := reference.Code(m.Name); {
		case m.Kind == variables.Header && !slices.Contains(inputs, name) && !slices.Contains(inputs, name+" (optional)"):
			fixed = append(fixed, name+": "+reference.Code(ide.variables.Shown(m, slot.Ref.Span.File.Path)))
		case m.Kind == variables.Result && !slices.Contains(outputs, name):
			outputs = append(outputs, name)
		}
	}
	if len(inputs) == 0 {
		paragraphs = append(paragraphs, "It takes no inputs.")
	}
	return slices.Concat(paragraphs, list("Inputs:", inputs), list("Its header sets, whatever a caller passes:", fixed), list("Outputs:", outputs))
}

// list is nil if there are no lines.
func list(title string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	if more := len(lines) - mostListed; more > 1 {
		lines = append(lines[:mostListed:mostListed], fmt.Sprintf("and %d more", more))
	}
	return []string{title, "- " + strings.Join(lines, "\n- ")}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// place is "path:line", from the folder of a file.
func place(span source.Span, from *source.File) string {
	line, _ := span.LineColumn()
	return fmt.Sprint(relative(filepath.Dir(from.Path), span.File.Path), ":", line)
}
