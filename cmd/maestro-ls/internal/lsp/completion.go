package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/reference"
	"maestro-tools/analysis/source"
)

// triggers are the characters after which an editor asks for completion unbidden.
var triggers = []string{" ", "{", ".", "/", `"`, "'", "["}

var completionKinds = map[ide.Kind]protocol.CompletionItemKind{
	ide.CommandKind:  protocol.CompletionItemKindFunction,
	ide.KeyKind:      protocol.CompletionItemKindProperty,
	ide.ValueKind:    protocol.CompletionItemKindValue,
	ide.FileKind:     protocol.CompletionItemKindFile,
	ide.FolderKind:   protocol.CompletionItemKindFolder,
	ide.VariableKind: protocol.CompletionItemKindVariable,
}

// completion answers null in a file that is not Maestro's, and an empty list where nothing fits.
func (s *server) completion(ctx context.Context, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	file := s.draft(params.TextDocument.URI)
	if file == nil || s.isIndenting(file, params) {
		return nil, nil
	}
	offset := s.client.offset(file, params.Position)
	fromGrammar, isOurs := s.ide.Complete(file, offset)
	if !isOurs {
		return nil, nil
	}
	addFromApp := s.completeFromApp(ctx, file, params)
	items, incomplete := addFromApp(s.completeFromScreen(ctx, file, offset))
	items = slices.DeleteFunc(append(items, fromGrammar...), func(item ide.Completion) bool { return item.NeedsSnippets && !s.client.snippets })
	list := &protocol.CompletionList{IsIncomplete: incomplete, Items: each(items, s.client.completionItem)}
	for i := range list.Items {
		list.Items[i].SortText.Set(fmt.Sprintf("%05d", i))
	}
	return list, nil
}

// isIndenting is true if a space at the start of a line asked for completion.
func (s *server) isIndenting(file *source.File, params *protocol.CompletionParams) bool {
	line := file.Line(file.LineAt(s.client.offset(file, params.Position)))
	before := file.Text[line.Start:max(line.Start, s.client.offset(file, params.Position))]
	return orZero(params.Context.TriggerCharacter) == " " && strings.TrimSpace(before) == ""
}

func (c *client) completionItem(item ide.Completion) protocol.CompletionItem {
	edit := c.textEdit(item.Edit)
	result := protocol.CompletionItem{Label: item.Label, Kind: completionKinds[item.Kind], TextEdit: &edit}
	result.FilterText.Set(cmp.Or(item.Filter, item.Label))
	if item.Move != nil {
		result.AdditionalTextEdits = []protocol.TextEdit{c.textEdit(*item.Move)}
	}
	if item.Detail != "" {
		result.Detail.Set(item.Detail)
	}
	if len(item.Help.Paragraphs) > 0 {
		result.Documentation = markup(item.Help, c.markdownItems)
	}
	if item.Snippet != "" && c.snippets {
		edit.NewText, result.InsertTextFormat = item.Snippet, protocol.InsertTextFormatSnippet
	}
	return result
}

func markup(help reference.Help, markdown bool) *protocol.MarkupContent {
	if markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: help.Markdown()}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: help.Plain()}
}
