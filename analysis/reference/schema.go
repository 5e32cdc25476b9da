package reference

import (
	"encoding/json"
	"strings"

	"maestro-tools/analysis/flow"
)

type schema = map[string]any

// Schema returns a JSON Schema that each of a flow's two documents satisfies.
// It checks keys and types; the rules about several keys are the parser's alone.
func Schema() []byte {
	definitions := definitions{}
	definitions["command"] = definitions.command()
	root := schema{
		"$schema":     "http://json-schema.org/draft-07/schema#",
		"title":       "Maestro flow",
		"anyOf":       []schema{definitions.of(flow.HeaderShape()), definitions.of(&flow.Shape{Kind: flow.Commands})},
		"definitions": definitions,
	}
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // it holds only maps, lists, strings, numbers and booleans
	}
	return append(text, '\n')
}

// definitions holds the shapes that are referred to by name.
type definitions map[string]schema

func reference(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func (d definitions) command() schema {
	var bare []string
	properties := schema{}
	for _, command := range flow.Catalogue() {
		if command.Bare {
			bare = append(bare, command.Name)
		}
		properties[command.Name] = schema{"description": command.Doc, "anyOf": []schema{d.of(command.Shape)}}
	}
	return schema{"anyOf": []schema{
		{"type": "string", "enum": bare},
		{"type": "object", "properties": properties, "additionalProperties": false, "minProperties": 1, "maxProperties": 1},
	}}
}

func (d definitions) of(shape *flow.Shape) schema {
	if shape.Name == "" {
		return d.inline(shape)
	}
	if _, started := d[shape.Name]; !started {
		d[shape.Name] = nil
		d[shape.Name] = d.inline(shape)
	}
	return reference(shape.Name)
}

func either(options ...schema) schema { return schema{"anyOf": options} }

func (d definitions) inline(shape *flow.Shape) schema {
	switch shape.Kind {
	case flow.Text:
		text := schema{"type": []string{"string", "number", "boolean"}}
		if len(shape.Values) > 0 {
			text["examples"] = shape.Values
		}
		return text
	case flow.Integer, flow.Number:
		pattern := `^[-+.\d_ ]+$`
		if shape.Evaluated {
			pattern += `|\$\{`
		}
		return schema{"type": []string{"number", "string"}, "pattern": pattern}
	case flow.Boolean:
		return schema{"type": []string{"boolean", "string"}, "pattern": anyCase([]string{"true", "false"})}
	case flow.Choice:
		return either(schema{"enum": shape.Values}, schema{"type": "string", "pattern": anyCase(shape.Values)})
	case flow.List:
		list := schema{"type": "array", "items": d.of(shape.Elem)}
		if shape.Single {
			return either(list, d.of(shape.Elem))
		}
		return list
	case flow.Map:
		return schema{"type": "object", "additionalProperties": d.of(shape.Elem)}
	case flow.Object:
		if shape.Shorthand != nil {
			return either(d.object(shape), d.of(shape.Shorthand.Shape))
		}
		return d.object(shape)
	case flow.Commands:
		return schema{"type": "array", "items": reference("command")}
	}
	return schema{}
}

func (d definitions) object(shape *flow.Shape) schema {
	properties := schema{}
	object := schema{"type": "object", "properties": properties, "additionalProperties": shape.Open}
	var required []string
	for _, field := range shape.Fields {
		options := []schema{d.of(field.Shape)}
		if field.Required {
			required = append(required, field.Name)
		} else {
			options = append(options, schema{"type": "null"})
		}
		properties[field.Name] = schema{"description": meaning(field), "anyOf": options}
		if field.Alias != "" {
			properties[field.Alias] = properties[field.Name]
		}
	}
	if required != nil {
		object["required"] = required
	}
	return object
}

// anyCase matches the words in any case, for which JSON Schema has no flag.
func anyCase(words []string) string {
	var pattern strings.Builder
	for _, r := range strings.Join(words, "|") {
		if lower, upper := strings.ToLower(string(r)), strings.ToUpper(string(r)); lower != upper {
			pattern.WriteString("[" + upper + lower + "]")
		} else {
			pattern.WriteRune(r)
		}
	}
	return "^(" + pattern.String() + ")$"
}
