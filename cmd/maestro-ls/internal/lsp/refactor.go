package lsp

import (
	"context"

	"go.lsp.dev/protocol"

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
	edits, err := s.ide.Rename(file, s.client.offset(file, params.Position), params.NewName)
	if err != nil {
		return nil, refusal(err)
	}
	return s.workspaceEdit(edits), nil
}

func (s *server) willRenameFiles(_ context.Context, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	return s.workspaceEdit(s.ide.Move(moves(params))), nil
}

func (s *server) extractions(selection source.Span) []*protocol.CodeAction {
	if fix := s.ide.Extract(selection); fix != nil {
		return s.actions(*fix)
	}
	return nil
}
