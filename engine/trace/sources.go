package trace

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
)

// maxSourceBytes bounds the text of all files together.
const maxSourceBytes = 2 << 20

// sources gives the files of the steps. What a step would have typed is hidden
// unless it has run: only then is it known whether the field is for a password.
// So is a variable's value that was still to be typed.
func (r *Recorder) sources(secrets *secret.Set) map[string][]string {
	typed, files := map[event.Position]bool{}, []*source.File{}
	for _, s := range slices.Backward(r.steps) {
		typed[s.end.Position] = typed[s.end.Position] || s.acts
		if !slices.Contains(files, s.Span.File) {
			files = append(files, s.Span.File)
		}
	}
	sources, left := map[string][]string{}, maxSourceBytes
	for _, file := range files {
		left -= len(file.Text)
		if left < 0 {
			break
		}
		text := withoutUntyped(flow.Parse(file), typed, r.end.Untyped)
		lines := strings.Split(secrets.Mask(text), "\n")
		// A secret that spans lines takes their ends with it, and the numbers would be wrong.
		if len(lines) == strings.Count(text, "\n")+1 {
			sources[source.DisplayPath(file.Path)] = lines
		}
	}
	return sources
}

func withoutUntyped(f *flow.Flow, typed map[event.Position]bool, untyped []string) string {
	var edits []source.Edit
	path := source.DisplayPath(f.File.Path)
	for _, slot := range f.Slots {
		if slot.Template == nil || slot.Template.Outside() == "" {
			continue
		}
		hidden := (slot.IsEnvEntry() || flow.SetClipboard.Args(slot.Step) != nil) && slices.Contains(untyped, slot.Template.Outside())
		if flow.InputText.Args(slot.Step) != nil {
			line, column := slot.Step.Span.LineColumn()
			hidden = !typed[event.Position{File: path, Line: line, Column: column}]
		}
		span := slot.Node.Span
		if hidden && (len(edits) == 0 || edits[len(edits)-1].Span.End <= span.Start) {
			edits = append(edits, span.Replace("…"+strings.Repeat("\n", strings.Count(span.Text(), "\n"))))
		}
	}
	return f.File.Apply(edits)
}
