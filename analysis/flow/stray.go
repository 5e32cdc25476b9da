package flow

import (
	"slices"

	"maestro-tools/analysis/syntax"
)

// maxOptions is more than any command has, and keeps the joining linear.
const maxOptions = 50

// withStrayOptions joins to each command the options that follow it level with
// its dash. That is no YAML, but read as keys beside the command, they get one
// error with a fix, in place of one for each line and one for the missing value.
func (d *decoder) withStrayOptions(items []*syntax.Node) []*syntax.Node {
	if !slices.ContainsFunc(items, func(item *syntax.Node) bool { return item.Stray != nil }) {
		return items
	}
	var joined []*syntax.Node
	for _, item := range items {
		last := len(joined) - 1
		if item.Stray == nil || last < 0 {
			joined = append(joined, item)
			continue
		}
		step := *joined[last]
		if step.Kind == syntax.String && step.Style == syntax.Plain {
			step = syntax.Node{Kind: syntax.Map, Span: step.Span, Pairs: []syntax.Pair{{Key: joined[last], Value: &syntax.Node{Span: step.Span.Tail()}}}}
		}
		if step.Style != syntax.Plain || len(step.Pairs) == 0 || len(step.Pairs) > maxOptions || !takesAll(Lookup(step.Pairs[0].Key.Value), item.Stray) {
			joined = append(joined, item)
			continue
		}
		step.Span, step.Pairs = step.Span.To(item.Stray.Span), append(slices.Clip(step.Pairs), item.Stray.Pairs...)
		joined[last] = &step
		d.explained[item.Span.Start] = true
	}
	return joined
}

func takesAll(command *Command, options *syntax.Node) bool {
	return command != nil && !slices.ContainsFunc(options.Pairs, func(p syntax.Pair) bool {
		// `repeat` is an option of `tapOn`, but with keys under it, it is the command.
		return command.Shape.Field(p.Key.Value) == nil || Lookup(p.Key.Value) != nil && !p.Value.IsScalar()
	})
}
