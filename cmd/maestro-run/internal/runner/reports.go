package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/report"
)

// ReportFlags say what to make of a run's events, for `test` and `report`.
type ReportFlags struct {
	format, output, suiteName string
	metrics, noColour         bool
}

type reportFormat struct {
	file  string
	write func(io.Writer, *report.Run) error
}

var reportFormats = map[string]*reportFormat{
	"": nil, "noop": nil,
	"junit": {"report.xml", report.JUnit},
	"html":  {"report.html", report.HTML}, "html-detailed": {"report.html", report.HTML},
}

// Register adds the flags to a set.
func (f *ReportFlags) Register(set *pflag.FlagSet) {
	set.StringVar(&f.format, "format", "", "write a report: `FORMAT` is junit or html")
	set.StringVar(&f.output, "output", "", "the report's `FILE` (default report.xml or report.html)")
	set.StringVar(&f.suiteName, "test-suite-name", "", "the suite's `NAME` in the report")
	set.BoolVar(&f.metrics, "metrics", false, "print each command's latency, and the work that the run did")
	set.BoolVar(&f.noColour, "no-color", false, "print plain lines, as NO_COLOR does")
	set.BoolVar(&f.noColour, "no-ansi", false, "")
	set.Lookup("no-ansi").Hidden = true
}

// Validate follows parsing.
func (f *ReportFlags) Validate() error {
	if _, ok := reportFormats[strings.ToLower(f.format)]; !ok {
		return fmt.Errorf("`--format` takes junit, html, html-detailed or noop, not `%s`", f.format)
	}
	if workspace.IsYAML(f.output) || filepath.Ext(f.output) == ".jsonl" {
		return wouldOverwrite("output", f.output)
	}
	return nil
}

// wouldOverwrite is for a flag whose value was forgotten, so that it took the next word.
func wouldOverwrite(flag, path string) error {
	return fmt.Errorf("`--%s` names a file to write, and `%s` looks like one to read; give the flag a file of its own", flag, path)
}

// terminal describes where w leads.
func (f *ReportFlags) terminal(w io.Writer) (options report.ConsoleOptions) {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && !f.noColour && enableEscapes(file) {
		options.Live, options.Colour = true, os.Getenv("NO_COLOR") == ""
		options.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	return options
}

// Summarise prints the end of a run.
func (f *ReportFlags) Summarise(w io.Writer, run *report.Run) {
	if f.metrics {
		report.Metrics(w, run)
	}
	report.Summary(w, run, f.terminal(w).Colour)
}

// Write writes the report that was asked for, if any: whole, or not at all.
func (f *ReportFlags) Write(w io.Writer, run *report.Run) error {
	format := reportFormats[strings.ToLower(f.format)]
	if format == nil {
		if f.output != "" && f.format == "" {
			fmt.Fprintf(w, "warning: `%s` was not written, since `--output` needs `--format`\n", f.output)
		}
		return nil
	}
	run.Name = cmp.Or(f.suiteName, run.Name)
	path := cmp.Or(f.output, format.file)
	var content bytes.Buffer
	err := format.write(&content, run)
	if err == nil {
		err = writeWhole(path, content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("the report `%s` could not be written: %w", path, err)
	}
	fmt.Fprintf(w, "Report: %s\n", path)
	return nil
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
