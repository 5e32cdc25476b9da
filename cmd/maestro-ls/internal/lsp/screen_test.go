//go:build unix

package lsp

import (
	"bytes"
	"image/png"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
)

// typing makes a step the last of a.yaml, and returns the position of the ‸ in it.
func (e *editor) typing(step string) object {
	text := webHeader + "- launchApp\n" + step
	e.edit("a.yaml", strings.Replace(text, "‸", "", 1))
	return e.at("a.yaml", strings.Index(text, "‸"), strings.Index(text, "‸"))
}

func (e *editor) accept(edit protocol.TextEdit) {
	file := e.file("a.yaml")
	e.edit("a.yaml", file.Apply([]source.Edit{e.span(file, edit.Range).Replace(edit.NewText)}))
}

func TestLiveScreen(t *testing.T) {
	t.Parallel()
	r := startRunner(t, map[string]string{}, object{})
	e := r.editor
	complete := func(step string) protocol.CompletionList {
		for {
			if list := ask[protocol.CompletionList](e, "textDocument/completion", e.typing(step)); !list.IsIncomplete {
				return list
			}
		}
	}

	hover := ask[*protocol.Hover](e, "textDocument/hover", e.typing("- tapOn: R‸ow"))
	if list, screen := complete("- tapOn: ‸"), ask[*screenResult](e, "maestro/screen", nil); len(list.Items) > 0 || hover != nil || screen != nil || len(r.family()) > 0 {
		t.Fatalf("with no device: completion %v, hover %v, processes %v", list, hover, r.family())
	}
	e.typing("‸")
	e.run(e.offer("a.yaml", 1, "Run flow"), event.Passed)

	items := complete("- assertVisible: Tot‸").Items
	total := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return item.Label == "Total: $5 (net)" })
	if total < 0 {
		t.Fatalf("completion offers %+v", items)
	}
	e.accept(*items[total].TextEdit.(*protocol.TextEdit))
	e.run(e.offer("a.yaml", 4, "Run this step"), event.Passed)

	for step, want := range map[string]string{
		"- tapOn: R‸ow":                          "2 elements on the screen match. A tap goes to `Row`",
		"- tapOn:\n    te‸xt: Row\n    index: 1": "1 element on the screen matches",
		"- tapOn: Mo‸er":                         "Nothing on the screen matches.\n- `More`",
	} {
		hover := ask[protocol.Hover](e, "textDocument/hover", e.typing(step))
		if got := hover.Contents.(*protocol.MarkupContent).Value; !strings.HasPrefix(got, want) {
			t.Errorf("hover on %q is %q, want %q", step, got, want)
		}
	}

	screen := ask[screenResult](e, "maestro/screen", nil)
	if _, err := png.DecodeConfig(bytes.NewReader(screen.PNG)); err != nil || screen.Viewport.Width == 0 {
		t.Errorf("the screen has the viewport %v, and its picture gives %v", screen.Viewport, err)
	}
	cursor := e.typing("- ‸assertVisible: More")
	button := ask[matchResult](e, "maestro/match", cursor).Matches[0]
	picked := ask[pickResult](e, "maestro/pick", object{"x": button.X + 2, "y": button.Y + 2, "at": cursor})
	if e.accept(*picked.Edit); !strings.HasSuffix(e.file("a.yaml").Text, "More\n- tapOn:\n    id: more") || picked.Bounds != button {
		t.Fatalf("picking %v gives %v and\n%s", button, picked.Bounds, e.file("a.yaml").Text)
	}
	e.run(e.offer("a.yaml", int(picked.End.Line)+1, "Run this step"), event.Passed)
	counted := func(item protocol.CompletionItem) bool { return item.Label == "Count 1" }
	if items := complete("- tapOn: ‸").Items; !slices.ContainsFunc(items, counted) {
		t.Errorf("after the tap, completion offers %+v", items)
	}

	// A runner that does not answer holds nobody up.
	frozen := r.family()[0]
	e.check(syscall.Kill(frozen, syscall.SIGSTOP))
	defer syscall.Kill(frozen, syscall.SIGCONT)
	for state := []byte{}; !bytes.Contains(state, []byte("T")); { // a signal takes a moment to stop it
		state, _ = exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(frozen)).Output()
	}
	list := ask[protocol.CompletionList](e, "textDocument/completion", e.typing("- tapOn: ‸"))
	if !list.IsIncomplete || !slices.ContainsFunc(list.Items, counted) {
		t.Errorf("with a frozen runner, completion gives %+v", list)
	}
}

func TestAnAppsTextIsNotMarkdown(t *testing.T) {
	for message, want := range map[string]string{
		"matches `[a](b)` at 1,2":   "matches `[a](b)` at 1,2",
		"matches `x`![a](b)`y` now": "matches `x`!\\[a\\](b)`y` now",
	} {
		if got := inert(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

// BenchmarkWarmRun times a run from the command to its first step, cold and then warm.
func BenchmarkWarmRun(b *testing.B) {
	r := startRunner(b, map[string]string{"a.yaml": webHeader + "- launchApp\n"}, object{})
	lens := r.offer("a.yaml", 1, "Run flow")
	firstStep := func() float64 {
		asked := time.Now()
		r.run(lens, event.Passed)
		var first eventParams
		r.check(protocol.Unmarshal([]byte(r.heardOf("maestro/event", `"stepStart"`)), &first))
		return first.Event.Time.Sub(asked).Seconds() * 1000
	}
	var cold, warm []float64
	for b.Loop() {
		cold, warm = append(cold, firstStep()), append(warm, firstStep())
		r.run(command("", releaseCommand, nil), "")
	}
	median := func(list []float64) float64 { return slices.Sorted(slices.Values(list))[len(list)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(cold), "cold-ms")
	b.ReportMetric(median(warm), "warm-ms")
	b.ReportMetric(median(warm)/median(cold), "warm/cold")
	if median(warm) >= median(cold)/5 {
		b.Errorf("a warm run takes %.0f ms to its first step, which is not under a fifth of %.0f ms", median(warm), median(cold))
	}
}
