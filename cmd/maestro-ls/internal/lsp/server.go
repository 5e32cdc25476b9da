// Package lsp is the language server. It turns the protocol's messages into
// questions for the analysis packages, and their answers into the protocol's.
//
// Messages take turns, in the order in which they came: see turns.go. The
// server's state belongs to whoever has the turn, so it needs no lock.
package lsp

import (
	"context"
	"io"
	"maps"
	"runtime"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/workspace"
)

type server struct {
	version string
	conn    jsonrpc2.Conn
	// ctx lasts as long as the server. Work that outlives a message uses it.
	ctx  context.Context
	stop context.CancelFunc

	turns turns
	// cancels holds a context.CancelFunc for each unanswered request.
	cancels sync.Map

	phase  phase
	client client

	ws        *workspace.Workspace
	ide       *ide.IDE
	documents map[string]*document
	// open holds the version of each document that counts.
	open map[string]int32
	folders
	diagnostics
	lensesStale bool
	running
	tracing
}

// methods lists all that the server handles.
var methods = map[string]handler{
	protocol.MethodInitialize:  request((*server).initialize),
	protocol.MethodInitialized: notification((*server).initialized),
	protocol.MethodShutdown:    request((*server).shutdown),
	protocol.MethodExit:        notification((*server).exit),

	protocol.MethodTextDocumentDidOpen:   notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange: notification((*server).didChange),
	protocol.MethodTextDocumentDidClose:  notification((*server).didClose),

	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     notification((*server).didChangeWatchedFiles),
	protocol.MethodWorkspaceDidRenameFiles:            notification((*server).didRenameFiles),

	protocol.MethodTextDocumentCompletion:         request((*server).completion),
	protocol.MethodTextDocumentOnTypeFormatting:   request((*server).indent),
	protocol.MethodTextDocumentHover:              request((*server).hover),
	protocol.MethodTextDocumentDefinition:         afterScans(request((*server).definition)),
	protocol.MethodTextDocumentReferences:         afterScans(request((*server).references)),
	protocol.MethodTextDocumentDocumentHighlight:  request((*server).highlights),
	protocol.MethodTextDocumentDocumentLink:       request((*server).links),
	protocol.MethodTextDocumentDocumentSymbol:     request((*server).documentSymbols),
	protocol.MethodWorkspaceSymbol:                afterScans(request((*server).workspaceSymbols)),
	protocol.MethodTextDocumentFoldingRange:       request((*server).folds),
	protocol.MethodTextDocumentSemanticTokensFull: request((*server).tokens),

	protocol.MethodTextDocumentPrepareRename: request((*server).prepareRename),
	protocol.MethodTextDocumentRename:        afterScans(request((*server).rename)),
	protocol.MethodWorkspaceWillRenameFiles:  afterScans(request((*server).willRenameFiles)),

	protocol.MethodTextDocumentCodeAction:  request((*server).codeAction),
	protocol.MethodTextDocumentCodeLens:    request((*server).codeLens),
	protocol.MethodWorkspaceExecuteCommand: request((*server).executeCommand),

	protocol.MethodWorkspaceDidChangeConfiguration: notification((*server).didChangeConfiguration),
	protocol.MethodWindowWorkDoneProgressCancel:    notification((*server).cancelProgress),

	"maestro/flows":    request((*server).listFlows),
	"maestro/devices":  request((*server).listDevices),
	"maestro/profiles": request((*server).listProfiles),
	"maestro/screen":   request((*server).screenshot),
	"maestro/match":    request((*server).match),
	"maestro/input":    request((*server).input),
	"maestro/pick":     request((*server).pick),
}

// Serve speaks the protocol until the client says `exit` or goes away, or ctx
// ends. The exit code is 0 only if the client asked for `shutdown` first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) (exitCode int) {
	// The collector would run every few edits of a small heap. It counts this
	// memory as in use, though the system never has to provide it.
	defer runtime.KeepAlive(make([]byte, 6<<20))
	// The heap would grow to twice what is in use. Near this size the collector works harder instead.
	debug.SetMemoryLimit(210 << 20)
	return newServer(version).serve(ctx, in, out, methods)
}

func newServer(version string) *server {
	s := &server{version: version, ws: workspace.New(""), documents: map[string]*document{}, open: map[string]int32{}}
	s.folders, s.diagnostics = newFolders(), newDiagnostics(s.ws)
	s.ide = ide.New(s.ws, s.linter.Variables(), maps.Keys(s.tracked))
	s.tracing = newTracing(s.ws)
	s.prepareRuns()
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer, methods map[string]handler) (exitCode int) {
	s.ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	wire := newTransport(in, out, func(err error) {
		if err != io.EOF {
			s.log("the server cannot read its input, and stops: %v", err)
		}
		s.later(s.stop)
	})
	s.conn = jsonrpc2.NewConn(wire, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(answering, func(ctx context.Context, message *jsonrpc2.Request) (any, error) {
		return s.receive(ctx, message, methods[message.Method()])
	})
	<-s.ctx.Done()

	s.inTurn(func() {
		s.release()
		if s.phase != stopping {
			exitCode = 1
		}
	})
	wire.drain()
	return exitCode
}

// release lets go of all that the server holds outside its own memory.
func (s *server) release() {
	s.stopWatching()
	s.runner.Close()
}
