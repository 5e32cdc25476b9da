package reference

import (
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

const introduction = `# Commands

<!-- Generated from the catalogue in analysis/flow: go test ./analysis/reference -update -->

A flow is a [header](#header), a line of ` + "`---`" + `, and a list of these commands. The grammar is that of
Maestro 2.12.1. A pattern is a Java regular expression that must match the whole value, or the value itself.
` + "`${...}`" + ` is evaluated only where a key's type says so.

Every command but ` + "`action`" + ` also takes these two keys:

| Key | Meaning |
|---|---|
| ` + "`label`" + ` | A name for the step in the output and in reports |
| ` + "`optional`" + ` | If ` + "`true`" + `, a failure only warns, and the flow goes on |

`

// Page returns the reference page, in Markdown.
func Page() string {
	var p page
	p.WriteString(introduction)
	var links []string
	for _, command := range flow.Catalogue() {
		links = append(links, fmt.Sprintf("[%s](#%s)", command.Name, strings.ToLower(command.Name)))
	}
	fmt.Fprintf(&p, "%s\n", strings.Join(links, " ·\n"))

	for _, command := range flow.Catalogue() {
		fmt.Fprintf(&p, "\n## %s\n\n%s\n\n```yaml\n%s\n```\n", command.Name, strings.TrimSpace(command.Doc+" "+forms(command))+" "+since(command), command.Example)
		p.value(command.Shape)
	}
	p.shared = append(p.shared, flow.HeaderShape(), flow.ConfigShape())
	for _, shape := range p.shared {
		fmt.Fprintf(&p, "\n## %s\n", strings.ToUpper(shape.Name[:1])+shape.Name[1:])
		if short := shape.Shorthand; short != nil {
			fmt.Fprintf(&p, "\n%s\n", shorthand(short))
		}
		p.table(shape.Fields)
	}
	return p.String()
}

type page struct {
	strings.Builder
	shared []*flow.Shape // the named shapes met so far
}

// value describes a command's own value.
func (p *page) value(shape *flow.Shape) {
	base := basis(shape)
	switch {
	case base != nil:
		fmt.Fprintf(p, "\nIt takes a %s.\n", p.link(base))
		p.table(additions(shape, base))
	case shape.Kind == flow.Choice:
		fmt.Fprintf(p, "\nIt takes %s.\n", Type(shape))
	default:
		p.table(slices.DeleteFunc(slices.Clone(shape.Fields), isCommon))
	}
}

// isCommon is true of a key that the introduction describes.
func isCommon(f *flow.Field) bool {
	return (f.Name == "label" || f.Name == "optional") && f.Default == ""
}

// additions returns the fields that have an effect in shape and none in base.
func additions(shape, base *flow.Shape) []*flow.Field {
	plain := fieldNames(base)
	return slices.DeleteFunc(slices.Clone(shape.Fields), func(f *flow.Field) bool {
		return f.Ignored != "" || slices.Contains(plain, f.Name)
	})
}

func (p *page) link(shape *flow.Shape) string {
	if !slices.Contains(p.shared, shape) {
		p.shared = append(p.shared, shape)
	}
	return fmt.Sprintf("[%s](#%[1]s)", shape.Name)
}

func (p *page) table(fields []*flow.Field) {
	if len(fields) > 0 {
		p.WriteString("\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n")
		p.rows("", fields)
	}
}

func (p *page) rows(prefix string, fields []*flow.Field) {
	for _, field := range fields {
		if field.Ignored != "" {
			continue
		}
		kind, inner, value, text := Type(field.Shape), field.Shape.Fields, "", meaning(field)
		if base := basis(field.Shape); base != nil {
			kind, inner = p.link(base), additions(field.Shape, base)
		}
		if field.Default != "" {
			value = fallback(field)
		}
		if keys := field.Shape.Keys; len(keys) > 0 {
			text += " The usual names are " + codes(keys) + "."
		}
		fmt.Fprintf(p, "| %s | %s | %s | %s |\n", Code(prefix+field.Name), kind, value, text)
		p.rows(prefix+field.Name+".", inner)
	}
}
