package lsp

import (
	"os"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const expression = header + "- evalScript: ${1}\n"

func TestOnePromptAdoptsEverySuite(t *testing.T) {
	e := newEditor(t, map[string]string{
		"a/.maestro/x/1.yaml": calling("../y/2.yaml"), "a/.maestro/y/2.yaml": expression,
		"b/maestro-run.toml": "# Ours.\n", "b/3.yaml": expression + "- nope\n",
		"c/maestro-run.toml": "expressions = 'lookup'\n", "c/4.yaml": expression,
	})
	e.answers["window/showMessageRequest"] = object{"title": allowJavaScript}
	e.serve(methods).initialize(capable)
	const left = "b/3.yaml:4 unknown-command, c/4.yaml:3 expression-in-lookup-mode"
	e.await(func() bool { return strings.Join(e.codes(), ", ") == left })
	e.settle()
	for name, want := range map[string]string{
		"a/.maestro/maestro-run.toml": "expressions = \"javascript\"\n", "b/maestro-run.toml": "expressions = \"javascript\"\n# Ours.\n",
	} {
		if got, _ := os.ReadFile(e.path(name)); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	if asked := e.messages("window/showMessageRequest"); len(asked) != 1 || !strings.Contains(asked[0], "2 flows use") {
		t.Errorf("asked %q", asked)
	}
}

func TestADeclinedPromptLeavesTheQuickFix(t *testing.T) {
	e := start(t, map[string]string{"a.yaml": expression})
	e.await(func() bool { return e.heard["window/showMessageRequest"] != nil })
	e.edit("a.yaml", expression+"- back\n")
	e.expect("a.yaml:3 expression-in-lookup-mode")
	first := ask[[]protocol.CodeAction](e, "textDocument/codeAction", e.at("a.yaml", len(header), len(header)))[0]
	if e.apply(first.Edit)["maestro-run.toml"] == "" || !*first.IsPreferred {
		t.Errorf("the first fix is %q", first.Title)
	}
	if asked := e.messages("window/showMessageRequest"); len(asked) != 1 {
		t.Errorf("asked %q", asked)
	}
}

func TestHintsAreForOpenFiles(t *testing.T) {
	const text = header + "- inputText: ${APP}\n- inputText: ${APP}\n"
	e := start(t, map[string]string{"a.yaml": text, "b.yaml": text})
	e.expect()
	e.edit("a.yaml", text)
	e.expect("a.yaml:3 outside-variable")
	e.close("a.yaml")
	e.expect()
}
