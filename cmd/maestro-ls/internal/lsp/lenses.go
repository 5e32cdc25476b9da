package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/flow"
)

// lensSources lists what puts lenses in a flow.
var lensSources = []func(s *server, f *flow.Flow) []protocol.CodeLens{(*server).runLenses, (*server).callersLens}

func (s *server) codeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	lenses := []protocol.CodeLens{}
	path, _ := pathOf(params.TextDocument.URI)
	if f := s.flow(path); f != nil {
		for _, source := range lensSources {
			lenses = append(lenses, source(s, f)...)
		}
	}
	return append(lenses, s.appLenses(path)...), nil
}

// refreshLenses tells the client that lenses have changed in files that it did not edit.
func (s *server) refreshLenses() {
	s.flowsChanged()
	if s.client.refreshesLenses && !s.lensesStale {
		s.lensesStale = true
		s.later(func() {
			s.lensesStale = false
			s.ask(protocol.MethodWorkspaceCodeLensRefresh, nil)
		})
	}
}
