package lsp

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"
)

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	file := s.draft(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	offset := s.client.offset(file, params.Position)
	span, help := s.ide.Hover(file, offset)
	inApp := s.hoverInApp(ctx, file, offset)
	if selector, matches := s.hoverOnScreen(ctx, file, offset); matches != "" {
		span, help.Paragraphs = cmp.Or(span, selector), append([]string{matches}, help.Paragraphs...)
	}
	if selector, lines := inApp(); lines != nil {
		span, help.Paragraphs = cmp.Or(span, selector), append(help.Paragraphs, lines...)
	}
	if span.File == nil {
		return nil, nil
	}
	return &protocol.Hover{Contents: markup(help, s.client.markdownHover), Range: new(s.client.rangeOf(span))}, nil
}
