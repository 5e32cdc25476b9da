package ide

import (
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// TakesSelector is true for the shape of a value that picks an element.
func TakesSelector(shape *flow.Shape) bool {
	return shape != nil && shape.Shorthand != nil && shape.Shorthand.Shape.Role == flow.TextPattern
}

func isSelector(slot *flow.Slot) bool {
	return TakesSelector(slot.Shape) && (slot.Node.IsScalar() || slot.Node.Kind == syntax.Map)
}

// SelectorAt returns the innermost selector that holds an offset, or nil.
func SelectorAt(f *flow.Flow, offset int) (found *syntax.Node) {
	for _, slot := range f.Slots {
		if isSelector(slot) && slot.Node.Span.Contains(offset) {
			found = slot.Node
		}
	}
	return found
}

// SelectorNear is SelectorAt, or else the first selector of the step on that line.
func SelectorNear(f *flow.Flow, offset int) *syntax.Node {
	if found := SelectorAt(f, offset); found != nil {
		return found
	}
	return MainSelector(f, f.StepOn(f.File.LineAt(offset)))
}

// MainSelector returns the first selector of a step, or nil.
func MainSelector(f *flow.Flow, step *flow.Step) *syntax.Node {
	for _, slot := range f.Slots {
		if slot.Step == step && isSelector(slot) {
			return slot.Node
		}
	}
	return nil
}

// Retarget sets a selector's text or id, in place of the other if that is its only name.
func Retarget(selector *syntax.Node, field, value string) source.Edit {
	if selector.IsScalar() && field == "text" {
		return selector.Span.Replace(value)
	}
	if selector.IsScalar() {
		return selector.Span.Replace("{ id: " + value + " }")
	}
	for _, key := range []string{field, "text", "id"} {
		if pair, ok := selector.Pair(key); ok {
			return pair.Span().Replace(field + ": " + value)
		}
	}
	return selector.Span.Replace("{ " + field + ": " + value + " }")
}
