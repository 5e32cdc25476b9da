package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/git/gittest"
)

const (
	payScreen = "const Pay = () => <View>\n  <Button testID=\"pay\">Pay now</Button>\n  <Row testID={`row-${id}`} />\n</View>\n"
	payFlow   = "appId: a\n---\n- tapOn: {id: pay}\n- tapOn: Pay now\n- tapOn: {id: row-7}\n"
)

// shop is an editor on a repository that has an app, a flow that includes a subflow, and no server yet.
func shop(t *testing.T) (*editor, *gittest.Repository) {
	t.Setenv("MAESTRO_RUN_CACHE", t.TempDir())
	e := newEditor(t, map[string]string{"src/Pay.tsx": payScreen, "flows/pay.yaml": payFlow, "flows/all.yaml": "appId: a\n---\n- runFlow: pay.yaml\n"})
	r := gittest.New(t, e.root)
	r.Commit("Add the screen", "")
	return e.serve(methods), r
}

// trace returns once the server has done the pass that is due, without its pause.
func (e *editor) trace() *editor {
	for ask[bool](e, "test/tracing", nil) {
	}
	return e
}

func (e *editor) after(name, text string) object {
	end := strings.Index(e.file(name).Text, text) + len(text)
	return e.at(name, end, end)
}

func (e *editor) places(locations []protocol.Location) string {
	return strings.Join(each(locations, func(l protocol.Location) string {
		return e.name(l.URI) + " " + e.span(e.file(e.name(l.URI)), l.Range).Text()
	}), "; ")
}

func (e *editor) lensTitles(name string) []string {
	e.trace()
	return each(ask[[]protocol.CodeLens](e, "textDocument/codeLens", e.document(name)), func(l protocol.CodeLens) string { return l.Command.Title })
}

func TestFromASelectorToTheApp(t *testing.T) {
	e, _ := shop(t)
	e.initialize(capable)
	e.edit("flows/pay.yaml", payFlow)
	for at, want := range map[string]string{"id: pa": "src/Pay.tsx pay", "Pay n": "src/Pay.tsx Pay now", "row-": "src/Pay.tsx row-${id}", "- tap": ""} {
		if got := e.places(ask[[]protocol.Location](e, "textDocument/definition", e.after("flows/pay.yaml", at))); got != want {
			t.Errorf("the definition at %q is %q", at, got)
		}
	}
	hover := string(raw(ask[object](e, "textDocument/hover", e.after("flows/pay.yaml", "id: pa"))))
	if !strings.Contains(hover, "src/Pay.tsx:2") || !strings.Contains(hover, `Button testID=\"pay\"`) {
		t.Errorf("the hover is %s", hover)
	}

	e.edit("src/Pay.tsx", payScreen+"const b = <Text>Unsaved: yet</Text>")
	for typed, want := range map[string][]string{
		"- tapOn:\n    id: ":               {"pay in Pay.tsx: pay", "row-… in Pay.tsx: row-.*"},
		"- tapOn:\n    id: 'com.shop:id/p": {"pay in Pay.tsx: 'com.shop:id/pay'"},
		"- assertVisible: now":             {"Pay now in Pay.tsx: Pay now"},
		"- tapOn: uns":                     {`Unsaved: yet in Pay.tsx: "Unsaved: yet"`},
		"- inputText: Pay":                 nil,
	} {
		e.edit("flows/pay.yaml", payFlow+typed)
		var got []string
		for _, item := range ask[protocol.CompletionList](e, "textDocument/completion", e.after("flows/pay.yaml", payFlow+typed)).Items {
			if detail, _ := item.Detail.Get(); strings.HasSuffix(detail, ".tsx") {
				got = append(got, fmt.Sprintf("%s in %s: %s", item.Label, detail, item.TextEdit.(*protocol.TextEdit).NewText))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("after %q: got %q", typed, got)
		}
	}
}

func TestTheAppsLinesShowNoSecret(t *testing.T) {
	const flow = "appId: a\nenv: {PASSWORD: Open sesame}\n---\n- tapOn: {id: pay}\n- tapOn: Open"
	e := start(t, map[string]string{"A.tsx": `<A testID="pay" title="Open sesame" label="Open now"/>`})
	e.edit("a.yaml", flow)
	ask[any](e, "textDocument/definition", e.after("a.yaml", "id: pa"))
	for method, at := range map[string]string{"textDocument/hover": "id: pa", "textDocument/completion": flow} {
		if answer := string(raw(ask[object](e, method, e.after("a.yaml", at)))); strings.Contains(answer, "sesame") || !strings.Contains(answer, "Open now") {
			t.Errorf("%s gives %s", method, answer)
		}
	}
}

func TestRenamingAnIDShowsTheFlowsThatBreak(t *testing.T) {
	e, r := shop(t)
	e.initialize(capable)
	e.edit("src/Pay.tsx", payScreen)
	if got, want := e.lensTitles("src/Pay.tsx"), []string{"1 flow uses “pay”", "Run 1 flow", "1 flow uses “row-…”", "Run 1 flow"}; !slices.Equal(got, want) {
		t.Fatalf("got the lenses %q", got)
	}
	lenses := ask[[]protocol.CodeLens](e, "textDocument/codeLens", e.document("src/Pay.tsx"))
	if run := string(lenses[1].Command.Arguments[0]); !strings.Contains(run, "all.yaml") || strings.Contains(run, "pay.yaml") {
		t.Errorf("it runs %s", run)
	}
	show := object{"command": lenses[0].Command.Command, "arguments": lenses[0].Command.Arguments}
	if got := e.places(ask[[]protocol.Location](e, "workspace/executeCommand", show)); got != "flows/pay.yaml pay" {
		t.Errorf("it shows %q", got)
	}

	says := func(want string) {
		t.Helper()
		e.trace().expect("flows/pay.yaml:3 stale-selector")
		if got := fmt.Sprint(e.diagnostics["flows/pay.yaml"].Diagnostics[0].Message); !strings.Contains(got, want) {
			t.Errorf("it says %q", got)
		}
	}
	renamed := strings.Replace(payScreen, `"pay"`, `"buy"`, 1)
	e.edit("src/Pay.tsx", renamed)
	says("an uncommitted edit changed it to `buy`")
	if got := e.lensTitles("src/Pay.tsx"); got[0] != "1 flow still uses “pay”" {
		t.Errorf("got the lenses %q", got)
	}
	e.close("src/Pay.tsx")
	e.trace().expect()

	e.write("src/Pay.tsx", renamed)
	e.changedOnDisk("src/Pay.tsx")
	says("an uncommitted edit")
	commit := r.Commit("Rename", "")
	e.changedOnDisk(".git/logs/HEAD")
	says("commit " + commit)

	fixed := e.apply(ask[[]protocol.CodeAction](e, "textDocument/codeAction", e.after("flows/pay.yaml", "id: pa"))[0].Edit)["flows/pay.yaml"]
	if fixed != strings.Replace(payFlow, "id: pay", "id: buy", 1) {
		t.Errorf("the fix gives %q", fixed)
	}
	e.edit("flows/pay.yaml", fixed)
	e.trace().expect()
}

func TestTheServerWatchesTheAppItself(t *testing.T) {
	e, _ := shop(t)
	e.initialize(`{}`)
	e.trace().expect()
	e.write("src/Pay.tsx", "<Text>Pay now</Text>")
	e.await(func() bool { return len(e.codes()) == 2 })
}

func TestTheEditorIsAskedForTheAppsFiles(t *testing.T) {
	e, _ := shop(t)
	e.root = e.path("flows")
	e.initialize(`{
		"textDocument": {"synchronization": {"dynamicRegistration": true}, "codeLens": {"dynamicRegistration": true}},
		"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true, "relativePatternSupport": true}}
	}`)
	e.await(func() bool {
		asked := strings.Join(e.heard[protocol.MethodClientRegisterCapability], "")
		return strings.Contains(asked, "baseUri") && strings.Contains(asked, "textDocument/didChange") && strings.Contains(asked, ".swift")
	})
}

func TestAnUntrustedWorkspaceStartsNoGit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	e, _ := shop(t)
	programs := t.TempDir()
	e.check(os.WriteFile(filepath.Join(programs, "git"), []byte("#!/bin/sh\n: > \"$0.started\"\n"), 0o755))
	t.Setenv("PATH", programs)
	ask[any](e, "initialize", object{"rootUri": e.uri(""), "capabilities": object{}, "initializationOptions": object{"trusted": false}})
	e.notify("initialized", object{})
	e.edit("src/Pay.tsx", payScreen)
	if got := e.lensTitles("src/Pay.tsx"); !slices.Equal(got, []string{"1 flow uses “pay”", "1 flow uses “row-…”"}) {
		t.Errorf("got the lenses %q", got)
	}
	// What it has seen for itself, it still knows.
	e.edit("src/Pay.tsx", strings.Replace(payScreen, `"pay"`, `"buy"`, 1))
	e.trace().expect("flows/pay.yaml:3 stale-selector")
	if _, err := os.Stat(filepath.Join(programs, "git.started")); err == nil {
		t.Error("git was started")
	}
}
