package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/source"
)

// client is what the editor has said it can do. It never changes after `initialize`.
type client struct {
	encoding protocol.PositionEncodingKind
	unit     source.Unit

	relatedInformation, ruleLinks bool
	snippets, markdownItems       bool
	markdownHover, nestedSymbols  bool
	codeActions, prepareRename    bool
	versionedEdits, createsFiles  bool
	appliesEdits                  bool
	watchesFiles, refreshesLenses bool
	showsDocuments, progress      bool
	disabledActions               bool
	watchesAnywhere               bool
	sendsAnyDocument              bool
}

var units = map[protocol.PositionEncodingKind]source.Unit{
	protocol.PositionEncodingKindUTF8:  source.Bytes,
	protocol.PositionEncodingKindUTF16: source.UTF16,
	protocol.PositionEncodingKindUTF32: source.Characters,
}

func newClient(can protocol.ClientCapabilities) client {
	text, workspace, window := orZero(can.TextDocument), orZero(can.Workspace), orZero(can.Window)
	diagnostics, item, edit := orZero(text.PublishDiagnostics), orZero(orZero(text.Completion).CompletionItem), orZero(workspace.WorkspaceEdit)
	c := client{
		encoding:           protocol.PositionEncodingKindUTF16,
		relatedInformation: orZero(diagnostics.RelatedInformation),
		ruleLinks:          orZero(diagnostics.CodeDescriptionSupport),
		snippets:           orZero(item.SnippetSupport),
		markdownItems:      slices.Contains(item.DocumentationFormat, protocol.MarkupKindMarkdown),
		markdownHover:      slices.Contains(orZero(text.Hover).ContentFormat, protocol.MarkupKindMarkdown),
		nestedSymbols:      orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		codeActions:        orZero(text.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		disabledActions:    orZero(orZero(text.CodeAction).DisabledSupport),
		prepareRename:      orZero(orZero(text.Rename).PrepareSupport),
		versionedEdits:     orZero(edit.DocumentChanges),
		appliesEdits:       orZero(workspace.ApplyEdit),
		createsFiles:       slices.Contains(edit.ResourceOperations, protocol.ResourceOperationKindCreate),
		watchesFiles:       orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		watchesAnywhere:    orZero(orZero(workspace.DidChangeWatchedFiles).RelativePatternSupport) && orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		sendsAnyDocument:   orZero(orZero(text.Synchronization).DynamicRegistration) && orZero(orZero(text.CodeLens).DynamicRegistration),
		refreshesLenses:    orZero(orZero(workspace.CodeLens).RefreshSupport),
		showsDocuments:     orZero(window.ShowDocument).Support,
		progress:           orZero(window.WorkDoneProgress),
	}
	for _, encoding := range orZero(can.General).PositionEncodings {
		if _, known := units[encoding]; known {
			c.encoding = encoding
			break
		}
	}
	c.unit = units[c.encoding]
	return c
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
