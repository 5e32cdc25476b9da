package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/source"
)

// actionSources lists what offers code actions for a selection.
var actionSources = []struct {
	kind  protocol.CodeActionKind
	offer func(s *server, selection source.Span) []*protocol.CodeAction
}{
	{protocol.CodeActionKindQuickFix, (*server).quickFixes},
	{protocol.CodeActionKindRefactorExtract, (*server).extractions},
	{runActionKind, (*server).runActions},
}

func (s *server) codeActionProvider() protocol.CodeActionProvider {
	if !s.client.codeActions {
		return protocol.Boolean(true)
	}
	options := &protocol.CodeActionOptions{}
	for _, source := range actionSources {
		options.CodeActionKinds = append(options.CodeActionKinds, source.kind)
	}
	return options
}

func (s *server) codeAction(_ context.Context, params *protocol.CodeActionParams) (any, error) {
	actions := []*protocol.CodeAction{}
	file := s.file(params.TextDocument.URI)
	if file == nil {
		return actions, nil
	}
	for _, source := range actionSources {
		if wanted(source.kind, params.Context.Only) {
			for _, action := range source.offer(s, s.client.span(file, params.Range)) {
				action.Kind = &source.kind
				actions = append(actions, action)
			}
		}
	}
	if !s.client.codeActions {
		return s.asCommands(actions), nil
	}
	return actions, nil
}

const applyEditCommand = "maestro.applyEdit"

// asCommands is for a client that knows no code-action literals. An edit becomes a command that sends it back.
func (s *server) asCommands(actions []*protocol.CodeAction) []protocol.Command {
	commands := []protocol.Command{}
	for _, action := range actions {
		if action.Edit != nil && s.client.appliesEdits {
			commands = append(commands, command(action.Title, applyEditCommand, action.Edit))
		} else if action.Command.Command != "" {
			commands = append(commands, action.Command)
		}
	}
	return commands
}

func (s *server) applyEdit(ctx context.Context, edit *protocol.WorkspaceEdit) (any, error) {
	endTurn(ctx)
	_, err := s.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{Edit: *edit}, nil)
	return nil, err
}

func wanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(family protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(family)+".")
	})
}

// quickFixes fixes the findings on the selected lines, and then offers to silence them.
func (s *server) quickFixes(selection source.Span) []*protocol.CodeAction {
	file := selection.File
	lines := file.Line(file.LineAt(selection.Start)).To(file.Line(file.LineAt(selection.End)))
	var fixes, silences []*protocol.CodeAction
	silenced := map[source.Code]bool{}
	for _, d := range s.findings(file.Path) {
		if d.Span.Start > lines.End || d.Span.End < lines.Start {
			continue
		}
		own, quiet := s.actions(d.Fixes...), []*protocol.CodeAction(nil)
		if !silenced[d.Code] && isRule(d.Code) {
			silenced[d.Code], quiet = true, s.actions(s.linter.Silence(d)...)
		}
		for _, action := range slices.Concat(own, quiet) {
			action.Diagnostics = []protocol.Diagnostic{s.client.diagnostic(d)}
		}
		fixes, silences = append(fixes, own...), append(silences, quiet...)
	}
	return append(fixes, silences...)
}

// actions leaves out the fixes that the client cannot apply.
func (s *server) actions(fixes ...source.Fix) (actions []*protocol.CodeAction) {
	for _, fix := range fixes {
		if edit := s.workspaceEdit(fix.Edits, fix.Creates...); edit != nil {
			actions = append(actions, &protocol.CodeAction{Title: fix.Title, Edit: edit, IsPreferred: new(fix.Safe || fix.Preferred)})
		}
	}
	return actions
}
