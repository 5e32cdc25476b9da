package lsp

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.lsp.dev/protocol"
)

const (
	sound  = header + "- back\n"
	broken = header + "- nope\n"
)

func calling(path string) string { return header + "- runFlow: " + path + "\n" }

func TestOnlyMaestrosFilesAreJudged(t *testing.T) {
	e := start(t, map[string]string{
		".maestro/a.yml": broken, "node_modules/b.yaml": broken, "build/c.yaml": broken, ".gitignore": "build/\n",
		"compose.yaml": "services: [\n",
	})
	e.expect(".maestro/a.yml:3 unknown-command")

	e.edit("compose.yaml", "services: {\n")
	e.write("build/d.yaml", broken)
	e.changedOnDisk("build", "build/d.yaml")
	e.edit("build/c.yaml", broken)
	e.expect(".maestro/a.yml:3 unknown-command", "build/c.yaml:3 unknown-command")
	if _, spoken := e.diagnostics["compose.yaml"]; spoken {
		t.Error("the server spoke of a foreign file")
	}
	e.close("build/c.yaml")
	e.expect(".maestro/a.yml:3 unknown-command")

	e.write(".gitignore", ".maestro\nd.yaml\n")
	e.changedOnDisk(".gitignore")
	e.expect("build/c.yaml:3 unknown-command")
}

func TestCallersFollowTheirSubflows(t *testing.T) {
	e := start(t, map[string]string{"a.yaml": calling("b.yaml"), "b.yaml": calling("sub/c.yaml")})
	missing := []string{"a.yaml:3 broken-include", "b.yaml:3 missing-file"}
	e.expect(missing...)

	e.write("sub/c.yaml", sound)
	e.changedOnDisk("sub")
	e.expect()

	e.edit("sub/c.yaml", broken)
	e.changedOnDisk("sub/c.yaml")
	e.expect("a.yaml:3 broken-include", "b.yaml:3 broken-include", "sub/c.yaml:3 unknown-command")
	if cause := e.diagnostics["a.yaml"].Diagnostics[0].RelatedInformation[0].Location; e.showLocation(cause) != "sub/c.yaml:3 ‹nope›" {
		t.Errorf("the cause is at %s", e.showLocation(cause))
	}
	e.close("sub/c.yaml")
	e.expect()

	e.check(os.Rename(e.path("sub"), e.path("moved")))
	e.notify("workspace/didRenameFiles", object{"files": []object{{"oldUri": e.uri("sub"), "newUri": e.uri("moved")}}})
	e.expect(missing...)

	e.edit("sub/c.yaml", sound) // never saved
	e.expect()
}

func TestTheListOfFlowsFollowsEdits(t *testing.T) {
	e := start(t, nil)
	for _, text := range []string{sound, "name: Buy\n" + sound, "name: Buy\ntags: [smoke]\n" + sound} {
		ask[any](e, "maestro/flows", object{})
		told := len(e.messages("maestro/flowsChanged"))
		e.edit("a.yaml", text)
		e.await(func() bool { return len(e.heard["maestro/flowsChanged"]) > told })
	}
}

func TestSeveralRoots(t *testing.T) {
	e := newEditor(t, map[string]string{
		"one/a.yaml": calling("../shared/c.yaml"), "two/b.yaml": broken, "shared/c.yaml": broken, "three/d.yaml": broken,
	}).serve(methods)
	folders := func(names ...string) []object {
		return each(names, func(name string) object { return object{"uri": e.uri(name), "name": name} })
	}
	ask[any](e, "initialize", object{"workspaceFolders": folders("one", "two"), "capabilities": protocol.LSPAny(capable)})
	e.notify("initialized", object{})
	e.expect("one/a.yaml:3 broken-include", "shared/c.yaml:3 unknown-command", "two/b.yaml:3 unknown-command")

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folders("three"), "removed": folders("one")}})
	e.expect("three/d.yaml:3 unknown-command", "two/b.yaml:3 unknown-command")
}

func TestServerWatchesForAClientThatCannot(t *testing.T) {
	e := newEditor(t, map[string]string{"flows/a.yaml": calling("sub/b.yaml")}).serve(methods)
	e.initialize("{}")
	becomes := func(codes ...string) {
		t.Helper()
		e.await(func() bool { return slices.Equal(e.codes(), codes) })
	}
	becomes("flows/a.yaml:3 missing-file")
	e.write("flows/sub/b.yaml", sound)
	becomes()
	e.write("flows/sub/b.yaml", broken)
	becomes("flows/a.yaml:3 broken-include", "flows/sub/b.yaml:3 unknown-command")
	e.check(os.RemoveAll(e.path("flows/sub")))
	becomes("flows/a.yaml:3 missing-file")
}

// After any edits, the editor must show what a new server would.
func TestDiagnosticsDoNotDependOnHistory(t *testing.T) {
	flows := []string{"a.yaml", "b.yaml", "c.yaml", "sub/d.yaml"}
	texts := map[string][]string{
		"s.js":             {"output.name = USER", "output.nam = 1", "output.name = (", "var unused = 1"},
		"config.yaml":      {"flows: sub/*\n", "executionOrder:\n  flowsOrder: [a, named]\n", "includeTags: [smoke]\n"},
		"maestro-run.toml": {"variables = ['USER']\n", "expressions = 'javascript'\n", "[rules]\nmissing-file = 'off'\n"},
	}
	headers := []string{"", "", "name: named\n", "tags: [smoke]\n", "env: {USER: ann}\n", "env: {USERS: ann}\n"}
	steps := []string{
		"- back\n", "- nope\n", "- inputText: ${USER}\n", "- inputText: ${output.name}\n", "- runScript: s.js\n", "- evalScript: ${output.name = 1}\n",
		"- runFlow: b.yaml\n", "- runFlow: c.yaml\n", "- runFlow: sub/d.yaml\n", "- runFlow: ../c.yaml\n",
		"# a comment\n", "- inputText: ${USER || 1}\n", "- inputText: ${unused}\n", "- extractTextWithAI: {query: a, outputVariable: USER}\n",
		"- runFlow: {file: c.yaml, env: {USRE: bob}}\n", "- runFlow: {env: {USER: bob}, commands: [runFlow: b.yaml]}\n",
		"- runFlow: {file: c.yaml, env: {USER: bob}}\n", "- runFlow: {file: sub/d.yaml, env: {USER: bob}}\n",
	}
	names := slices.Concat(flows, flows, []string{"s.js", "config.yaml", "maestro-run.toml"})

	for seed := range uint64(*rounds) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(list []string) string { return list[random.IntN(len(list))] }
		e := start(t, nil)
		if seed%2 == 1 {
			e = startFrugal(t, nil)
		}
		var history []string
		for range 40 {
			name := pick(names)
			text := "appId: shop\n" + pick(headers) + "---\n" + pick(steps) + pick(steps)
			if texts[name] != nil {
				text = pick(texts[name])
			}
			action := pick([]string{"write", "write", "edit", "edit", "close", "delete"})
			switch history = append(history, fmt.Sprintf("%s %s %q\n", action, name, text)); action {
			case "edit":
				e.edit(name, text)
			case "close":
				e.close(name)
			case "write":
				e.write(name, text)
				e.changedOnDisk(name)
			case "delete":
				// A new server cannot know that an unchanged tab once had a file.
				if saved, _ := os.ReadFile(e.path(name)); string(saved) == e.buffers[name] {
					e.close(name)
				}
				os.Remove(e.path(name))
				e.changedOnDisk(name)
			}
			e.settle()
			if diff := cmp.Diff(e.afresh(), e.shown(), cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("seed %d, after\n%s(-new server +this one):\n%s", seed, history, diff)
			}
		}
	}
}

func (e *editor) shown() map[string]string {
	shown := map[string]string{}
	for name, published := range e.diagnostics {
		if len(published.Diagnostics) > 0 {
			shown[name] = string(raw(published.Diagnostics))
		}
	}
	return shown
}

// afresh returns what a new server shows for the same disk and buffers.
func (e *editor) afresh() map[string]string {
	other := editorIn(e.t, e.root).serve(methods)
	defer other.hangUp()
	other.initialize(capable)
	for name, text := range e.buffers {
		other.edit(name, text)
	}
	// Checking all again leaves this server's own history out of it.
	other.changedOnDisk("maestro-run.toml")
	other.settle()
	return other.shown()
}

func TestSecretsOfOtherFilesAreMasked(t *testing.T) {
	const text = header + "- runFlow: sub.yaml\n- inputText: ${DB_PASSWORD} ${CARD} ${LINK}\n"
	e := start(t, map[string]string{
		"maestro-run.toml": "secrets = ['CARD']\nenv = { DB_PASSWORD = 'canary', CARD = '12', LINK = 'to/canary' }\n",
		"sub.yaml":         "env: {TOKEN: canary-2}\n" + sound,
	})
	e.edit("a.yaml", text)
	for _, word := range []string{"DB_PASSWORD", "CARD", "LINK", "sub.yaml"} {
		at := strings.Index(text, word) + 1
		hover := string(ask[protocol.LSPAny](e, "textDocument/hover", e.at("a.yaml", at, at)))
		shown := hover + string(ask[protocol.LSPAny](e, "textDocument/completion", e.at("a.yaml", at, at)))
		if !strings.Contains(hover, "***") || strings.Contains(shown, "canary") || strings.Contains(shown, "= 12") {
			t.Errorf("at %s: %s", word, shown)
		}
	}
}

// startFrugal starts a server that keeps only the digest of each flow on disk.
func startFrugal(t testing.TB, files map[string]string) *editor {
	frugal := maps.Clone(methods)
	frugal[protocol.MethodInitialized] = notification(func(s *server, params *none) {
		s.ws.SetBudget(0)
		s.initialized(params)
	})
	e := newEditor(t, files).serve(frugal)
	e.initialize(capable)
	return e
}

func TestDigestsAnswerAsWholeFlowsDo(t *testing.T) {
	const text = header + "- inputText: ${NAME} ${output.id}\n"
	files := map[string]string{
		"z.yaml":    header + "- tapOn: ${NAME}\n- evalScript: ${output.id = 1}\n- runFlow: {env: {NAME: ann}, commands: [tapOn: '${NAME}', runFlow: sub.yaml]}\n",
		"name.yaml": "env: {NAME: bob}\n" + header + "- tapOn: ${NAME}\n- runFlow: sub.yaml\n",
		"sub.yaml":  text,
	}
	answers := func(e *editor) (all []string) {
		e.edit("sub.yaml", text)
		for _, method := range []string{"hover", "definition", "references", "completion", "rename"} {
			for _, word := range []string{"NAME", "id"} {
				e.settle()
				params := e.at("sub.yaml", 0, strings.LastIndex(text, word)+1)
				params["newName"] = "other"
				all = append(all, strings.ReplaceAll(string(ask[protocol.LSPAny](e, "textDocument/"+method, params)), string(e.uri("")), ""))
			}
		}
		return all
	}
	if diff := cmp.Diff(answers(start(t, files)), answers(startFrugal(t, files))); diff != "" {
		t.Errorf("(-whole +digests):\n%s", diff)
	}
}

func TestARulesLinkLeadsToItsEntryAlone(t *testing.T) {
	t.Setenv("MAESTRO_RUN_CACHE", t.TempDir())
	e := newEditor(t, map[string]string{"a.yaml": header + "- inputText: ${1 + 1}\n"}).serve(methods)
	e.initialize(`{"textDocument": {"publishDiagnostics": {"codeDescriptionSupport": true}}}`)
	e.expect("a.yaml:3 expression-in-lookup-mode")
	page, err := os.ReadFile(e.diagnostics["a.yaml"].Diagnostics[0].CodeDescription.Href.FsPath())
	e.check(err)
	if text := string(page); !strings.HasPrefix(text, "## expression-in-lookup-mode\n") || strings.Count(text, "## ") != 1 || strings.Contains(text, ".md") {
		t.Errorf("the page is:\n%s", text)
	}
}
