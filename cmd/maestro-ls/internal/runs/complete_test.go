package runs

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/session"
)

func TestSuggest(t *testing.T) {
	elements := []session.Element{
		{Text: "Yes", TextValue: `"Yes"`, ID: "ok", IDValue: "ok"},
		{Text: "Yes", TextValue: `"Yes"`},
		{Text: "***", ID: "***"},
	}
	for step, want := range map[string][]string{
		"- tapOn: ‸":                        {`- tapOn: "Yes"`, "- tapOn: { id: ok }"},
		"- tapOn:‸":                         {`- tapOn: "Yes"`, "- tapOn: { id: ok }"},
		"- tapOn: 'Y‸' # why":               {`- tapOn: "Yes" # why`, "- tapOn: { id: ok } # why"},
		"- tapOn:\n    text: \"Y‸":          {"- tapOn:\n    text: \"Yes\""},
		"- tapOn: {below: {id: o‸}}":        {"- tapOn: {below: {id: ok}}"},
		"- tapOn:\n    i‸":                  nil,
		"- tapOn: Hello, ${‸}":              nil,
		"- inputText: ‸":                    nil,
		"- tapOn:\n    id: a\n    label: ‸": nil,
	} {
		b := newBench(t, strings.Replace(step, "‸", "", 1))
		file := b.flow().File
		site := ide.New(b.ws, nil, slices.Values([]string{})).SiteAt(file, strings.Index(header+step, "‸"))
		var got []string
		if WantsScreen(site) {
			for _, item := range Suggest(site, elements) {
				got = append(got, strings.TrimPrefix(file.Apply([]source.Edit{item.Edit}), header))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", step, diff)
		}
	}
}
