package lsp

import (
	"context"
	"maps"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type phase int

const (
	starting phase = iota // before `initialize`
	serving
	stopping // after `shutdown`
)

// admit is nil if the method is allowed in this phase.
func (s *server) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
	case s.phase == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server has not been initialized")
	case s.phase == serving && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case s.phase == stopping:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
	}
	return nil
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase, s.client = serving, newClient(params.Capabilities)
	s.configureRuns(params.InitializationOptions)
	// An editor that cannot be seen from the start is in another container, or on another machine.
	if pid := int(orZero(params.ProcessID)); pid > 0 && isAlive(pid) {
		go s.endWith(pid)
	}
	folders, _ := params.WorkspaceFolders.Get()
	//lint:ignore SA1019 A client that knows no workspace folders sends only this.
	if root := params.RootURI; len(folders) == 0 && root != nil {
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	for _, folder := range folders {
		if path, ok := pathOf(folder.URI); ok {
			s.roots[path] = true
		}
	}
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "maestro-ls", Version: protocol.NewOptional(s.version)},
	}, nil
}

func (s *server) capabilities() protocol.ServerCapabilities {
	anyFile := protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{
		{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*"}},
	}}
	return protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		// Flows are small, and a whole text cannot drift from the editor's.
		TextDocumentSync:                 &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull)},
		CompletionProvider:               &protocol.CompletionOptions{TriggerCharacters: triggers},
		DocumentOnTypeFormattingProvider: indentTriggers,
		HoverProvider:                    protocol.Boolean(true),
		DefinitionProvider:               protocol.Boolean(true),
		ReferencesProvider:               protocol.Boolean(true),
		DocumentHighlightProvider:        protocol.Boolean(true),
		DocumentLinkProvider:             &protocol.DocumentLinkOptions{},
		DocumentSymbolProvider:           protocol.Boolean(true),
		WorkspaceSymbolProvider:          protocol.Boolean(true),
		FoldingRangeProvider:             protocol.Boolean(true),
		SemanticTokensProvider:           &protocol.SemanticTokensOptions{Legend: tokenLegend, Full: protocol.Boolean(true)},
		RenameProvider:                   s.renameProvider(),
		CodeActionProvider:               s.codeActionProvider(),
		CodeLensProvider:                 &protocol.CodeLensOptions{},
		ExecuteCommandProvider:           protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			FileOperations:   &protocol.FileOperationOptions{WillRename: anyFile, DidRename: anyFile},
		},
	}
}

func (s *server) initialized(*none) {
	s.startWatching()
	for root := range s.roots {
		s.scan(root)
	}
}

func (s *server) shutdown(context.Context, *none) (any, error) {
	// A script that sends all its messages at once still gets their diagnostics.
	s.checkSome()
	s.phase = stopping
	s.release()
	return nil, nil
}

// endWith stops the server when the editor's process has gone. Its input may stay open, held by a child of the editor.
func (s *server) endWith(pid int) {
	for isAlive(pid) {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	s.stop()
}

func (s *server) exit(*none) { s.stop() }
