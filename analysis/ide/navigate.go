package ide

import (
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
)

func (ide *IDE) refAt(file *source.File, offset int) *flow.Slot {
	for slot := range ide.parsed(file).Refs() {
		if slot.Ref.Span.Contains(offset) {
			return slot
		}
	}
	return nil
}

// startOf reads nothing, since the file may be a film.
func startOf(path string) source.Span { return source.NewFile(path, "").Span(0, 0) }

// Definitions returns the file that a path or a flow's name stands for, or all
// that may give a variable its value, nearest first.
func (ide *IDE) Definitions(file *source.File, offset int) []source.Span {
	var spans []source.Span
	if m := ide.variables.At(file.Path, offset); m != nil {
		for _, definition := range ide.variables.Definitions(m) {
			spans = append(spans, definition.Span)
		}
		return spans
	}
	for _, slot := range ide.parsed(file).Slots {
		switch {
		case !slot.Node.Span.Contains(offset):
		case slot.Ref != nil && ide.ws.Stat(slot.Ref.Path) == nil:
			spans = append(spans, startOf(slot.Ref.Path))
		case slot.Shape.Role == flow.FlowName:
			for _, f := range ide.flowNames(filepath.Dir(file.Path))[slot.Node.Value] {
				spans = append(spans, startOf(f.File.Path))
			}
		}
	}
	return spans
}

// Reference is one mention of a variable or a file.
type Reference struct {
	Span    source.Span
	Defines bool
}

// References returns the mentions of the variable or the path at offset.
// Anywhere else in a flow, or on a script's first line, it returns those of the file itself.
func (ide *IDE) References(file *source.File, offset int) []Reference {
	var references []Reference
	if m := ide.variables.At(file.Path, offset); m != nil {
		for _, other := range ide.variables.Symbol(m).Mentions {
			references = append(references, Reference{other.Span, other.Kind != variables.Use})
		}
		return references
	}
	path := file.Path
	if slot := ide.refAt(file, offset); slot != nil {
		path = slot.Ref.Path
	} else if ide.flow(path) == nil && file.LineAt(offset) > 0 {
		return nil
	}
	for _, caller := range ide.Callers(path) {
		references = append(references, Reference{Span: caller.Span})
	}
	return references
}

// Highlights returns the mentions, in this file only, of the name at offset.
func (ide *IDE) Highlights(file *source.File, offset int) []Reference {
	var references []Reference
	if m := ide.variables.At(file.Path, offset); m != nil {
		for _, other := range ide.variables.In(file.Path) {
			if other.Name == m.Name && other.Span.Start < other.Span.End {
				references = append(references, Reference{other.Span, other.Kind != variables.Use})
			}
		}
	}
	return references
}

// Caller is a path in a step, with its place as seen from the file that it names.
type Caller struct {
	Span  source.Span
	Place string
}

// Callers returns the steps that name a file, in order.
func (ide *IDE) Callers(path string) []Caller {
	var callers []Caller
	from := startOf(path).File
	for _, call := range ide.ws.Callers(path) {
		callers = append(callers, Caller{call.Slot.Ref.Span, place(call.Slot.Ref.Span, from)})
	}
	return callers
}

// CallersTitle sums up a flow's callers, and is empty if it has none.
func (ide *IDE) CallersTitle(path string) string {
	switch callers := ide.Callers(path); len(callers) {
	case 0:
		return ""
	case 1:
		return "1 caller: " + callers[0].Place
	default:
		return count(len(callers), "caller")
	}
}

// Links returns the paths in a file that lead somewhere, without their quotes.
func (ide *IDE) Links(file *source.File) []flow.Ref {
	var links []flow.Ref
	for slot := range ide.parsed(file).Refs() {
		links = append(links, flow.Ref{Span: slot.Node.Content(), Path: slot.Ref.Path})
	}
	return slices.DeleteFunc(links, func(link flow.Ref) bool { return ide.ws.Stat(link.Path) != nil })
}
