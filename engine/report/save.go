package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/session"
)

// Output is what the user wants made of a run's events, by `test` or by `report`.
type Output session.Report

// format gives the default file and the writer. Both are zero if no report is wanted.
func (o Output) format() (file string, write func(io.Writer, *Run) error, err error) {
	switch strings.ToLower(o.Format) {
	case "", "noop":
		return "", nil, nil
	case "junit":
		return cmp.Or(o.Output, "report.xml"), JUnit, nil
	case "html", "html-detailed", "html_detailed":
		return cmp.Or(o.Output, "report.html"), HTML, nil
	}
	return "", nil, fmt.Errorf("`--format` takes junit, html, html-detailed or noop, not `%s`", o.Format)
}

// Validate gives errors of usage.
func (o Output) Validate() error {
	if workspace.IsYAML(o.Output) || filepath.Ext(o.Output) == ".jsonl" || IsLog(o.Path()) {
		return WouldOverwrite("output", cmp.Or(o.Output, o.Path()))
	}
	_, _, err := o.format()
	return err
}

// Path is the report's file, or empty if none is wanted.
func (o Output) Path() string {
	path, _, _ := o.format()
	return path
}

// Summarise prints the end of a run.
func (o Output) Summarise(w io.Writer, run *Run) {
	if o.Metrics {
		Metrics(w, run)
	}
	Summary(w, run, OptionsFor(w, o.NoColour).Colour)
}

// Save writes the report that was asked for, if any: whole, or not at all. It says so to w.
func (o Output) Save(w io.Writer, run *Run) error {
	path, write, err := o.format()
	if write == nil {
		if o.Output != "" && o.Format == "" {
			fmt.Fprintf(w, "warning: `%s` was not written, since `--output` needs `--format`\n", o.Output)
		}
		return err
	}
	run.Name = cmp.Or(o.SuiteName, run.Name)
	var content bytes.Buffer
	err = write(&content, run)
	if err == nil {
		err = writeWhole(path, content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("the report `%s` could not be written: %w", path, err)
	}
	fmt.Fprintf(w, "Report: %s\n", path)
	return nil
}

// SaveUnfinished writes a failed report, which stands if the program is killed before Save.
func (o Output) SaveUnfinished() {
	if info, err := os.Stat(o.Path()); err == nil && !info.Mode().IsRegular() {
		return // a pipe takes one report only
	}
	now := time.Now()
	_ = o.Save(io.Discard, &Run{Start: now, End: now, Interrupted: true}) // Save will say the same
}

// Withdraw puts a failed report in the place of an earlier one, and touches no other file.
// The format may be wrong or missing, so each file keeps its own.
func (o Output) Withdraw() {
	paths := []string{cmp.Or(o.Output, o.Path())}
	if _, _, err := o.format(); err != nil && o.Output == "" {
		paths = []string{Output{Format: "junit"}.Path(), Output{Format: "html"}.Path()}
	}
	for _, path := range paths {
		Output{Format: formatOf(path), Output: path, SuiteName: o.SuiteName}.SaveUnfinished()
	}
}

func writeWhole(path string, content []byte) error {
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		// A rename would put a file in the place of a link, a pipe or a device.
		return os.WriteFile(path, content, 0o644)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil || info != nil {
		return err
	}
	return os.Chmod(path, 0o644) // a temporary file starts out private
}
