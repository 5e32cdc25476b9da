package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
)

func (s *server) renameProvider() protocol.RenameProvider {
	if s.client.prepareRename {
		return &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return protocol.Boolean(true)
}

func (s *server) prepareRename(_ context.Context, params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	file := s.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	span, err := s.ide.Renamable(file, s.client.offset(file, params.Position))
	if err != nil {
		return nil, refusal(err)
	}
	return new(s.client.rangeOf(span)), nil
}

func (s *server) rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	file := s.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	change, err := s.ide.Rename(file, s.client.offset(file, params.Position), params.NewName)
	if err != nil {
		return nil, refusal(err)
	}
	return s.propose(change), nil
}

func (s *server) willRenameFiles(_ context.Context, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	return s.propose(s.ide.Move(moves(params))), nil
}

// propose tells the user what a change leaves to do, and returns its edits.
func (s *server) propose(change ide.Change) *protocol.WorkspaceEdit {
	for _, note := range change.Notes {
		s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: note})
	}
	return s.workspaceEdit(change.Edits)
}

func (s *server) extractions(selection source.Span) []*protocol.CodeAction {
	switch fix, err := s.ide.Extract(selection); {
	case fix != nil:
		return s.actions(*fix)
	case err != nil && s.client.disabledActions:
		return []*protocol.CodeAction{{Title: "Extract to a subflow", Disabled: protocol.CodeActionDisabled{Reason: err.Error()}}}
	}
	return nil
}
