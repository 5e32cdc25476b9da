package lsp

import (
	"context"

	"go.lsp.dev/protocol"
)

var indentTriggers = protocol.DocumentOnTypeFormattingOptions{FirstTriggerCharacter: "\n", MoreTriggerCharacter: []string{"-", ":"}}

func (s *server) indent(_ context.Context, params *protocol.DocumentOnTypeFormattingParams) ([]protocol.TextEdit, error) {
	file := s.draft(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	return each(s.ide.Indent(file, s.client.offset(file, params.Position)), s.client.textEdit), nil
}
