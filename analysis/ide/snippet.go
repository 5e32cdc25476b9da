package ide

import (
	"fmt"
	"regexp"
	"strings"

	"maestro-tools/analysis/flow"
)

var (
	escapeSnippet = strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`).Replace
	// exampleLine splits a line of an example into what leads up to the value, and the value.
	exampleLine = regexp.MustCompile(`^( *- | *\w+: )(.+)$`)
)

// snippet makes each value in a command's example a tab stop. indent is how far
// in the command's name stands.
func snippet(command *flow.Command, indent string) string {
	lines := strings.Split(command.Example, "\n")
	stop := 0
	for i, line := range lines {
		line = line[len("- "):]
		if m := exampleLine.FindStringSubmatch(line); m != nil {
			stop++
			line = fmt.Sprintf("%s${%d:%s}", m[1], stop, escapeSnippet(m[2]))
		}
		lines[i] = line
		if i > 0 {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}

// blockForm is a way to write a command with keys under it.
type blockForm struct{ keys, snippet string }

// blockForms returns the usual ones, for a command whose example is its short form.
func blockForms(command *flow.Command) []blockForm {
	withEnv := blockForm{"file and env", "file: $1\nenv:\n  ${2:NAME}: ${3:value}"}
	switch shorthand := command.Shape.Shorthand; {
	case command == flow.RunFlow.Command:
		return []blockForm{withEnv, {"when and commands", "when:\n  ${1|visible,notVisible,platform,true|}: $2\ncommands:\n  - $0"}}
	case command == flow.RunScript.Command:
		return []blockForm{withEnv}
	case command == flow.LaunchApp.Command:
		return []blockForm{{"clearState", "clearState: true"}}
	case shorthand != nil && shorthand.Shape.Role == flow.TextPattern:
		return []blockForm{{"keys", "${1|id,text|}: $0"}}
	}
	return nil
}

// valueSnippet follows a key's colon, and leaves the cursor where the value starts.
func valueSnippet(shape *flow.Shape, indent string) string {
	switch {
	case shape.Kind == flow.Choice:
		return " ${1|" + strings.Join(shape.Values, ",") + "|}"
	case shape.Kind == flow.Boolean:
		return " ${1|true,false|}"
	case shape.Kind == flow.List || shape.Kind == flow.Commands:
		return "\n" + indent + "  - $0"
	case isBlock(shape):
		return "\n" + indent + "  $0"
	}
	return " $0"
}
