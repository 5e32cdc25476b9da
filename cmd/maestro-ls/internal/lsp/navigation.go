package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
)

// at puts a question about a position to the analysis, unless the document is not Maestro's.
func at[T any](s *server, params protocol.TextDocumentPositionParams, ask func(*source.File, int) T) (answer T) {
	if file := s.file(params.TextDocument.URI); file != nil {
		answer = ask(file, s.client.offset(file, params.Position))
	}
	return answer
}

// in is like at, for a question about a whole document.
func in[T any](s *server, document protocol.TextDocumentIdentifier, ask func(*source.File) T) (answer T) {
	if file := s.file(document.URI); file != nil {
		answer = ask(file)
	}
	return answer
}

func (s *server) definition(ctx context.Context, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	found := at(s, params.TextDocumentPositionParams, func(file *source.File, offset int) []source.Span {
		own := s.ide.Definitions(file, offset)
		return append(own, s.definitionsInApp(ctx, file, offset)...)
	})
	return each(found, s.client.location), nil
}

func (s *server) references(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	if uses := s.usesAt(params.TextDocumentPositionParams); uses != nil {
		return each(uses, func(c ide.Caller) protocol.Location { return s.client.location(c.Span) }), nil
	}
	found := slices.DeleteFunc(at(s, params.TextDocumentPositionParams, s.ide.References), func(r ide.Reference) bool {
		return r.Defines && !params.Context.IncludeDeclaration
	})
	return each(found, func(r ide.Reference) protocol.Location { return s.client.location(r.Span) }), nil
}

func (s *server) highlights(_ context.Context, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	return each(at(s, params.TextDocumentPositionParams, s.ide.Highlights), func(r ide.Reference) protocol.DocumentHighlight {
		kind := protocol.DocumentHighlightKindRead
		if r.Defines {
			kind = protocol.DocumentHighlightKindWrite
		}
		return protocol.DocumentHighlight{Range: s.client.rangeOf(r.Span), Kind: kind}
	}), nil
}

func (s *server) links(_ context.Context, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	return each(in(s, params.TextDocument, s.ide.Links), func(link flow.Ref) protocol.DocumentLink {
		return protocol.DocumentLink{Range: s.client.rangeOf(link.Span), Target: new(uri.File(link.Path))}
	}), nil
}
