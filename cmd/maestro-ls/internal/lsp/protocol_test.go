package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const header = "appId: shop\n---\n"

func expectError(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if !errors.Is(err, jsonrpc2.NewError(code, "")) {
		t.Fatalf("got %v, want error %d", err, code)
	}
}

func TestLifecycle(t *testing.T) {
	e := newEditor(t, nil).serve(methods)
	expectError(t, e.call("textDocument/hover", e.at("a.yaml", 0, 0), nil), jsonrpc2.ServerNotInitialized)
	e.edit("early.yaml", header+"- nope\n")
	e.initialize(capable)
	e.expect()

	expectError(t, e.call("initialize", object{"capabilities": object{}}, nil), jsonrpc2.InvalidRequest)
	expectError(t, e.call("textDocument/unknown", nil, nil), jsonrpc2.MethodNotFound)
	expectError(t, e.call("textDocument/hover", object{"position": "here"}, nil), jsonrpc2.InvalidParams)
	expectError(t, e.call("workspace/executeCommand", object{"command": "unknown"}, nil), jsonrpc2.InvalidParams)
	e.notify("$/unknown", nil)
	e.notify("textDocument/didOpen", object{"textDocument": 7})
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri("closed.yaml")}, "contentChanges": []object{{"text": header}}})
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:one", "text": header + "- nope\n"}})
	e.expect()

	ask[any](e, "shutdown", nil)
	expectError(t, e.call("textDocument/hover", e.at("a.yaml", 0, 0), nil), jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	if code := e.exitCode(); code != 0 {
		t.Errorf("exit code %d after shutdown", code)
	}
}

func TestEndWithoutShutdown(t *testing.T) {
	for name, end := range map[string]func(*editor){
		"exit":        func(e *editor) { e.notify("exit", nil) },
		"closed pipe": func(e *editor) { e.hangUp() },
	} {
		e := start(t, nil)
		if end(e); e.exitCode() != 1 {
			t.Errorf("%s: exit code %d", name, e.exitCode())
		}
	}
}

func TestAScriptOfMessagesGetsEveryAnswer(t *testing.T) {
	var in, out strings.Builder
	for _, body := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`,
		`{"jsonrpc":`,
		`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"` + newEditor(t, nil).uri("a.yaml").String() + `","text":"appId: a\n---\n- nope"}}}`,
		`{"jsonrpc":"2.0","id":"last","method":"shutdown"}`,
		`{"jsonrpc":"2.0","method":"exit"}`,
	} {
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	code := Serve(t.Context(), strings.NewReader(in.String()), &out, "test")
	for _, want := range []string{`"serverInfo"`, `-32700`, `"unknown-command"`, `"id":"last","result":null`} {
		if !strings.Contains(out.String(), want) || code != 0 {
			t.Errorf("want %s and exit code 0, got %d and %s", want, code, out.String())
		}
	}

	out.Reset()
	if code := Serve(t.Context(), strings.NewReader("hello\r\n\r\n"), &out, "test"); code != 1 || !strings.Contains(out.String(), "invalid message header") {
		t.Errorf("for a bad header, got exit code %d and %s", code, out.String())
	}
}

func TestPanicsDoNotEndTheServer(t *testing.T) {
	faulty := maps.Clone(methods)
	faulty["test/panic"] = func(*server, context.Context, []byte) (any, error) { panic("on purpose") }
	e := newEditor(t, nil).serve(faulty)
	e.initialize(capable)
	expectError(t, e.call("test/panic", nil, nil), jsonrpc2.InternalError)
	e.notify("test/panic", nil)
	e.edit("a.yaml", header+"- nope\n")
	e.expect("a.yaml:3 unknown-command")
	if logged := e.messages("window/logMessage"); len(logged) != 2 {
		t.Errorf("logged %q", logged)
	}
}

func TestCancellation(t *testing.T) {
	slow, started := maps.Clone(methods), make(chan struct{})
	slow["test/wait"] = func(_ *server, ctx context.Context, _ []byte) (any, error) {
		started <- struct{}{}
		<-ctx.Done()
		return nil, ctx.Err()
	}
	e := newEditor(t, nil).serve(slow)
	e.initialize(capable)
	last, _ := e.conn.Call(t.Context(), "test/busy", nil, nil)
	id, _ := last.Number()

	failed := make(chan error)
	go func() { failed <- e.call("test/wait", nil, nil) }()
	<-started
	e.notify("$/cancelRequest", object{"id": "never sent"})
	e.notify("$/cancelRequest", object{"id": id + 1})
	expectError(t, <-failed, protocol.CodeRequestCancelled)
	e.expect()
}

func TestRequestsSeeEveryEarlierEdit(t *testing.T) {
	e := start(t, nil)
	for i := range 300 {
		e.edit("a.yaml", fmt.Sprintf("%s- tapOn: stale %d\n", header, i))
		e.edit("a.yaml", fmt.Sprintf("%s- tapOn: edit %d\n", header, i))
		symbols := ask[[]protocol.DocumentSymbol](e, "textDocument/documentSymbol", e.document("a.yaml"))
		if got := *symbols[1].Detail; got != fmt.Sprint("edit ", i) {
			t.Fatalf("after edit %d the server sees %q", i, got)
		}
	}
}

func TestEncodingsAndRangedEdits(t *testing.T) {
	for encoding, column := range map[string]uint32{"utf-8": 24, "utf-16": 21, "utf-32": 20, "unknown": 21} {
		e := newEditor(t, nil).serve(methods)
		e.initialize(capable, encoding)
		e.edit("a.yaml", header+"- tapOn: {text: é😀, idd: b}\n")
		at := e.awaitEdit("a.yaml")[0].Range
		if at.Start.Character != column || at.End.Character != column+3 {
			t.Errorf("%s: got %v, want column %d", encoding, at, column)
		}
		second := protocol.Range{Start: at.Start, End: protocol.Position{Line: 2, Character: column + 1}}
		e.notify("textDocument/didChange", object{
			"textDocument":   object{"uri": e.uri("a.yaml"), "version": 2},
			"contentChanges": []object{{"range": at, "text": "x"}, {"range": second, "text": "id"}},
		})
		e.expect()
	}
}

func TestPlainClient(t *testing.T) {
	text := header + "- runFlow: b.yaml\n- tapon: A\n- tapOn: B\n"
	e := newEditor(t, map[string]string{"b.yaml": header + "- nope\n"}).serve(methods)
	if can := e.initialize(`{"workspace": {"applyEdit": true}}`).Capabilities; can.RenameProvider != protocol.Boolean(true) || can.CodeActionProvider != protocol.Boolean(true) {
		t.Errorf("options for a client that knows none: %+v", can)
	}
	e.edit("a.yaml", text)
	if d := e.awaitEdit("a.yaml")[0]; d.RelatedInformation != nil || d.CodeDescription.Href != "" {
		t.Errorf("more than a plain diagnostic: %+v", d)
	}
	typo := e.at("a.yaml", strings.Index(text, "tapon"), strings.Index(text, "tapon"))
	answers := string(ask[protocol.LSPAny](e, "textDocument/completion", e.at("a.yaml", len(text), len(text)))) +
		string(ask[protocol.LSPAny](e, "textDocument/hover", e.at("a.yaml", 0, len(text)-6))) +
		string(ask[protocol.LSPAny](e, "textDocument/documentSymbol", typo)) +
		string(ask[protocol.LSPAny](e, "textDocument/codeAction", typo)) +
		string(ask[protocol.LSPAny](e, "textDocument/codeAction", e.at("a.yaml", len(header), len(header)+10)))
	for word, want := range map[string]bool{
		`"newText":"- tapOn: "`: true, "plaintext": true, `"location"`: true, `"changes"`: true,
		"${1": false, "```": false, "selectionRange": false, "documentChanges": false, "Extract to": false,
	} {
		if strings.Contains(answers, word) != want {
			t.Errorf("want %s in the answers: %v", word, want)
		}
	}
	if asked := e.messages("client/registerCapability"); asked != nil {
		t.Errorf("registered %q", asked)
	}
}

func TestGoingToACaller(t *testing.T) {
	e := start(t, map[string]string{"a.yaml": header + "- runFlow: c.yaml\n", "b.yaml": header + "- back\n- runFlow: c.yaml\n", "c.yaml": header + "- back\n"})
	e.mu.Lock()
	e.answers["window/showMessageRequest"] = object{"title": "b.yaml:4"}
	e.mu.Unlock()
	ask[any](e, "workspace/executeCommand", command("", showCallersCommand, object{"uri": e.uri("c.yaml")}))
	var shown protocol.ShowDocumentParams
	e.await(func() bool { return e.heard["window/showDocument"] != nil })
	e.check(protocol.Unmarshal([]byte(e.messages("window/showDocument")[0]), &shown))
	if got := e.show(e.name(shown.URI), *shown.Selection); got != "b.yaml:4 ‹c.yaml›" {
		t.Errorf("went to %s", got)
	}
}

func TestSpellingsOfAURI(t *testing.T) {
	paths := map[string]string{
		"file:///my%20flows/a%2Bb%23.yaml": "/my flows/a+b#.yaml",
		"file:///my%20flows/a+b%23.yaml":   "/my flows/a+b#.yaml",
		"file:/flows/../%C3%A9.yaml":       "/é.yaml",
	}
	if runtime.GOOS == "windows" {
		paths = map[string]string{
			"file:///C:/my%20flows/a.yaml":   `c:\my flows\a.yaml`,
			"file:///c%3A/my%20flows/a.yaml": `c:\my flows\a.yaml`,
			"file://server/share/a.yaml":     `\\server\share\a.yaml`,
		}
	}
	for text, want := range paths {
		var document protocol.TextDocumentIdentifier
		if err := protocol.Unmarshal(raw(object{"uri": text}), &document); err != nil {
			t.Fatal(err)
		}
		path, ok := pathOf(document.URI)
		if back, _ := pathOf(uri.File(path)); !ok || path != want || back != want {
			t.Errorf("%s gives %q and then %q, want %q", text, path, back, want)
		}
	}
}
