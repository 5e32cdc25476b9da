package debugger

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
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
	path := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, "${"), "}"))
	if object, ok := objectAt(p.at.Variables().Output(), path); ok {
		const depth = 3
		return dap.EvaluateResponseBody{Result: p.preview(object, depth), Type: object.Type, VariablesReference: p.variable(object).VariablesReference}, nil
	}
	body.Result, err = p.read(text, typed)
	return body, err
}

// parse reads typed steps as if they stood beside the paused one, so that paths mean the same.
func (p *pause) parse(text string) *flow.Flow {
	return flow.ParseSteps(source.NewFile(filepath.Join(filepath.Dir(p.at.Steps[0].Span.File.Path), "console"), text))
}

// admit learns the secrets of steps from outside the run, and refuses those with an error.
func (p *pause) admit(f *flow.Flow) error {
	p.runner.Secrets.AddAuthored(f)
	if fault := f.Diagnostics.FirstError(); fault != nil {
		return errors.New(fault.Message)
	}
	return nil
}

// try runs some steps of f where the run is paused, as a small run of their own.
func (p *pause) try(ctx context.Context, f *flow.Flow, steps []*flow.Step, observe event.Observer) error {
	if err := p.admit(f); err != nil {
		return err
	}
	emitter := p.runner.Emitter(observe)
	defer p.publish()
	defer emitter.Close()
	emitter.Emit(event.Event{Kind: event.RunStart, Dir: p.server.Status().Dir})
	return p.at.Try(ctx, steps, emitter.Emit)
}

func (p *pause) command(text string) (string, error) {
	typed := p.parse(text)
	var lines []string
	var misses []event.NearMiss
	err := p.try(p.ctx, typed, typed.Steps, func(e event.Event) {
		switch {
		case e.Kind == event.Log:
			lines = append(lines, e.Message)
		case e.Kind == event.StepEnd && e.Status != event.Failed:
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s: %s (%.0f ms): %s", e.Status, e.Title, *e.DurationMs, e.Message), ": "))
		}
		misses = append(misses, e.NearMisses...)
	})
	if err != nil {
		return "", fmt.Errorf("%w%s", err, event.ListNearMisses(misses, strconv.Quote))
	}
	return strings.Join(lines, "\n"), nil
}

// read evaluates a name, or a text with `${...}`. Unless it was typed, it runs no expression.
func (p *pause) read(text string, typed bool) (string, error) {
	if !strings.Contains(text, "${") {
		text = "${" + text + "}"
	}
	parsed := p.parse(flow.InputText.Name + ": " + syntax.Quote(text))
	if err := p.admit(parsed); err != nil {
		return "", err
	}
	return flow.InputText.Args(parsed.Steps[0]).Text.Eval(func(placeholder *flow.Placeholder) (string, error) {
		if !typed && placeholder.Kind != flow.PathLookup {
			return "", errors.New("only a variable or a path can be watched")
		}
		return p.at.Variables().Evaluator(p.ctx)(placeholder)
	})
}
