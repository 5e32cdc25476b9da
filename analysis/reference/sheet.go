package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

const sheetIntroduction = `A flow is a header, a line of ---, and a list of commands, in YAML. A pattern is a Java regular expression that must
match the whole text, or the text itself. ${NAME} is a variable, and ${output.name} is what a script has set.
A step waits for its element, so a flow needs no pauses. Times are in milliseconds. Commands also take label and optional.
Among keys, * marks one that is required, and = the one that a plain value is short for.
`

// CheatSheet is the reference in few words, for a coding agent. It leaves out the commands that never run here.
func CheatSheet() string {
	var list strings.Builder
	sheet := sheet{shared: []*flow.Shape{flow.HeaderShape()}}
	for _, command := range flow.Catalogue() {
		if command.AI || command.ParseOnly {
			continue
		}
		fmt.Fprintf(&list, "# %s", command.Doc)
		if value := sheet.value(command.Shape); value != "" {
			fmt.Fprintf(&list, " Takes %s", value)
		}
		fmt.Fprintf(&list, "\n%s\n", command.Example)
	}
	for i := 0; i < len(sheet.shared); i++ {
		fmt.Fprintf(&list, "\nKeys of a %s:\n", sheet.shared[i].Name)
		for _, field := range additions(sheet.shared[i], &flow.Shape{}) {
			fmt.Fprintf(&list, "%s  # %s\n", sheet.key(field, sheet.shared[i]), field.Doc)
		}
	}
	return sheetIntroduction + "\n" + list.String()
}

type sheet struct {
	shared []*flow.Shape // the named shapes met so far
}

// value is empty for a plain value, which its key's name or the example explains.
func (s *sheet) value(shape *flow.Shape) string {
	var parts, keys []string
	base := basis(shape)
	if base != nil {
		parts = append(parts, base.Name)
		if !slices.Contains(s.shared, base) {
			s.shared = append(s.shared, base)
		}
	}
	for _, field := range additions(shape, cmp.Or(base, &flow.Shape{})) {
		if field.Name != "label" && field.Name != "optional" {
			keys = append(keys, s.key(field, shape))
		}
	}
	switch {
	case len(keys) > 0:
		parts = append(parts, "{"+strings.Join(keys, ", ")+"}")
	case len(shape.Values) > 0:
		parts = append(parts, strings.Join(shape.Values, "|"))
	case len(shape.Keys) > 0 && len(shape.Elem.Values) > 0:
		parts = append(parts, "{"+strings.Join(shape.Keys[:3], "|")+"|...: "+s.value(shape.Elem)+"}")
	}
	return strings.Join(parts, " + ")
}

func (s *sheet) key(field *flow.Field, in *flow.Shape) string {
	key := field.Name
	if field.Required {
		key += "*"
	}
	if in.Shorthand == field {
		key += "="
	}
	if value := s.value(field.Shape); value != "" {
		key += ": " + value
	}
	return key
}
