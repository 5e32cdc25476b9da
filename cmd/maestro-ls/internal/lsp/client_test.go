package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/source"
)

// object is JSON as an editor writes it.
type object = map[string]any

// capable is a client that can do everything.
const capable = `{
	"textDocument": {
		"publishDiagnostics": {"relatedInformation": true},
		"completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}},
		"hover": {"contentFormat": ["markdown"]},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"codeAction": {"disabledSupport": true, "codeActionLiteralSupport": {"codeActionKind": {"valueSet": [""]}}},
		"rename": {"prepareSupport": true}
	},
	"workspace": {
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]},
		"didChangeWatchedFiles": {"dynamicRegistration": true}
	},
	"window": {"showDocument": {"support": true}}
}`

// editor is the tests' client. It names files from its root, with slashes.
type editor struct {
	t    testing.TB
	root string
	unit source.Unit
	conn jsonrpc2.Conn
	// hangUp closes the server's input, and exitCode then waits for the server.
	hangUp   func() error
	exitCode func() int
	buffers  map[string]string
	version  int

	mu          sync.Mutex
	changed     *sync.Cond
	diagnostics map[string]protocol.PublishDiagnosticsParams
	// heard holds the parameters of the server's other messages, by method.
	heard map[string][]string
	// answers holds the reply to each of the server's requests, by method.
	answers map[string]any
}

func editorIn(t testing.TB, root string) *editor {
	e := &editor{
		t: t, root: root, unit: source.UTF16, buffers: map[string]string{},
		diagnostics: map[string]protocol.PublishDiagnosticsParams{}, heard: map[string][]string{}, answers: map[string]any{},
	}
	e.changed = sync.NewCond(&e.mu)
	return e
}

// newEditor writes files to a new folder.
func newEditor(t testing.TB, files map[string]string) *editor {
	e := editorIn(t, filepath.Join(t.TempDir(), "my suite é#%"))
	e.check(os.Mkdir(e.root, 0o755))
	for name, text := range files {
		e.write(name, text)
	}
	return e
}

// start returns a capable editor that is talking to a server in this process.
func start(t testing.TB, files map[string]string) *editor {
	e := newEditor(t, files).serve(methods)
	e.initialize(capable)
	return e
}

// serve starts a server in this process.
func (e *editor) serve(methods map[string]handler) *editor {
	methods = maps.Clone(methods)
	methods["test/busy"] = afterScans(request(func(s *server, _ context.Context, _ *none) (bool, error) { return s.scheduled, nil }))
	methods["test/tracing"] = afterScans(request(func(s *server, _ context.Context, _ *none) (bool, error) {
		s.startPass()
		return s.passRunning, nil
	}))
	serverIn, out := io.Pipe()
	in, serverOut := io.Pipe()
	done := make(chan int)
	go func() {
		code := newServer("test").serve(context.Background(), serverIn, serverOut, methods)
		serverOut.Close()
		done <- code
	}()
	e.connect(in, out, func() int { return <-done })
	return e
}

func (e *editor) connect(in io.Reader, out io.WriteCloser, wait func() int) {
	e.hangUp, e.exitCode = out.Close, sync.OnceValue(wait)
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{in, out}), jsonrpc2.WithCodec(codec{}))
	e.conn.Go(context.Background(), e.hear)
	e.t.Cleanup(func() {
		e.hangUp()
		e.exitCode()
		<-e.conn.Done()
		for _, entry := range e.messages(protocol.MethodWindowLogMessage) {
			if strings.Contains(entry, "internal error") && !strings.Contains(entry, "on purpose") {
				e.t.Errorf("the server logged %s", strings.ReplaceAll(entry, `\n`, "\n"))
			}
		}
	})
}

func (e *editor) hear(_ context.Context, message *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.changed.Broadcast()
	method := strings.Clone(message.Method())
	if method != protocol.MethodTextDocumentPublishDiagnostics {
		e.heard[method] = append(e.heard[method], string(message.Params()))
		return e.answers[method], nil
	}
	var params protocol.PublishDiagnosticsParams
	err := protocol.Unmarshal(message.Clone().Params(), &params)
	e.diagnostics[e.name(params.URI)] = params
	return nil, err
}

func (e *editor) messages(method string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.heard[method])
}

func (e *editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) initialize(capabilities string, encodings ...string) (result protocol.InitializeResult) {
	var can object
	e.check(json.Unmarshal([]byte(capabilities), &can))
	can["general"] = object{"positionEncodings": encodings}
	e.check(e.call("initialize", object{"processId": nil, "rootUri": e.uri(""), "capabilities": can}, &result))
	e.unit = units[result.Capabilities.PositionEncoding]
	e.notify("initialized", object{})
	return result
}

func (e *editor) call(method string, params, result any) error {
	_, err := e.conn.Call(context.Background(), method, params, result)
	return err
}

// ask makes a request that must not fail.
func ask[T any](e *editor, method string, params any) (result T) {
	e.t.Helper()
	if err := e.call(method, params, &result); err != nil {
		e.t.Fatalf("%s %v: %v", method, params, err)
	}
	return result
}

func (e *editor) notify(method string, params any) {
	e.check(e.conn.Notify(context.Background(), method, params))
}

func (e *editor) path(name string) string { return filepath.Join(e.root, filepath.FromSlash(name)) }
func (e *editor) uri(name string) uri.URI { return uri.File(e.path(name)) }

func (e *editor) name(u uri.URI) string {
	name, _ := filepath.Rel(e.root, u.FsPath())
	return filepath.ToSlash(name)
}

func (e *editor) write(name, text string) {
	e.check(os.MkdirAll(filepath.Dir(e.path(name)), 0o755))
	e.check(os.WriteFile(e.path(name), []byte(text), 0o644))
}

// file is the buffer, or else what the disk holds.
func (e *editor) file(name string) *source.File {
	text, open := e.buffers[name]
	if !open {
		saved, _ := os.ReadFile(e.path(name))
		text = string(saved)
	}
	return source.NewFile(e.path(name), text)
}

// edit opens a file with some text, or changes it if it is open.
func (e *editor) edit(name, text string) {
	e.version++
	if _, open := e.buffers[name]; open {
		e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": e.version}, "contentChanges": []object{{"text": text}}})
	} else {
		e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "yaml", "version": e.version, "text": text}})
	}
	e.buffers[name] = text
}

func (e *editor) close(name string) {
	delete(e.buffers, name)
	e.notify("textDocument/didClose", e.document(name))
}

// changedOnDisk reports files as an editor's watcher does.
func (e *editor) changedOnDisk(names ...string) {
	changes := each(names, func(name string) object { return object{"uri": e.uri(name), "type": 2} })
	e.notify("workspace/didChangeWatchedFiles", object{"changes": changes})
}

func (e *editor) document(name string) object {
	return object{"textDocument": object{"uri": e.uri(name)}}
}

// at has the parameters of every request about a position or a selection.
func (e *editor) at(name string, start, end int) object {
	params, r := e.document(name), (&client{unit: e.unit}).rangeOf(e.file(name).Span(start, end))
	params["position"], params["range"] = r.End, r
	params["context"] = object{"includeDeclaration": true, "diagnostics": []object{}, "triggerKind": 1}
	return params
}

// span fails the test unless the range lies in the file, on whole characters.
func (e *editor) span(file *source.File, r protocol.Range) source.Span {
	e.t.Helper()
	c := client{unit: e.unit}
	span := c.span(file, r)
	if c.rangeOf(span) != r {
		e.t.Fatalf("the range %v is not in %s:\n%s", r, file.Path, file.Text)
	}
	return span
}

// codes lists the diagnostics that the editor shows, as "name:line code".
func (e *editor) codes() []string {
	var codes []string
	for _, name := range slices.Sorted(maps.Keys(e.diagnostics)) {
		for _, d := range e.diagnostics[name].Diagnostics {
			codes = append(codes, fmt.Sprintf("%s:%d %s", name, d.Range.Start.Line+1, d.Code))
		}
	}
	return codes
}

// settle returns once a server in this process has published all that it will.
func (e *editor) settle() {
	for ask[bool](e, "test/busy", nil) {
	}
}

// expect lets the server settle, and compares all diagnostics.
func (e *editor) expect(codes ...string) {
	e.t.Helper()
	e.settle()
	e.mu.Lock()
	defer e.mu.Unlock()
	if got := e.codes(); !slices.Equal(got, codes) {
		e.t.Fatalf("got diagnostics %q, want %q", got, codes)
	}
}

// await waits until the server's messages make done true.
func (e *editor) await(done func() bool) {
	e.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	defer context.AfterFunc(ctx, e.changed.Broadcast)()
	e.mu.Lock()
	defer e.mu.Unlock()
	for !done() {
		if ctx.Err() != nil {
			e.t.Fatalf("gave up waiting, with diagnostics %q", e.codes())
		}
		e.changed.Wait()
	}
}

// awaitEdit waits for the diagnostics of the latest edit.
func (e *editor) awaitEdit(name string) (found []protocol.Diagnostic) {
	e.t.Helper()
	e.await(func() bool {
		found = e.diagnostics[name].Diagnostics
		version, _ := e.diagnostics[name].Version.Get()
		return int(version) == e.version
	})
	return found
}

// apply returns the files as an edit would leave them.
func (e *editor) apply(edit *protocol.WorkspaceEdit) map[string]string {
	e.t.Helper()
	changes := maps.Clone(orZero(edit).Changes)
	if changes == nil {
		changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, change := range orZero(edit).DocumentChanges {
		if change, ok := change.(*protocol.TextDocumentEdit); ok {
			changes[change.TextDocument.URI] = each(change.Edits, func(e protocol.TextDocumentEditElement) protocol.TextEdit { return *e.(*protocol.TextEdit) })
		}
	}
	files := map[string]string{}
	for u, edits := range changes {
		file := e.file(e.name(u))
		files[e.name(u)] = file.Apply(each(edits, func(edit protocol.TextEdit) source.Edit { return e.span(file, edit.Range).Replace(edit.NewText) }))
	}
	return files
}
