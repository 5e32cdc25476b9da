package ide

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// The language server's marker tests show each feature. These hold it to the
// parser, on every command's example and on other teams' flows.
func eachSoundFlow(t *testing.T, check func(ide *IDE, f *flow.Flow)) {
	ws, folder := workspace.New(""), t.TempDir()
	var paths []string
	for _, command := range flow.Catalogue() {
		paths = append(paths, filepath.Join(folder, command.Name+".yaml"))
		ws.SetBuffer(paths[len(paths)-1], "appId: shop\n---\n"+command.Example)
	}
	if corpus := os.Getenv("MAESTRO_CORPUS"); corpus != "" {
		paths = append(paths, ws.Scan(corpus)...)
	}
	ide := New(ws, variables.New(ws), slices.Values(paths))
	for _, f := range ide.flows() {
		if f.Diagnostics.FirstError() == nil {
			check(ide, f)
		}
	}
}

func TestSitesAgreeWithTheParser(t *testing.T) {
	eachSoundFlow(t, func(ide *IDE, f *flow.Flow) {
		for step := range f.AllSteps() {
			if site := ide.SiteAt(f.File, step.Name.Start+1); site == nil || site.shape != nil || site.Span != step.Name {
				t.Errorf("%s: not seen as a command", step.Name)
			}
		}
		for _, slot := range f.Slots {
			if slot.Key == nil || slot.Field == nil || slot.Field.Name != slot.Key.Value {
				continue
			}
			if site := ide.SiteAt(f.File, slot.Key.Span.Start+1); site == nil || site.shape == nil || site.shape.Field(slot.Key.Value) == nil {
				t.Errorf("%s: not seen as a key", slot.Key.Span)
			}
		}
	})
}

// meaning lists the commands, texts and files of a flow's body.
func meaning(ide *IDE, f *flow.Flow, subflow *flow.Flow) (words []string) {
	for _, slot := range f.Slots {
		switch {
		case slot.Step == nil || !slot.Node.IsScalar() || slot.Shape.Kind == flow.Object:
		case slot.Ref != nil && subflow != nil && slot.Ref.Path == subflow.File.Path:
			words = append(words, meaning(ide, subflow, nil)...)
		case slot.Ref != nil:
			words = append(words, slot.Ref.Path)
		case slot.Field != nil && slot.Field == flow.AssertScreenshot.Shape.Shorthand && ide.exists(pictureLink(slot.Node)):
			words = append(words, pictureLink(slot.Node).target())
		default:
			words = append(words, slot.Step.Command.Name, slot.Node.Value)
		}
	}
	return words
}

func TestExtractKeepsAFlowsMeaning(t *testing.T) {
	extracted := 0
	eachSoundFlow(t, func(ide *IDE, f *flow.Flow) {
		steps := slices.Collect(f.AllSteps())
		for _, step := range steps[max(len(steps)-3, 0):] {
			fix, _ := ide.Extract(step.Span)
			if fix == nil {
				continue
			}
			extracted++
			rest, subflow := flow.Parse(source.NewFile(f.File.Path, f.File.Apply(fix.Edits))), flow.Parse(fix.Creates[0])
			if slices.Concat(rest.Diagnostics, subflow.Diagnostics).FirstError() != nil || !slices.Equal(meaning(ide, rest, subflow), meaning(ide, f, nil)) {
				t.Errorf("%s: extracting gives\n%s", step.Span, subflow.File.Text)
			}
		}
	})
	if extracted < len(flow.Catalogue())-1 {
		t.Errorf("only %d steps could be extracted", extracted)
	}
}
