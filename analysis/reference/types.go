package reference

import (
	"slices"

	"maestro-tools/analysis/flow"
)

var kindNames = map[flow.Kind]string{
	flow.Text: "text", flow.Integer: "whole number", flow.Number: "number", flow.Boolean: "`true` or `false`",
	flow.Object: "map", flow.Commands: "commands", flow.Anything: "any value",
}

// roles names the kinds of text that tools care about, and gives a sample of each.
var roles = map[flow.Role]struct{ name, sample string }{
	flow.TextPattern: {"pattern", "Sign in"},
	flow.IDPattern:   {"pattern", "sign_in"},
	flow.Truth:       {"text", "${output.paid}"},
	flow.FlowFile:    {"path", "sign-in.yaml"},
	flow.ScriptFile:  {"path", "make-user.js"},
	flow.MediaFile:   {"path", "receipt.png"},
	flow.Variables:   {"variables", "{USER: ann}"},
	flow.Variable:    {"name", "orderNumber"},
	flow.Tag:         {"tag", "smoke"},
	flow.FlowGlob:    {"glob", `"checkout/*"`},
	flow.FlowName:    {"flow name", "sign-in"},
}

// Type says in a few words what a value may be.
func Type(shape *flow.Shape) string {
	name := kindNames[shape.Kind]
	switch role, base := roles[shape.Role], basis(shape); {
	case role.name != "":
		name = role.name
	case base != nil:
		name = base.Name
	case shape.Kind == flow.Choice:
		return "one of " + codes(shape.Values)
	case shape.Kind == flow.List && shape.Single:
		return Type(shape.Elem) + ", or a list"
	case shape.Kind == flow.List:
		return "list, each a " + Type(shape.Elem)
	case shape.Kind == flow.Map:
		return "map of names to " + Type(shape.Elem)
	}
	if len(shape.Values) > 0 {
		name += " (" + codes(shape.Values) + ")"
	}
	if shape.Evaluated {
		name += " or `${...}`"
	}
	return name
}

// basis is the named shape that shape is, or that it nests and has all the keys
// of, as a tap's selector does. It is nil if there is none.
func basis(shape *flow.Shape) *flow.Shape {
	if shape.Name != "" {
		return shape
	}
	for _, field := range shape.Fields {
		inner := field.Shape
		if inner.Name != "" && !slices.ContainsFunc(inner.Fields, func(f *flow.Field) bool { return shape.Field(f.Name) == nil }) {
			return inner
		}
	}
	return nil
}

// sample is a value on one line, or "" if the shape suggests none.
func sample(shape *flow.Shape) string {
	switch {
	case shape.Role != flow.NoRole:
		return roles[shape.Role].sample
	case len(shape.Values) > 0:
		return shape.Values[0]
	case shape.Kind == flow.Boolean:
		return "true"
	case shape.Kind == flow.Commands:
		return "[launchApp]"
	case shape.Shorthand != nil:
		return sample(shape.Shorthand.Shape)
	case shape.Kind == flow.List && sample(shape.Elem) != "":
		return "[" + sample(shape.Elem) + "]"
	case len(shape.Keys) > 0 && sample(shape.Elem) != "":
		return "{" + shape.Keys[0] + ": " + sample(shape.Elem) + "}"
	case len(shape.Fields) > 0 && sample(shape.Fields[0].Shape) != "":
		return "{" + shape.Fields[0].Name + ": " + sample(shape.Fields[0].Shape) + "}"
	}
	return ""
}
