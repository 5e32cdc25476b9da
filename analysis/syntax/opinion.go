package syntax

import (
	"errors"
	"strconv"
	"strings"

	goccy "github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/parser"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

var errorLine = lazy.Regexp(`^yaml: (?:line (\d+): )?`)

// locate asks goccy, which knows the column. yaml.v3 gives at best a line.
func locate(lines source.Span, reason string, ask bool) (source.Span, string) {
	file := lines.File
	first, last := file.LineAt(lines.Start), file.LineAt(max(lines.End-1, lines.Start))
	rest := func(line, column int) source.Span {
		line = min(first+max(line-1, 0), last)
		return file.Span(file.Offset(source.Position{Line: line, Column: column - 1}, source.Characters), file.Line(line).End)
	}
	if ask && len(lines.Text()) <= maxOpinionBytes {
		if fault := secondOpinion(lines.Text()); fault != nil {
			position := fault.GetToken().Position
			return rest(position.Line, position.Column), fault.GetMessage()
		}
	}
	reason, _, _ = strings.Cut(reason, "\n")
	line := 1
	if m := errorLine().FindStringSubmatch(reason); m != nil {
		line, _ = strconv.Atoi(m[1])
		reason = reason[len(m[0]):]
	}
	return rest(line, 1), reason
}

// These bound goccy, which is quadratic in width and depth.
const maxOpinions, maxOpinionBytes = 50, 2 << 10

func secondOpinion(text string) (fault goccy.Error) {
	defer func() {
		if recover() != nil {
			fault = nil
		}
	}()
	_, err := parser.ParseBytes([]byte(strings.ReplaceAll(text, "\r\n", "\n")), 0, parser.AllowDuplicateMapKey())
	if !errors.As(err, &fault) || fault.GetToken() == nil {
		return nil
	}
	return fault
}
