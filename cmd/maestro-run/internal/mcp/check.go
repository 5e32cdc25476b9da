package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

type checkArguments struct {
	Files []string `json:"files,omitempty" jsonschema:"flows, or folders of them"`
	YAML  string   `json:"yaml,omitempty" jsonschema:"a flow, or steps with no header"`
}

func (s *server) check(ctx context.Context, a checkArguments) (sdk.Content, error) {
	if (a.YAML == "") == (len(a.Files) == 0) {
		return nil, errors.New("give one of `files` and `yaml`")
	}
	ws := workspace.New("")
	var in inline
	if a.YAML != "" {
		_, hasHeader, err := parseInline(a.YAML)
		if err != nil {
			return nil, err
		}
		header := ""
		if !hasHeader {
			header = headerFor(true, "")
		}
		in = s.standIn(a.YAML, s.before.Load().folder, header)
		ws.SetBuffer(in.path, in.text)
		a.Files = []string{in.path}
	}
	files, err := ws.Gather(a.Files)
	if err != nil {
		return nil, err
	} else if len(files) == 0 {
		return nil, errors.New("no Maestro files were found")
	}
	var report strings.Builder
	linter, secrets, counts := lint.New(ws), ws.Secrets(files...), map[source.Severity]int{}
	stale, err := drift.FindStale(ctx, ws, files, "")
	if err != nil {
		fmt.Fprintln(&report, "Stale selectors may be missed:", secrets.Mask(err.Error()))
	}
	linter.SetStale(stale)
	for _, path := range files {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, d := range linter.Check(path) {
			if d.Severity == source.Hint {
				continue
			}
			counts[d.Severity]++
			if counts[d.Severity] <= maxFindings {
				printFinding(&report, secrets, d)
			}
		}
	}
	fmt.Fprintf(&report, "Files: %d, errors: %d, warnings: %d.", len(files), counts[source.Error], counts[source.Warning])
	if max(counts[source.Error], counts[source.Warning]) > maxFindings {
		fmt.Fprintf(&report, " Only the first %d of each are shown.", maxFindings)
	}
	return text(in.renumber(report.String())), nil
}

// maxFindings of each severity fit an answer.
const maxFindings = 50

func printFinding(out io.Writer, secrets *secret.Set, d *source.Diagnostic) {
	d = secrets.Diagnostic(d)
	d.Print(out, false)
	for _, fix := range d.Fixes {
		if slices.ContainsFunc(fix.Edits, func(edit source.Edit) bool { return touches(edit.Span, d.Hidden) }) {
			fmt.Fprintln(out, "  a fix is left out, since it would show a secret")
			continue
		}
		fmt.Fprintf(out, "  fix: %s\n", secrets.Mask(fix.Title))
		for _, edit := range fix.Edits {
			fmt.Fprintf(out, "    %s: replace %q with %q\n", edit.Span, secrets.Mask(edit.Span.Text()), secrets.Mask(edit.Text))
		}
		for _, file := range fix.Creates {
			fmt.Fprintf(out, "    %s: create with %q\n", source.DisplayPath(file.Path), secrets.Mask(file.Text))
		}
	}
}

func touches(span source.Span, others []source.Span) bool {
	return slices.ContainsFunc(others, func(other source.Span) bool {
		return other.File == span.File && other.Start <= span.End && span.Start <= other.End
	})
}
