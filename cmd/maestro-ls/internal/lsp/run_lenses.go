package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

// runActionKind is outside `source`, whose actions some editors keep out of the usual menu.
const runActionKind protocol.CodeActionKind = "maestro.run"

func (s *server) runLenses(f *flow.Flow) (lenses []protocol.CodeLens) {
	if !s.trusted {
		return nil
	}
	add := func(span source.Span, c protocol.Command) {
		lenses = append(lenses, protocol.CodeLens{Range: s.client.rangeOf(span), Command: c})
	}
	whole := runArguments{URIs: []uri.URI{uri.File(f.File.Path)}}
	add(f.File.Line(0), command("Run flow", runCommand, whole))
	if s.debugCommand != "" {
		add(f.File.Line(0), command("Debug flow", s.debugCommand, whole))
	}
	var shown []source.Span
	for _, failure := range slices.Backward(s.failures.In(f.File.Path)) {
		span := failure.Span()
		if paused := s.debugged[s.held.PID]; s.held.Failed && paused != nil && failure.Of(paused.record) {
			add(span, command("Skip and continue", skipCommand, none{}))
		} else if failed := s.digest(failure.Flow); failed != nil && failure.Flow != f.File.Path {
			add(span, command("Rerun "+source.Short(failed.Name()), runCommand, runArguments{URIs: []uri.URI{uri.File(failure.Flow)}}))
		}
		if slices.Contains(shown, span) {
			continue
		}
		shown = append(shown, span)
		if failure.Trace != "" {
			add(span, command("Open trace", openCommand, openArguments{uri.File(failure.Trace)}))
		}
		if failure.Screenshot != "" {
			add(span, command("Open screenshot", openCommand, openArguments{uri.File(failure.Screenshot)}))
		}
		if failure.Report() != "" {
			add(span, command("Open report", openCommand, openArguments{uri.File(failure.Report())}))
		}
	}
	return lenses
}

func (s *server) runActions(selection source.Span) (actions []*protocol.CodeAction) {
	f := s.flow(selection.File.Path)
	if f == nil || !s.trusted {
		return nil
	}
	add := func(c protocol.Command) { actions = append(actions, &protocol.CodeAction{Title: c.Title, Command: c}) }
	u, line := uri.File(f.File.Path), f.File.LineAt(selection.Start)
	step := f.StepOn(line)
	if slices.Contains(f.Steps, step) {
		add(command("Run from here", runCommand, runArguments{URIs: []uri.URI{u}, Line: &line}))
	}
	if step != nil && step.Command != nil {
		add(command("Run this step", runStepCommand, stepArguments{URI: u, Line: line}))
	}
	return actions
}
