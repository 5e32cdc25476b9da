package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
)

const showCallersCommand = "maestro.showCallers"

func (s *server) callersLens(f *flow.Flow) []protocol.CodeLens {
	title := s.ide.CallersTitle(f.File.Path)
	if title == "" {
		return nil
	}
	document := protocol.TextDocumentIdentifier{URI: uri.File(f.File.Path)}
	return []protocol.CodeLens{{Range: s.client.rangeOf(f.File.Line(0)), Command: command(title, showCallersCommand, document)}}
}

// showCallers returns the steps that run a flow.
func (s *server) showCallers(ctx context.Context, document *protocol.TextDocumentIdentifier) ([]protocol.Location, error) {
	path, _ := pathOf(document.URI)
	return s.leadTo(ctx, "Go to which caller?", s.ide.Callers(path))
}

// leadTo returns some places. If the editor can be led to one, it goes to the only one, or to the one that the user picks.
func (s *server) leadTo(ctx context.Context, prompt string, callers []ide.Caller) ([]protocol.Location, error) {
	locations := each(callers, func(c ide.Caller) protocol.Location { return s.client.location(c.Span) })
	if !s.client.showsDocuments || len(callers) == 0 {
		return locations, nil
	}
	endTurn(ctx)

	picked := 0
	if len(callers) > 1 {
		choices := each(callers, func(c ide.Caller) protocol.MessageActionItem { return protocol.MessageActionItem{Title: c.Place} })
		question := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: prompt, Actions: choices}
		var answer protocol.MessageActionItem
		if _, err := s.conn.Call(ctx, protocol.MethodWindowShowMessageRequest, question, &answer); err != nil {
			return nil, err
		}
		picked = slices.IndexFunc(callers, func(c ide.Caller) bool { return c.Place == answer.Title })
		if picked < 0 {
			return locations, nil
		}
	}
	s.ask(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: locations[picked].URI, Selection: &locations[picked].Range, TakeFocus: new(true)})
	return locations, nil
}
