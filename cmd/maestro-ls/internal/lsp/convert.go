package lsp

import (
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/source"
)

// pathOf is false for a document that is no file, such as an untitled one.
func pathOf(u uri.URI) (string, bool) {
	path := filepath.Clean(u.FsPath())
	return path, u.IsFile() && filepath.IsAbs(path)
}

func (c *client) position(file *source.File, offset int) protocol.Position {
	p := file.Position(offset, c.unit)
	return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Column)}
}

func (c *client) offset(file *source.File, p protocol.Position) int {
	return file.Offset(source.Position{Line: int(p.Line), Column: int(p.Character)}, c.unit)
}

func (c *client) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: c.position(span.File, span.Start), End: c.position(span.File, span.End)}
}

func (c *client) span(file *source.File, r protocol.Range) source.Span {
	start := c.offset(file, r.Start)
	return file.Span(start, max(start, c.offset(file, r.End)))
}

func (c *client) location(span source.Span) protocol.Location {
	return protocol.Location{URI: uri.File(span.File.Path), Range: c.rangeOf(span)}
}

func (c *client) textEdit(edit source.Edit) protocol.TextEdit {
	return protocol.TextEdit{Range: c.rangeOf(edit.Span), NewText: edit.Text}
}

// workspaceEdit is nil if there is nothing to do, or if the client cannot do it.
func (s *server) workspaceEdit(edits []source.Edit, creates ...*source.File) *protocol.WorkspaceEdit {
	if len(edits)+len(creates) == 0 || len(creates) > 0 && !s.client.createsFiles {
		return nil
	}
	result := &protocol.WorkspaceEdit{}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, file := range creates {
		u := uri.File(file.Path)
		result.DocumentChanges = append(result.DocumentChanges, &protocol.CreateFile{Kind: string(protocol.ResourceOperationKindCreate), URI: u})
		changes[u] = []protocol.TextEdit{{NewText: file.Text}}
	}
	for _, edit := range edits {
		u := uri.File(edit.Span.File.Path)
		changes[u] = append(changes[u], s.client.textEdit(edit))
	}
	if !s.client.versionedEdits && len(creates) == 0 {
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	for _, u := range slices.Sorted(maps.Keys(changes)) {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = u
		if version, ok := s.open[u.FsPath()]; ok {
			change.TextDocument.Version = &version
		}
		for _, edit := range changes[u] {
			change.Edits = append(change.Edits, &edit)
		}
		result.DocumentChanges = append(result.DocumentChanges, change)
	}
	return result
}

// raw encodes a value for a field of any type.
func raw(value any) protocol.LSPAny {
	text, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// each converts a list. The result is never nil, which would be sent as null.
func each[From, To any](list []From, convert func(From) To) []To {
	result := make([]To, len(list))
	for i, item := range list {
		result[i] = convert(item)
	}
	return result
}
