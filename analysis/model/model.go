// Package model writes a flow in the shape of Maestro's command model, for
// commands.json and for the comparison with Maestro's parser.
package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

type object = map[string]any

// File gives a flow or a config whole, with the files that it includes. Each map
// of the author's is a list of pairs, which keeps its order. It also gives the
// warning of each scalar that Maestro reads in another way.
func File(ws *workspace.Workspace, path string, isConfig bool) (any, map[string]source.Code) {
	l := &lowering{ws: ws, warnings: map[string]source.Code{}}
	return l.file(path, isConfig), l.warnings
}

// Step gives the name and the fields of one step of f, without the steps inside it.
func Step(f *flow.Flow, step *flow.Step) (name string, fields map[string]any) {
	l := &lowering{flow: f}
	name, fields = l.step(step)
	fields["label"], fields["optional"] = value(l, step.Label), step.Optional
	return name, fields
}

type lowering struct {
	ws *workspace.Workspace // nil to leave out nested steps
	// warnings maps a scalar, as written, to the warning that it got.
	warnings map[string]source.Code
	// flow is the file being written, and expressions those of the command being written.
	flow        *flow.Flow
	expressions []string
}

func (l *lowering) file(path string, isConfig bool) any {
	if !isConfig {
		f, _ := l.ws.Flow(path)
		program, _ := l.program(f)
		return program
	}
	c, _ := l.ws.Config(path)
	order := object{"flowsOrder": words(c.Order.Flows), "continueOnFailure": c.Order.ContinueOnFailure.Or(true)}
	return object{
		"flows": words(c.Flows), "includeTags": words(c.IncludeTags), "excludeTags": words(c.ExcludeTags), "executionOrder": order,
		"testOutputDir": literal(c.TestOutputDir), "platform": object{"ios": object{"snapshotKeyHonorModalViews": literal(c.HonorModalViews)}},
	}
}

// program returns a file's commands and, apart, its header.
func (l *lowering) program(f *flow.Flow) (commands []any, header object) {
	defer func(outer *flow.Flow) { l.flow = outer }(l.flow)
	l.flow = f
	for _, d := range f.Diagnostics {
		if d.Code == flow.MisreadScalar {
			l.warnings[d.Span.Text()] = d.Code
		}
	}
	h := f.Header
	configuration := l.command(func() (string, object) {
		header = object{
			"appId": value(l, h.App()), "name": value(l, h.Name), "tags": words(h.Tags), "properties": l.entries(h.Properties),
			"onFlowStart": object{"commands": l.steps(h.OnFlowStart, nil)}, "onFlowComplete": object{"commands": l.steps(h.OnFlowComplete, nil)},
		}
		if h.WebViewHierarchy != nil {
			header["ext"] = [][]string{{"androidWebViewHierarchy", h.WebViewHierarchy.Value}}
		}
		return "ApplyConfiguration", object{"config": header}
	})
	return slices.Concat([]any{configuration}, l.define(h.Env), l.steps(f.Steps, nil)), header
}

// steps repeats env before every step, as Maestro does in an inline block.
func (l *lowering) steps(steps []*flow.Step, env flow.Env) (commands []any) {
	if l.ws == nil {
		return nil
	}
	for _, step := range steps {
		commands = append(append(commands, l.define(env)...), l.command(func() (string, object) {
			name, fields := l.step(step)
			fields["label"], fields["optional"] = value(l, step.Label), step.Optional
			return name, fields
		}))
	}
	return commands
}

func (l *lowering) define(env flow.Env) []any {
	if len(env) == 0 {
		return nil
	}
	return []any{l.command(func() (string, object) { return "DefineVariables", object{"env": l.entries(env)} })}
}

// command adds to a command the expressions that were met while it was written.
func (l *lowering) command(write func() (name string, fields object)) object {
	defer func(outer []string) { l.expressions = outer }(l.expressions)
	l.expressions = nil
	name, fields := write()
	slices.Sort(l.expressions)
	fields["evaluates"] = slices.Compact(l.expressions)
	return object{name: fields}
}

// value is the converted value of a constant, and else the text as written.
func value[T any](l *lowering, v flow.Value[T]) any {
	if !v.IsSet() {
		return nil
	}
	for _, placeholder := range v.Template().Placeholders {
		if strings.TrimSpace(placeholder.Code) != "" {
			l.expressions = append(l.expressions, placeholder.Code)
		}
	}
	constant, isConstant := v.Constant()
	switch constant := any(constant).(type) {
	case time.Duration:
		if isConstant {
			return constant.Milliseconds()
		}
	case flow.Point:
		if isConstant {
			return pointText(constant)
		}
	default:
		if isConstant && !strings.Contains(v.Authored(), "${") {
			return constant
		}
	}
	return v.Authored()
}

func pointText(p flow.Point) string {
	if p.Percent {
		return fmt.Sprintf("%d%%,%d%%", p.X, p.Y)
	}
	return fmt.Sprintf("%d,%d", p.X, p.Y)
}

func literal[T any](v flow.Literal[T]) any {
	if !v.IsSet() {
		return nil
	}
	return v.Value
}

// or gives a field that is left out the default that the catalogue documents.
func or(written any, step *flow.Step, field string) any {
	if written != nil {
		return written
	}
	text := step.Command.Shape.Field(field).Default
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	return text
}

func words(list []flow.Literal[string]) (texts []any) {
	for _, word := range list {
		texts = append(texts, literal(word))
	}
	return texts
}

func (l *lowering) entries(list []flow.Entry[flow.Value[string]]) (pairs []any) {
	if list != nil {
		pairs = []any{}
	}
	for _, entry := range list {
		pairs = append(pairs, []any{entry.Name.Value, value(l, entry.Value)})
	}
	return pairs
}

func (l *lowering) selector(s *flow.Selector) object {
	if s == nil {
		return nil
	}
	fields := object{
		"textRegex": value(l, s.Text), "idRegex": value(l, s.ID), "css": value(l, s.CSS), "index": value(l, s.Index),
		"enabled": literal(s.Enabled), "selected": literal(s.Selected), "checked": literal(s.Checked), "focused": literal(s.Focused),
		"below": l.selector(s.Below), "above": l.selector(s.Above), "leftOf": l.selector(s.LeftOf), "rightOf": l.selector(s.RightOf),
		"containsChild": l.selector(s.ContainsChild), "childOf": l.selector(s.ChildOf), "optional": s.Optional.Value,
	}
	if s.Width.IsSet() || s.Height.IsSet() {
		fields["size"] = object{"width": literal(s.Width), "height": literal(s.Height), "tolerance": literal(s.Tolerance)}
	}
	var traits, descendants []any
	for _, trait := range s.Traits {
		traits = append(traits, constantName(trait))
	}
	if s.ContainsDescendants != nil {
		descendants = []any{}
	}
	for _, other := range s.ContainsDescendants {
		descendants = append(descendants, l.selector(other))
	}
	fields["traits"], fields["containsDescendants"] = traits, descendants
	return fields
}

func (l *lowering) condition(c *flow.Condition) object {
	if c == nil {
		return nil
	}
	fields := object{"visible": l.selector(c.Visible), "notVisible": l.selector(c.NotVisible), "label": literal(c.Label)}
	if c.Platform.IsSet() {
		fields["platform"] = constantName(c.Platform.Value)
	}
	if text, isSet := value(l, c.True).(string); isSet {
		fields["scriptCondition"] = strings.TrimSpace(text)
	}
	return fields
}

// constantName spells a word as a Kotlin enum does.
func constantName(word string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToUpper(word))
}
