package lsp

import (
	"context"

	"go.lsp.dev/protocol"
)

func (s *server) hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	file := s.draft(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	span, help := s.ide.Hover(file, s.client.offset(file, params.Position))
	if span.File == nil {
		return nil, nil
	}
	return &protocol.Hover{Contents: markup(help, s.client.markdownHover), Range: new(s.client.rangeOf(span))}, nil
}
