// Package reference describes the grammar to people and to other tools: hover
// text, the reference page and the JSON Schema. It walks the catalogue's shapes
// and knows no command by name.
package reference

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

// Help is a short explanation.
type Help struct {
	// Paragraphs are Markdown that reads well as plain text too.
	Paragraphs []string
	Example    string // YAML
}

// Markdown renders h.
func (h Help) Markdown() string {
	if h.Example == "" {
		return h.Plain()
	}
	return strings.Join(append(slices.Clip(h.Paragraphs), "```yaml\n"+h.Example+"\n```"), "\n\n")
}

// Plain renders h for a reader that has no Markdown.
func (h Help) Plain() string {
	return strings.TrimSpace(strings.Join(append(slices.Clip(h.Paragraphs), h.Example), "\n\n"))
}

// Code writes any text as one Markdown code span.
func Code(text string) string {
	text = strings.NewReplacer("\n", " ", "\r", " ").Replace(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CommandHelp explains a command.
func CommandHelp(command *flow.Command) Help {
	paragraphs := []string{Code(command.Name) + ": " + command.Doc}
	if forms := forms(command); forms != "" {
		paragraphs = append(paragraphs, forms)
	}
	if keys := fieldNames(command.Shape); len(keys) > 0 {
		paragraphs = append(paragraphs, "Keys: "+codes(keys)+".")
	}
	return Help{append(paragraphs, since(command)), command.Example}
}

func since(command *flow.Command) string { return "Since Maestro " + command.Since + "." }

// FieldHelp explains a key. The command that it stands in may be nil.
func FieldHelp(field *flow.Field, in *flow.Command) Help {
	help := Help{Paragraphs: []string{Code(field.Name) + ": " + Type(field.Shape), meaning(field)}}
	if field.Ignored != "" {
		return help
	}
	if field.Default != "" {
		help.Paragraphs = append(help.Paragraphs, "Default: "+fallback(field)+".")
	}
	if in != nil && (strings.Contains(in.Example, " "+field.Name+":") || in.Shape.Shorthand == field) {
		help.Example = in.Example
	} else if value := sample(field.Shape); value != "" {
		help.Example = field.Name + ": " + value
	} else if field.Default != "" && field.Shape.Kind != flow.Text {
		help.Example = field.Name + ": " + field.Default
	}
	return help
}

// forms says how a command is written besides as a map of keys.
func forms(command *flow.Command) string {
	var sentences []string
	if command.AI {
		sentences = append(sentences, "`maestro-run` cannot run it.")
	}
	if command.Bare {
		sentences = append(sentences, "It needs no value.")
	}
	if short := command.Shape.Shorthand; short != nil {
		sentences = append(sentences, shorthand(short))
	}
	return strings.Join(sentences, " ")
}

func shorthand(field *flow.Field) string {
	return "A plain value is short for " + Code(field.Name) + "."
}

func meaning(field *flow.Field) string {
	if field.Ignored != "" {
		return "It has no effect here: " + field.Ignored + "."
	}
	text := field.Doc
	if field.Required {
		text += " Required."
	}
	if field.Alias != "" {
		text += " Also spelt " + Code(field.Alias) + "."
	}
	return text
}

// fallback writes a default as code, unless it is a description in words.
func fallback(field *flow.Field) string {
	if field.Shape.Kind == flow.Text && strings.Contains(field.Default, " ") {
		return field.Default
	}
	return Code(field.Default)
}

func fieldNames(shape *flow.Shape) []string {
	var names []string
	for _, field := range shape.Fields {
		if field.Ignored == "" {
			names = append(names, field.Name)
		}
	}
	return names
}

func codes(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Code(word)
	}
	return strings.Join(quoted, ", ")
}
