package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

type checkArguments struct {
	Files []string `json:"files,omitempty" jsonschema:"flows, or folders of them"`
	YAML  string   `json:"yaml,omitempty" jsonschema:"a flow, or steps with no header"`
}

func (s *server) check(_ context.Context, a checkArguments) (_ sdk.Content, err error) {
	if (a.YAML == "") == (len(a.Files) == 0) {
		return nil, errors.New("give one of `files` and `yaml`")
	}
	ws := workspace.New("")
	var in inline
	if a.YAML != "" {
		in, err = s.inline(a.YAML, true)
		if err != nil {
			return nil, err
		}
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
	for _, path := range files {
		for _, d := range linter.Check(path) {
			if d.Severity == source.Hint {
				continue
			}
			counts[d.Severity]++
			d = secrets.Diagnostic(d)
			d.Print(&report, false)
			for _, fix := range d.Fixes {
				fmt.Fprintf(&report, "  fix: %s\n", fix.Title)
				for _, edit := range fix.Edits {
					fmt.Fprintf(&report, "    %s: replace %q with %q\n", edit.Span, secrets.Mask(edit.Span.Text()), secrets.Mask(edit.Text))
				}
			}
		}
	}
	fmt.Fprintf(&report, "Files: %d, errors: %d, warnings: %d.", len(files), counts[source.Error], counts[source.Warning])
	return text(in.renumber(report.String())), nil
}
