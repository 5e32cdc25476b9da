// Package findings writes the result of a check for people and for CI systems.
package findings

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
)

// Report is the result of one check.
type Report struct {
	Diagnostics  source.Diagnostics
	Files, Fixed int
	// Hints and Colour apply to the formats that a person reads.
	Hints, Colour bool
	Version       string
}

// Formats holds the writers, by name.
var Formats = map[string]func(io.Writer, Report) error{"text": text, "json": array, "sarif": sarif, "github": github}

func (r Report) shown(d *source.Diagnostic) bool { return r.Hints || d.Severity != source.Hint }

func text(w io.Writer, r Report) error {
	for _, d := range r.Diagnostics {
		if r.shown(d) {
			d.Print(w, r.Colour)
			fmt.Fprintln(w)
		}
	}
	_, err := fmt.Fprintln(w, r.summary())
	return err
}

func (r Report) summary() string {
	if r.Files == 0 {
		return "No Maestro files found."
	}
	counts, fixable := map[source.Severity]int{}, 0
	for _, d := range r.Diagnostics {
		counts[d.Severity]++
		if slices.ContainsFunc(d.Fixes, func(f source.Fix) bool { return f.Safe }) {
			fixable++
		}
	}
	var found []string
	for _, severity := range []source.Severity{source.Error, source.Warning, source.Hint} {
		if counts[severity] > 0 {
			found = append(found, plural(counts[severity], string(severity)))
		}
	}
	if found == nil {
		found = []string{"no problems"}
	}
	line := "Checked " + plural(r.Files, "file") + ": " + strings.Join(found, ", ")
	if counts[source.Hint] > 0 && !r.Hints {
		line += " (--hints shows hints)"
	}
	if r.Fixed > 0 {
		line += ". Fixed " + plural(r.Fixed, "problem")
	} else if fixable > 0 {
		line += fmt.Sprintf(". --fix can fix %d", fixable)
	}
	if advice := lint.Advice(r.Diagnostics); advice != "" {
		return line + ".\n" + advice
	}
	return line + "."
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// finding counts lines and characters from 1, and its end is the first character after it.
type finding struct {
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Column    int             `json:"column"`
	EndLine   int             `json:"endLine"`
	EndColumn int             `json:"endColumn"`
	Severity  source.Severity `json:"severity"`
	Code      source.Code     `json:"code"`
	Message   string          `json:"message"`
}

func flatten(d *source.Diagnostic) finding {
	f := finding{File: source.DisplayPath(d.Span.File.Path), Severity: d.Severity, Code: d.Code, Message: d.Message}
	f.Line, f.Column = d.Span.LineColumn()
	f.EndLine, f.EndColumn = d.Span.Tail().LineColumn()
	return f
}

func array(w io.Writer, r Report) error {
	all := make([]finding, len(r.Diagnostics))
	for i, d := range r.Diagnostics {
		all[i] = flatten(d)
	}
	return encode(w, all)
}

func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

var (
	githubLevels = map[source.Severity]string{source.Error: "error", source.Warning: "warning", source.Hint: "notice"}

	// A flow's text must not end a workflow command, or start one.
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func github(w io.Writer, r Report) error {
	for _, d := range r.Diagnostics {
		if !r.shown(d) {
			continue
		}
		f := flatten(d)
		for _, note := range d.Notes {
			f.Message += "\n" + note.Span.String() + ": " + note.Message
		}
		fmt.Fprintf(w, "::%s file=%s,line=%d,col=%d,endLine=%d,endColumn=%d,title=%s::%s\n", githubLevels[f.Severity],
			githubProperty.Replace(f.File), f.Line, f.Column, f.EndLine, f.EndColumn, f.Code, githubMessage.Replace(f.Message))
	}
	_, err := fmt.Fprintln(w, r.summary())
	return err
}
