package mcp

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// inlineName is the file that a call's `yaml` stands in for. It is in the project's
// folder, so that the settings apply and relative paths work, and is never written.
const inlineName = "(inline).yaml"

// inline is a call's `yaml` as a whole flow.
type inline struct {
	path, text string
	// added counts the lines of a header that the caller left out.
	added int
}

// appCommands fall back on the header's app, which a header of ours cannot name.
var appCommands = []string{"launchApp", "stopApp", "killApp", "clearState", "setPermissions"}

func (s *server) inline(yaml string, web bool) (inline, error) {
	in := inline{path: filepath.Join(s.launch.Dir, inlineName), text: yaml}
	file := source.NewFile(in.path, yaml)
	whole := flow.Parse(file)
	if len(whole.Documents) > 1 || whole.Header.AppID.IsSet() || whole.Header.URL.IsSet() {
		return in, nil
	}
	steps := flow.ParseSteps(file)
	for step := range steps.AllSteps() {
		if step.Command != nil && slices.Contains(appCommands, step.Command.Name) {
			return in, fmt.Errorf("`%s` needs a header: start `yaml` with `appId: ...` or `url: ...`, and a line of `---`", step.Command.Name)
		}
	}
	if len(steps.Documents) > 0 && steps.Documents[0].Root.Kind == syntax.Map && len(steps.Steps) > 0 {
		return in, errors.New("`yaml` is a list of steps: start each with `- `")
	}
	header := "appId: on.screen\n"
	if web {
		header = "url: about:blank\n"
	}
	yaml = yaml[file.Start():]
	if !strings.HasPrefix(yaml, "---") {
		header += "---\n"
	}
	in.text, in.added = header+yaml, strings.Count(header, "\n")
	return in, nil
}

// renumber makes the lines in a report those of the caller's text: in each position, and in the excerpt below one.
func (in inline) renumber(report string) string {
	position := regexp.MustCompile(regexp.QuoteMeta(inlineName) + `:(\d+)(?:(:.*\n  )(\d+)( \|))?`)
	return position.ReplaceAllStringFunc(report, func(found string) string {
		parts := position.FindStringSubmatch(found)
		line, _ := strconv.Atoi(parts[1]) // it is all digits
		line = max(line-in.added, 1)
		if parts[2] == "" {
			return fmt.Sprintf("%s:%d", inlineName, line)
		}
		return fmt.Sprintf("%s:%d%s%*d%s", inlineName, line, parts[2], len(parts[3]), line, parts[4])
	})
}
