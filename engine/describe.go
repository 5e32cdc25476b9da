package engine

import (
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/syntax"
)

// stepText is a step as it was authored. Values are never filled in, since they may be secrets.
type stepText struct{ title, source string }

func describe(step *flow.Step) stepText {
	title := step.Label.Authored()
	if title == "" {
		title = oneLine(step.Node, step)
	}
	return stepText{strings.Join(strings.Fields(title), " "), ownLines(step)}
}

// oneLine writes a node in YAML's bracket style, without the steps nested in it.
func oneLine(n *syntax.Node, step *flow.Step) string {
	var parts []string
	switch n.Kind {
	case syntax.List:
		for _, item := range n.Items {
			parts = append(parts, oneLine(item, step))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case syntax.Map:
		for _, pair := range n.Pairs {
			if len(step.Children) == 0 || len(pair.Value.Items) == 0 || pair.Value.Items[0] != step.Children[0].Node {
				parts = append(parts, strings.TrimSuffix(pair.Key.Value+": "+oneLine(pair.Value, step), ": "))
			}
		}
		if text := strings.Join(parts, ", "); n == step.Node || text == "" {
			return text
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if n.Kind == syntax.String && strings.TrimSpace(n.Value) == "" {
		return `"` + n.Value + `"`
	}
	return n.Value
}

// ownLines returns a step's lines up to the first step nested in it.
func ownLines(step *flow.Step) string {
	file := step.Span.File
	first, last := file.LineAt(step.Span.Start), file.LineAt(step.Span.End)
	if len(step.Children) > 0 {
		last = max(first, file.LineAt(step.Children[0].Span.Start)-1)
	}
	text := file.Line(first).To(file.Line(last)).Text()
	// Many steps can share one long line of brackets.
	const slack = 500
	if len(text) > len(step.Span.Text())+slack {
		text = step.Span.Text()
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
