package findings

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"maestro-tools/analysis/source"
)

func TestSARIFKeepsTextAsTextAndLinksItsNotes(t *testing.T) {
	span := source.NewFile("flow.yaml", "a").Span(0, 1)
	var out bytes.Buffer
	err := sarif(&out, Report{Diagnostics: source.Diagnostics{{
		Span: span, Message: "`${a[0](1)}` is odd", Notes: []source.Note{{Span: span, Message: "set here"}, {Span: span, Message: `{b} ends in \`}},
	}}})
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						Help struct{ Text, Markdown string }
					}
				}
			}
			Results []struct{ Message struct{ Text string } }
		}
	}
	if err != nil || json.Unmarshal(out.Bytes(), &log) != nil {
		t.Fatal(err, out.String())
	}
	if got, want := log.Runs[0].Results[0].Message.Text, "`${{a\\[0\\](1)}}` is odd\n[set here](1)\n[{{b}} ends in \\\\](2)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		if strings.ContainsAny(strings.NewReplacer("{{", "", "}}", "").Replace(rule.Help.Text+rule.Help.Markdown), "{}") {
			t.Errorf("a single brace in %q", rule.Help.Text)
		}
	}
}
