//go:build unix

package lsp

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"maestro-tools/engine/event"
)

func TestWithNoDeviceTheLastRunsScreensAnswer(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{}, object{})
	const last = "- extendedWaitUntil: {visible: Nothing, timeout: 1}\n"
	r.typing("- tapOn: More\n" + last + "‸")
	r.run(r.offer("a.yaml", 1, "Run flow"), event.Failed)

	r.run(r.offer("a.yaml", 5, "Open trace"), "")
	var shown protocol.ShowDocumentParams
	r.check(protocol.Unmarshal([]byte(r.heardOf("window/showDocument", "")), &shown))
	if page, _ := os.ReadFile(shown.URI.FsPath()); !strings.Contains(string(page), `id="trace"`) {
		t.Errorf("the lens shows %s", shown.URI)
	}

	r.run(command("", releaseCommand, nil), "")
	const from = "In the last run, as no device is ready: "
	for steps, want := range map[string]string{
		"- tapOn: Cou‸nt 0\n" + last:                                      from + "1 element on the screen matches",
		"- tapOn: More\n- extendedWaitUntil: {visible: Cou‸nt 0}\n":       from + "Nothing on the screen matches.\n- `Count 1`",
		"- tapOn: More\n" + last + "- assertVisible: Cou‸nt 1\n":          from + "1 element on the screen matches",
		"- tapOn: More\n- extendedWaitUntil: {visible: {css: bu‸tton}}\n": from + "Not matched on the screen: `css` takes a live page",
	} {
		hover := ask[protocol.Hover](r.editor, "textDocument/hover", r.typing(steps))
		if got := hover.Contents.(*protocol.MarkupContent).Value; !strings.HasPrefix(got, want) {
			t.Errorf("hover on %q is %q, want %q", steps, got, want)
		}
	}
	var list protocol.CompletionList
	for list.IsIncomplete = true; list.IsIncomplete; {
		list = ask[protocol.CompletionList](r.editor, "textDocument/completion", r.typing("- tapOn: More\n- assertVisible: ‸\n"+last))
	}
	at := slices.IndexFunc(list.Items, func(item protocol.CompletionItem) bool { return item.Label == "Count 1" })
	if at < 0 {
		t.Fatalf("completion offers %+v", list.Items)
	}
	if detail, _ := list.Items[at].Detail.Get(); detail != "text on the screen in the last run" {
		t.Errorf("its detail is %q", detail)
	}
}
