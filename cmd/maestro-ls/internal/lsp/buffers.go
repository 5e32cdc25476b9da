package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	if path, ok := pathOf(params.TextDocument.URI); ok {
		s.change(path, func() {
			s.open[path] = params.TextDocument.Version
			s.ws.SetBuffer(path, params.TextDocument.Text)
		})
		s.recheckSet(s.searching)
	}
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	path, _ := pathOf(params.TextDocument.URI)
	if !s.isOpen(path) {
		return
	}
	file, _ := s.ws.File(path)
	text := file.Text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			file = source.NewFile(path, text)
			text = file.Apply([]source.Edit{s.client.span(file, change.Range).Replace(change.Text)})
		}
	}
	s.open[path] = params.TextDocument.Version
	s.change(path, func() { s.ws.SetBuffer(path, text) })
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	if path, _ := pathOf(params.TextDocument.URI); s.isOpen(path) {
		s.change(path, func() {
			delete(s.open, path)
			s.ws.CloseBuffer(path)
			s.track(path)
		})
		s.recheckSet(s.searching)
	}
}

func (s *server) isOpen(path string) bool {
	_, ok := s.open[path]
	return ok
}

// file returns the text of a document, and nil if it is not one of Maestro's.
func (s *server) file(u uri.URI) *source.File {
	path, ok := pathOf(u)
	if !ok || s.ws.Kind(path) == workspace.Foreign {
		return nil
	}
	file, _ := s.ws.File(path)
	return file
}

// draft is like file, but also takes any open YAML: it may be a flow just begun.
func (s *server) draft(u uri.URI) *source.File {
	if path, _ := pathOf(u); s.isOpen(path) && workspace.IsYAML(path) {
		file, _ := s.ws.File(path)
		return file
	}
	return s.file(u)
}
