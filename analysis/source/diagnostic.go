package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says how bad a diagnostic is.
type Severity string

const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Hint    Severity = "hint"
)

// Code is the stable, kebab-case name of a kind of diagnostic.
type Code string

// Diagnostic is one finding.
type Diagnostic struct {
	Span     Span
	Severity Severity
	Code     Code
	Message  string
	Notes    []Note
	Fixes    []Fix
	// Hidden holds the secrets on the line of Span, in order. Print masks them.
	Hidden []Span
}

// Note is a related place.
type Note struct {
	Span    Span
	Message string
}

// Fix is one way to resolve a diagnostic.
type Fix struct {
	Title string
	Edits []Edit
	// Creates holds new files, to be written whole.
	Creates []*File
	// Safe fixes need no judgement, so they may be applied unseen.
	Safe bool
	// Preferred marks a fix that needs a person's yes, but is nearly always the right one.
	Preferred bool
}

// Files returns the files that a fix changes and creates, each once.
func (f Fix) Files() []*File {
	var files []*File
	for _, edit := range f.Edits {
		if !slices.Contains(files, edit.Span.File) {
			files = append(files, edit.Span.File)
		}
	}
	return append(files, f.Creates...)
}

// Edit replaces a span.
type Edit struct {
	Span Span
	Text string
}

// Diagnostics collects findings.
type Diagnostics []*Diagnostic

// Add appends a diagnostic and returns it for notes and fixes.
func (list *Diagnostics) Add(severity Severity, code Code, span Span, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Span: span, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...)}
	*list = append(*list, d)
	return d
}

// FirstError returns nil if there is none.
func (list Diagnostics) FirstError() *Diagnostic {
	for _, d := range list {
		if d.Severity == Error {
			return d
		}
	}
	return nil
}

// Sort orders by file and position.
func (list Diagnostics) Sort() {
	slices.SortStableFunc(list, func(a, b *Diagnostic) int {
		return cmp.Or(strings.Compare(a.Span.File.Path, b.Span.File.Path), a.Span.Start-b.Span.Start)
	})
}

// Note adds a related place.
func (d *Diagnostic) Note(span Span, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{span, fmt.Sprintf(format, args...)})
	return d
}

// Fix adds a safe fix.
func (d *Diagnostic) Fix(title string, edits ...Edit) *Diagnostic {
	d.Fixes = append(d.Fixes, Fix{Title: title, Edits: edits, Safe: true})
	return d
}

// Offer adds a fix that a person should choose.
func (d *Diagnostic) Offer(title string, edits ...Edit) *Diagnostic {
	d.Fixes = append(d.Fixes, Fix{Title: title, Edits: edits})
	return d
}

// Suggest ends the message with "did you mean" and offers to put word in
// place of span. Fixing only the case is safe; anything else is a guess.
func (d *Diagnostic) Suggest(span Span, word string) *Diagnostic {
	d.Message += fmt.Sprintf("; did you mean `%s`?", word)
	safe := strings.EqualFold(strings.Trim(span.Text(), `"'`), word)
	d.Fixes = append(d.Fixes, Fix{Title: "Change to `" + word + "`", Edits: []Edit{span.Replace(word)}, Safe: safe})
	return d
}

// Replace returns the edit that puts text in place of s.
func (s Span) Replace(text string) Edit { return Edit{s, text} }

// Apply returns the text of f after edits, which must not overlap.
func (f *File) Apply(edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(f.Text[done:e.Span.Start])
		out.WriteString(e.Text)
		done = e.Span.End
	}
	return out.String() + f.Text[done:]
}

// Short cuts a user's text to one short line, for a message.
func Short(text string) string {
	const most = 60
	count := 0
	for i, r := range text {
		count++
		if count > most || r == '\n' || r == '\r' {
			return text[:i] + "…"
		}
	}
	return text
}

// ApplySafeFixes applies those of one file's sorted diagnostics, except the ones on
// lines that an earlier one changes. It returns the new text and how many it applied.
func (list Diagnostics) ApplySafeFixes() (text string, applied int) {
	var edits []Edit
	done := -1
	for _, d := range list {
		i := slices.IndexFunc(d.Fixes, func(f Fix) bool { return f.Safe && f.Edits != nil })
		if i < 0 {
			continue
		}
		file, first, last := d.Span.File, len(d.Span.File.Text), 0
		for _, e := range d.Fixes[i].Edits {
			first, last = min(first, e.Span.Start), max(last, e.Span.End)
		}
		if file.LineAt(first) > done {
			edits, done = append(edits, d.Fixes[i].Edits...), file.LineAt(last)
			applied++
		}
	}
	if applied == 0 {
		return "", 0
	}
	return edits[0].Span.File.Apply(edits), applied
}
