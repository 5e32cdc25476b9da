package lsp

import (
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// document is a file that the editor has open. It counts as closed while it is gone:
// an editor keeps the tab of a deleted file, and the text of one that it has moved.
type document struct {
	version int32
	text    string
	// saved is the file as it last was on disk, or nil.
	saved *source.File
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	if path, ok := pathOf(params.TextDocument.URI); ok {
		saved, _ := workspace.Read(path)
		s.documents[path] = &document{params.TextDocument.Version, params.TextDocument.Text, saved}
		s.change(path, func() { s.useBuffer(path) })
		s.recheckSet(s.searching)
	}
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	path, _ := pathOf(params.TextDocument.URI)
	d := s.documents[path]
	if d == nil {
		return
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			file := source.NewFile(path, d.text)
			d.text = file.Apply([]source.Edit{s.client.span(file, change.Range).Replace(change.Text)})
		}
	}
	d.version = params.TextDocument.Version
	s.change(path, func() { s.useBuffer(path) })
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	path, _ := pathOf(params.TextDocument.URI)
	delete(s.documents, path)
	if s.isOpen(path) {
		s.change(path, func() {
			s.dropBuffer(path)
			s.track(path)
		})
		s.recheckSet(s.searching)
	}
}

func (s *server) useBuffer(path string) {
	s.open[path] = s.documents[path].version
	s.ws.SetBuffer(path, s.documents[path].text)
}

func (s *server) dropBuffer(path string) {
	delete(s.open, path)
	s.ws.CloseBuffer(path)
}

// followDisk makes a document count, or not, after its file has changed. One that
// was deleted still counts if it has unsaved changes, since saving brings it back.
func (s *server) followDisk(path string, moved bool) {
	d := s.documents[path]
	if d == nil {
		return
	}
	if now, err := workspace.Read(path); err == nil {
		d.saved = now
		s.useBuffer(path)
	} else if moved || d.saved != nil && plain(d.saved.Text) == plain(d.text) {
		s.dropBuffer(path)
	}
}

// plain leaves out what an editor changes as it opens a file.
var plain = strings.NewReplacer("\uFEFF", "", "\r", "").Replace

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
