package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/ide"
)

var symbolKinds = map[ide.Kind]protocol.SymbolKind{
	ide.CommandKind:  protocol.SymbolKindFunction,
	ide.KeyKind:      protocol.SymbolKindProperty,
	ide.FileKind:     protocol.SymbolKindFile,
	ide.VariableKind: protocol.SymbolKindVariable,
}

func (s *server) documentSymbols(_ context.Context, params *protocol.DocumentSymbolParams) (any, error) {
	symbols := in(s, params.TextDocument, s.ide.Symbols)
	if s.client.nestedSymbols {
		return each(symbols, s.client.nestedSymbol), nil
	}
	return s.client.flatSymbols(symbols), nil
}

func (s *server) workspaceSymbols(_ context.Context, params *protocol.WorkspaceSymbolParams) (any, error) {
	return s.client.flatSymbols(s.ide.FlowSymbols(params.Query)), nil
}

func (c *client) nestedSymbol(symbol ide.Symbol) protocol.DocumentSymbol {
	return protocol.DocumentSymbol{
		Name: symbol.Name, Detail: &symbol.Detail, Kind: symbolKinds[symbol.Kind],
		Range: c.rangeOf(symbol.Span), SelectionRange: c.rangeOf(symbol.Head),
		Children: each(symbol.Children, c.nestedSymbol),
	}
}

func (c *client) flatSymbols(symbols []ide.Symbol) []protocol.SymbolInformation {
	flat := []protocol.SymbolInformation{}
	for _, symbol := range symbols {
		item := protocol.SymbolInformation{Location: c.location(symbol.Span)}
		item.Name, item.Kind = symbol.Name, symbolKinds[symbol.Kind]
		if symbol.Detail != "" {
			item.Name += ": " + symbol.Detail
		}
		flat = append(append(flat, item), c.flatSymbols(symbol.Children)...)
	}
	return flat
}

// folds gives null for no folds, at which an editor folds by indentation as before.
func (s *server) folds(_ context.Context, params *protocol.FoldingRangeParams) (any, error) {
	folds := in(s, params.TextDocument, s.ide.Folds)
	if folds == nil {
		return nil, nil
	}
	return each(folds, func(fold ide.Fold) protocol.FoldingRange {
		result := protocol.FoldingRange{StartLine: uint32(fold.First), EndLine: uint32(fold.Last)}
		if fold.IsComment {
			result.Kind = protocol.FoldingRangeKindComment
		}
		return result
	}), nil
}

var tokenLegend = protocol.SemanticTokensLegend{
	TokenTypes:     []string{ide.Delimiter: "keyword", ide.Variable: "variable", ide.Property: "property"},
	TokenModifiers: []string{},
}

// tokens gives each token's place from the one before it.
func (s *server) tokens(_ context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	var data []uint32
	var last protocol.Position
	for _, token := range in(s, params.TextDocument, s.ide.Tokens) {
		r := s.client.rangeOf(token.Span)
		if r.Start.Line != last.Line {
			last.Character = 0
		}
		data = append(data, r.Start.Line-last.Line, r.Start.Character-last.Character, r.End.Character-r.Start.Character, uint32(token.Kind), 0)
		last = r.Start
	}
	if data == nil {
		return nil, nil // leaves the file to any other server
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
