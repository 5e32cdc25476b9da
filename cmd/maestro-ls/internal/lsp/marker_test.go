package lsp

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"golang.org/x/tools/txtar"

	"maestro-tools/analysis/source"
)

var update = flag.Bool("update", false, "write the `want` section of each marker test")

// marker is a `«verb argument»` in a test's file. It stands where the cursor
// does; a `«from»` before it starts a selection.
type marker struct {
	file, verb, argument string
	from, offset         int
}

var markerText = regexp.MustCompile(`«(\w+) ?([^»]*)»`)

// TestMarkers opens each file of an archive that has markers, and compares the
// server's answers with the archive's last section, `want`. They must be the
// same whatever the line ends and the position encoding.
func TestMarkers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		for _, variant := range []struct{ encoding, newline string }{{"utf-16", "\n"}, {"utf-8", "\r\n"}, {"utf-32", "\n"}} {
			t.Run(filepath.Base(path)+"/"+variant.encoding, func(t *testing.T) {
				text, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				archive := txtar.Parse([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
				want := &archive.Files[len(archive.Files)-1]
				got := answerMarkers(t, archive.Files[:len(archive.Files)-1], variant.encoding, variant.newline)
				if *update && variant.encoding == "utf-16" {
					want.Data = []byte(got)
					err = os.WriteFile(path, txtar.Format(archive), 0o644)
				}
				if diff := cmp.Diff(string(want.Data), got); diff != "" || err != nil {
					t.Errorf("%v (-want +got):\n%s", err, diff)
				}
			})
		}
	}
}

func answerMarkers(t *testing.T, sections []txtar.File, encoding, newline string) string {
	files := map[string]string{}
	var markers []marker
	for _, section := range sections {
		text, from := strings.ReplaceAll(string(section.Data), "\n", newline), -1
		for m := markerText.FindStringSubmatchIndex(text); m != nil; m = markerText.FindStringSubmatchIndex(text) {
			if from < 0 {
				from = m[0]
			}
			if verb := text[m[2]:m[3]]; verb != "from" {
				markers, from = append(markers, marker{section.Name, verb, text[m[4]:m[5]], from, m[0]}), -1
			}
			text = text[:m[0]] + text[m[1]:]
		}
		files[section.Name] = text
	}
	e := newEditor(t, files).serve(methods)
	e.initialize(capable, encoding)
	var got strings.Builder
	for _, m := range markers {
		e.edit(m.file, files[m.file])
		e.settle()
		line := e.file(m.file).LineAt(m.offset) + 1
		fmt.Fprintln(&got, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", m.file, line, m.verb, m.argument)))
		told := len(e.messages("window/showMessage"))
		answers := verbs[m.verb](e, m, e.at(m.file, m.from, m.offset))
		e.settle()
		for _, message := range e.messages("window/showMessage")[told:] {
			var shown protocol.ShowMessageParams
			e.check(protocol.Unmarshal([]byte(message), &shown))
			answers = append(answers, "told: "+shown.Message)
		}
		for _, answer := range answers {
			for line := range strings.Lines(answer) {
				fmt.Fprintln(&got, strings.TrimRight("    "+line, " \r\n"))
			}
		}
	}
	return got.String()
}

var verbs = map[string]func(e *editor, m marker, at object) []string{
	"complete": func(e *editor, _ marker, at object) []string {
		labels := each(ask[protocol.CompletionList](e, "textDocument/completion", at).Items, func(item protocol.CompletionItem) string { return item.Label })
		if len(labels) > 14 {
			labels = append(labels[:6], fmt.Sprintf("(%d in all)", len(labels)))
		}
		return []string{strings.Join(labels, ", ")}
	},
	"accept": func(e *editor, m marker, at object) []string {
		for _, item := range ask[protocol.CompletionList](e, "textDocument/completion", at).Items {
			if edit := item.TextEdit.(*protocol.TextEdit); item.Label == m.argument {
				span := e.span(e.file(m.file), edit.Range)
				line := span.File.Line(span.File.LineAt(span.Start))
				before := line.Head().To(span.Head()).Text()
				for _, move := range item.AdditionalTextEdits {
					before = move.NewText + e.span(span.File, move.Range).Tail().To(span.Head()).Text()
				}
				// An editor indents a snippet's later lines as it has its first.
				margin := strings.TrimSuffix(before, strings.TrimLeft(before, " "))
				return []string{before + strings.ReplaceAll(edit.NewText, "\n", "\n"+margin) + span.Tail().To(line).Text()}
			}
		}
		return []string{"not offered"}
	},
	"hover": func(e *editor, m marker, at object) []string {
		if hover := ask[*protocol.Hover](e, "textDocument/hover", at); hover != nil {
			return []string{e.show(m.file, *hover.Range), hover.Contents.(*protocol.MarkupContent).Value}
		}
		return nil
	},
	"definition": func(e *editor, _ marker, at object) []string {
		return each(ask[[]protocol.Location](e, "textDocument/definition", at), e.showLocation)
	},
	"references": func(e *editor, _ marker, at object) []string {
		return each(ask[[]protocol.Location](e, "textDocument/references", at), e.showLocation)
	},
	"highlights": func(e *editor, m marker, at object) []string {
		return each(ask[[]protocol.DocumentHighlight](e, "textDocument/documentHighlight", at), func(h protocol.DocumentHighlight) string {
			return fmt.Sprint(e.show(m.file, h.Range), " writes=", h.Kind == protocol.DocumentHighlightKindWrite)
		})
	},
	"rename": func(e *editor, m marker, at object) []string {
		at["newName"] = m.argument
		var edit *protocol.WorkspaceEdit
		if err := e.call("textDocument/rename", at, &edit); err != nil {
			return []string{"refused: " + err.Error()}
		}
		return append([]string{e.show(m.file, ask[protocol.Range](e, "textDocument/prepareRename", at))}, e.showEdit(edit)...)
	},
	"move": func(e *editor, m marker, _ object) []string {
		from, to, _ := strings.Cut(m.argument, " to ")
		return e.showEdit(ask[*protocol.WorkspaceEdit](e, "workspace/willRenameFiles", object{"files": []object{{"oldUri": e.uri(from), "newUri": e.uri(to)}}}))
	},
	"actions": func(e *editor, m marker, at object) (lines []string) {
		at["context"].(object)["only"] = []string{m.argument}
		for _, action := range ask[[]protocol.CodeAction](e, "textDocument/codeAction", at) {
			lines = append(append(lines, action.Title, action.Disabled.Reason), e.showEdit(action.Edit)...)
		}
		return lines
	},
	"links": func(e *editor, m marker, at object) []string {
		return each(ask[[]protocol.DocumentLink](e, "textDocument/documentLink", at), func(link protocol.DocumentLink) string {
			return e.show(m.file, link.Range) + " leads to " + e.name(*link.Target)
		})
	},
	"symbols": func(e *editor, m marker, at object) []string {
		return e.showSymbols(m.file, ask[[]protocol.DocumentSymbol](e, "textDocument/documentSymbol", at), "")
	},
	"flows": func(e *editor, m marker, _ object) []string {
		return each(ask[[]protocol.SymbolInformation](e, "workspace/symbol", object{"query": m.argument}), func(s protocol.SymbolInformation) string {
			return s.Name + " in " + e.name(s.Location.URI)
		})
	},
	"folds": func(e *editor, m marker, at object) []string {
		return each(ask[[]protocol.FoldingRange](e, "textDocument/foldingRange", at), func(fold protocol.FoldingRange) string {
			e.span(e.file(m.file), protocol.Range{Start: protocol.Position{Line: fold.StartLine}, End: protocol.Position{Line: fold.EndLine}})
			return fmt.Sprintf("%d-%d %s", fold.StartLine+1, fold.EndLine+1, fold.Kind)
		})
	},
	"tokens": func(e *editor, m marker, at object) (lines []string) {
		var start protocol.Position
		for token := range slices.Chunk(ask[protocol.SemanticTokens](e, "textDocument/semanticTokens/full", at).Data, 5) {
			if token[0] > 0 {
				start.Character = 0
			}
			start = protocol.Position{Line: start.Line + token[0], Character: start.Character + token[1]}
			end := protocol.Position{Line: start.Line, Character: start.Character + token[2]}
			lines = append(lines, e.show(m.file, protocol.Range{Start: start, End: end})+" "+tokenLegend.TokenTypes[token[3]])
		}
		return lines
	},
	"callers": func(e *editor, m marker, at object) (lines []string) {
		for _, lens := range ask[[]protocol.CodeLens](e, "textDocument/codeLens", at) {
			if e.span(e.file(m.file), lens.Range); lens.Command.Command == showCallersCommand {
				lines = append(append(lines, lens.Command.Title), each(ask[[]protocol.Location](e, "workspace/executeCommand", lens.Command), e.showLocation)...)
			}
		}
		return lines
	},
}

func (e *editor) show(name string, r protocol.Range) string {
	return fmt.Sprintf("%s:%d ‹%s›", name, r.Start.Line+1, e.span(e.file(name), r).Text())
}

func (e *editor) showLocation(l protocol.Location) string { return e.show(e.name(l.URI), l.Range) }

func (e *editor) showSymbols(name string, symbols []protocol.DocumentSymbol, margin string) (lines []string) {
	for _, symbol := range symbols {
		whole, head := e.span(e.file(name), symbol.Range), e.span(e.file(name), symbol.SelectionRange)
		if strings.TrimSpace(symbol.Name) == "" || !whole.Contains(head.Start) || !whole.Contains(head.End) {
			e.t.Fatalf("VS Code would reject the symbol %+v in:\n%s", symbol, whole.File.Text)
		}
		lines = append(lines, fmt.Sprintf("%s%d-%d %s %s", margin, symbol.Range.Start.Line+1, symbol.Range.End.Line+1, symbol.Name, orZero(symbol.Detail)))
		lines = append(lines, e.showSymbols(name, symbol.Children, margin+"  ")...)
	}
	return lines
}

// showEdit gives the lines that an edit removes and adds.
func (e *editor) showEdit(edit *protocol.WorkspaceEdit) (lines []string) {
	files := e.apply(edit)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		before, after := slices.Collect(strings.Lines(e.file(name).Text)), slices.Collect(strings.Lines(files[name]))
		if newline := source.NewFile(name, files[name]).Newline(); strings.Count(files[name], newline) != strings.Count(files[name], "\n") ||
			newline == "\n" && strings.Contains(files[name], "\r") {
			e.t.Errorf("the edit leaves mixed line ends: %q", files[name])
		}
		for i, line := range before {
			if len(before) == len(after) && line != after[i] || !slices.Contains(after, line) {
				lines = append(lines, fmt.Sprintf("  %s:%d - %s", name, i+1, line))
			}
		}
		for i, line := range after {
			if len(before) == len(after) && line != before[i] || !slices.Contains(before, line) {
				lines = append(lines, fmt.Sprintf("  %s:%d + %s", name, i+1, line))
			}
		}
	}
	return lines
}
