package flow

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"maestro-tools/analysis/source"
)

const header = "appId: com.example.shop\n---\n"

func parse(text string) *Flow { return Parse(source.NewFile("/suite/flow.yaml", text)) }

func TestWhatMaestroRejectsSince211(t *testing.T) {
	for _, step := range []string{"setAirplaneMode: not enabled", "tapOn: {text: a, start: '1,1'}", "swipe: {direction: UP, from: {id: a, end: '1,1'}}"} {
		if found := parse(header + "- " + step).Diagnostics; len(found) != 1 || found[0].Severity != source.Error {
			t.Errorf("%s: %v", step, found)
		}
	}
}

func TestEveryExampleIsClean(t *testing.T) {
	if n := len(Catalogue()); n != 57 {
		t.Errorf("got %d commands, and Maestro 2.12.1 has 57", n)
	}
	for _, command := range Catalogue() {
		f := parse(header + command.Example)
		if len(f.Diagnostics) > 0 || !command.ParseOnly && f.Steps[0].Command != command {
			t.Errorf("%s: %v", command.Name, f.Diagnostics)
		}
		if command.Since == "" {
			t.Errorf("%s does not say since when Maestro has it", command.Name)
		}
		if bare := parse(header+"- "+command.Name).Diagnostics == nil; bare != command.Bare {
			t.Errorf("%s alone: accepted is %t", command.Name, bare)
		}
	}
}

// These are the corners of Maestro's parser, on each side of the line.
func TestAcceptsWhatMaestroAccepts(t *testing.T) {
	for accepted, steps := range map[bool][]string{
		true: {
			"hide keyboard", "action: back", "tapOn: {}", "eraseText: '3'", "inputText: 007", "inputText: {text: a, id: b}",
			"launchApp: {clearState: 1, stopApp: 'True', url: a}", "launchApp: {clearState: ''}", "tapOn: {width: 3.9}",
			"swipe: {direction: left, speed: 1}", "swipe: {start: '0%,0%', end: '100%, 100%, 5'}", "scrollUntilVisible: {element: a, direction: Up}",
			"runFlow: {commands: [], when: {platform: 1}}", "runFlow: {commands: [], when: {}}",
			"setOrientation: landscapeLeft", "pressKey: volume up", "extendedWaitUntil: {visible: a, timeout: 10_000}",
			"tapOn: {traits: LONG_TEXT square}", "addMedia: [a.png]", "repeat: {commands: [], times: 2.5}",
		},
		false: {
			"back:", "back: x", "1", "{}", "openBrowser: a", "action: tapOn", "tapOn: [a]", "takeScreenshot: 1", "setClipboard: 123",
			"inputText: {text: 12}", "assertTrue: {condition: true}", "assertTrue: {condition: a, optional: 'true'}", "eraseText: 1.5",
			"launchApp: {clearState: 'yes'}", "tapOn: {width: '3.9'}", "tapOn: {width: 3000000000}", "tapOn: {traits: text  square}", "tapOn: .inf",
			"swipe: UP", "swipe: {direction: Up}", "swipe: {from: a, direction: UP, speed: 1}", "swipe: {start: '1,1', end: '1%,1%'}",
			"swipe: {direction: UP, duration: 1.5}", "runFlow: {file: a, commands: []}", "runFlow: {commands: [], env: {A: }}",
			"retry: {commands: [], when: {}}", "setAirplaneMode: {value: Enabled}", "travel: {points: ['1,2,3']}", "addMedia: a.png",
			"scrollUntilVisible: {element: a, direction: }", "waitForAnimationToEnd: {timeout: 10_000}", "repeat: {commands: [], times: often}",
		},
	} {
		for _, step := range steps {
			if fault := parse(header + "- " + step).Diagnostics.FirstError(); accepted != (fault == nil) {
				t.Errorf("%s: accepted must be %t, and the first error is %v", step, accepted, fault)
			}
		}
	}
}

func TestStepsAreTyped(t *testing.T) {
	f := parse(header + `- tapOn: Yes
- extendedWaitUntil: {visible: {id: a, optional: true}, timeout: 1_500}
- repeat:
    times: 2
    commands:
      - runFlow: {file: ../common/a.yaml, env: {A: 1, B: 2, A: 3}, label: Both}
`)
	if text, _ := TapOn.Args(f.Steps[0]).Text.Constant(); text != "Yes" {
		t.Errorf("text %q", text)
	}
	if timeout, _ := ExtendedWaitUntil.Args(f.Steps[1]).Timeout.Constant(); timeout != 1500*time.Millisecond || !f.Steps[1].Optional {
		t.Errorf("timeout %v, optional %t", timeout, f.Steps[1].Optional)
	}
	inner := f.Steps[2].Children[0]
	if env := inner.Env(); len(env) != 2 || env[0].Value.Authored() != "3" || inner.Label.Authored() != "Both" || inner.Parent != f.Steps[2] {
		t.Errorf("inner step %+v", inner)
	}
	if path := RunFlow.Args(inner).File.Path; !strings.HasSuffix(strings.ReplaceAll(path, `\`, "/"), "/common/a.yaml") || strings.Contains(path, "suite") {
		t.Errorf("path %s", path)
	}
}

func TestNestingHasALimit(t *testing.T) {
	nested := func(depth int) string {
		return header + "- " + strings.Repeat("runFlow: {commands: [{", depth) + "back: {}" + strings.Repeat("}]}", depth)
	}
	if found := parse(nested(64)).Diagnostics; found != nil {
		t.Errorf("at the limit: %s", found[0].Message)
	}
	for _, depth := range []int{65, 200, 20_000} {
		if fault := parse(nested(depth)).Diagnostics.FirstError(); fault == nil || fault.Code != source.LimitExceeded {
			t.Errorf("depth %d: %v", depth, fault)
		}
	}
}

// fiveLines is repeated to make a flow of any length.
const fiveLines = "- tapOn:\n    id: row_${N}\n    index: 1\n- inputText: \"Café ${USER}\"\n- assertVisible: Saved\n"

func BenchmarkParse(b *testing.B) {
	for _, lines := range []int{50, 500, 5000, 50_000} {
		text := header + strings.Repeat(fiveLines, lines/5)
		b.Run(fmt.Sprintf("lines=%d", lines), func(b *testing.B) {
			for b.Loop() {
				parse(text)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*lines), "ns/line")
		})
	}
}

func FuzzFlow(f *testing.F) {
	for _, command := range Catalogue() {
		f.Add(header + command.Example)
	}
	f.Add("\uFEFFurl: &a 'x'\r\nenv: {A: \"\\ud83d\\ude00 ${B}\"}\r\n- tapOn: >\r\n   a\r\n  id: *a\r\n-\t[")
	f.Fuzz(func(t *testing.T, text string) {
		parsed := parse(text)
		var spans []source.Span
		for _, slot := range parsed.Slots {
			spans = append(spans, slot.Node.Span)
		}
		for _, p := range parsed.Placeholders() {
			spans = append(spans, p.Span)
		}
		for _, d := range parsed.Diagnostics {
			spans = append(spans, d.Span)
			for _, fix := range d.Fixes {
				parsed.File.Apply(fix.Edits)
			}
		}
		for _, span := range spans {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Errorf("the span %d to %d is not in the file", span.Start, span.End)
			}
		}
	})
}
