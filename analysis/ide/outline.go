package ide

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Symbol is one entry of an outline. Its Span holds its Head and its Children.
type Symbol struct {
	Name, Detail string
	Kind         Kind
	Span, Head   source.Span
	Children     []Symbol
}

// Symbols outlines a file: the keys of its header or config, its variables and its steps.
func (ide *IDE) Symbols(file *source.File) []Symbol {
	var symbols []Symbol
	parsed, f := ide.parsed(file), ide.flow(file.Path)
	if len(parsed.Documents) > 0 {
		for _, pair := range parsed.Documents[0].Root.Pairs {
			symbol := pairSymbol(pair, KeyKind)
			switch field := flow.HeaderShape().Field(pair.Key.Value); {
			case f == nil || field == nil:
			case field.Shape.Role == flow.Variables:
				for _, entry := range pair.Value.Pairs {
					symbol.Children = append(symbol.Children, pairSymbol(entry, VariableKind))
				}
			case field.Shape.Kind == flow.Commands:
				symbol.Children = slices.DeleteFunc(stepSymbols(slices.Concat(f.Header.OnFlowStart, f.Header.OnFlowComplete)),
					func(step Symbol) bool { return !symbol.Span.Contains(step.Span.Start) })
			}
			symbols = append(symbols, symbol)
		}
	}
	if f != nil {
		symbols = append(symbols, stepSymbols(f.Steps)...)
	}
	return symbols
}

func pairSymbol(pair syntax.Pair, kind Kind) Symbol {
	return Symbol{
		Name: cmp.Or(source.Short(strings.TrimSpace(pair.Key.Value)), `""`), Detail: source.Short(pair.Value.Value), Kind: kind,
		Span: pair.Key.Span.File.Span(pair.Key.Span.Start, max(pair.Key.Span.End, pair.Value.Span.End)), Head: pair.Key.Span,
	}
}

func stepSymbols(steps []*flow.Step) []Symbol {
	var symbols []Symbol
	for _, step := range steps {
		if step.Command != nil {
			symbols = append(symbols, Symbol{
				Name: step.Command.Name, Detail: source.Short(cmp.Or(step.Label.Authored(), subject(step.Node))), Kind: CommandKind,
				Span: step.Span, Head: step.Name, Children: stepSymbols(step.Children),
			})
		}
	}
	return symbols
}

// subject is the first value in a step, which is mostly what it is about.
func subject(n *syntax.Node) string {
	for len(n.Pairs) > 0 {
		n = n.Pairs[0].Value
		if n.IsScalar() {
			return n.Value
		}
	}
	return ""
}

// FlowSymbols returns the flows whose name or file name holds the letters of query, in order.
func (ide *IDE) FlowSymbols(query string) []Symbol {
	var symbols []Symbol
	for _, f := range ide.flows() {
		if name, base := f.Name(), filepath.Base(f.File.Path); spells(name, query) || spells(base, query) {
			start := f.File.Line(0).Head()
			symbols = append(symbols, Symbol{Name: cmp.Or(strings.TrimSpace(name), base), Kind: FileKind, Span: start, Head: start})
		}
	}
	return symbols
}

func spells(name, query string) bool {
	name = strings.ToLower(name)
	for _, letter := range strings.ToLower(query) {
		var found bool
		_, name, found = strings.Cut(name, string(letter))
		if !found {
			return false
		}
	}
	return true
}

// Fold is a run of lines that can be hidden behind the first. Lines count from zero.
type Fold struct {
	First, Last int
	IsComment   bool
}

// Folds returns the header, each entry of several lines, and each run of comments.
func (ide *IDE) Folds(file *source.File) []Fold {
	documents := ide.parsed(file).Documents
	if len(documents) == 0 {
		return nil
	}
	var folds []Fold
	add := func(span source.Span, isComment bool) {
		span.End = span.Start + len(strings.TrimRight(span.Text(), " \t\r\n"))
		if first, last := file.LineAt(span.Start), file.LineAt(span.End); first < last {
			folds = append(folds, Fold{first, last, isComment})
		}
	}
	if len(documents) > 1 {
		add(documents[0].Root.Span, false)
	}
	for _, document := range documents {
		for n := range document.Root.All() {
			for _, item := range n.Items {
				add(item.Span, false)
			}
			for _, pair := range n.Pairs {
				add(file.Span(pair.Key.Span.Start, max(pair.Key.Span.End, pair.Value.Span.End)), false)
			}
		}
	}
	for n := 0; n < file.LineCount(); n++ {
		first := n
		for n < file.LineCount() && isComment(file.Line(n)) {
			n++
		}
		if n > first {
			add(file.Line(first).To(file.Line(n-1)), true)
		}
	}
	// An editor shows one fold a line, so the outermost stays.
	slices.SortStableFunc(folds, func(a, b Fold) int { return a.First - b.First })
	return slices.CompactFunc(folds, func(a, b Fold) bool { return a.First == b.First })
}
