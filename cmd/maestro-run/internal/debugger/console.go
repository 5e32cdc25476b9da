package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/engine/event"
)

// evaluate runs a command that was typed in the console, or else reads a value.
func (p *pause) evaluate(a dap.EvaluateArguments) (body dap.EvaluateResponseBody, err error) {
	text := strings.TrimSpace(a.Expression)
	name, _, hasValue := strings.Cut(strings.TrimPrefix(text, "- "), ":")
	typed := a.Context == "repl" || a.Context == ""
	if typed && (flow.Lookup(name) != nil || hasValue && !strings.ContainsAny(name, "${(?'\" ")) {
		body.Result, err = p.command(text)
		return body, err
	}
	value, err := p.read(text, typed)
	body.Result = p.at.Secrets().Mask(value)
	return body, err
}

// parse reads typed steps as if they stood beside the paused one, so that paths mean the same.
func (p *pause) parse(text string) ([]*flow.Step, error) {
	parsed := flow.ParseSteps(source.NewFile(filepath.Join(filepath.Dir(p.at.Steps[0].Span.File.Path), "console"), text))
	p.at.Secrets().AddAuthored(parsed)
	if fault := parsed.Diagnostics.FirstError(); fault != nil {
		return nil, errors.New(fault.Message)
	}
	return parsed.Steps, nil
}

func (p *pause) command(text string) (string, error) {
	steps, err := p.parse(text)
	if err != nil {
		return "", err
	}
	var lines []string
	var misses strings.Builder
	err = p.at.Try(p.ctx, steps, func(e event.Event) {
		switch {
		case e.Kind == event.Log:
			lines = append(lines, e.Message)
		case e.Kind == event.StepEnd && e.Status != event.Failed:
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s: %s (%.0f ms): %s", e.Status, e.Title, *e.DurationMs, e.Message), ": "))
		}
		for _, miss := range e.NearMisses {
			fmt.Fprintf(&misses, "\n  %q %s", cmp.Or(miss.Text, miss.ID), miss.Reason)
		}
	})
	if err != nil {
		return "", fmt.Errorf("%w%s", err, misses.String())
	}
	return strings.Join(lines, "\n"), nil
}

// read evaluates a name, or a text with `${...}`. Unless it was typed, it runs no expression.
func (p *pause) read(text string, typed bool) (string, error) {
	if !strings.Contains(text, "${") {
		text = "${" + text + "}"
	}
	steps, err := p.parse(flow.InputText.Name + ": " + syntax.Quote(text))
	if err != nil {
		return "", err
	}
	return flow.InputText.Args(steps[0]).Text.Eval(func(placeholder *flow.Placeholder) (string, error) {
		if !typed && placeholder.Kind != flow.PathLookup {
			return "", errors.New("only a variable or a path can be watched")
		}
		return p.at.Variables().Evaluator(p.ctx)(placeholder)
	})
}
