package lsp

import (
	"context"
	"time"

	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/reference"
	"maestro-tools/analysis/source"
	"maestro-tools/cmd/maestro-ls/internal/runs"
)

// completeFromScreen offers what is on the screen. It may end the turn. If the
// list is stale, the editor should ask again at the next key.
func (s *server) completeFromScreen(ctx context.Context, file *source.File, offset int) (items []ide.Completion, stale bool) {
	site := s.ide.SiteAt(file, offset)
	if !runs.WantsScreen(site) {
		return nil, false
	}
	folders := s.screenFolders()
	endTurn(ctx)
	elements, stale := s.runner.Elements(folders)
	return runs.Suggest(site, elements), stale
}

// hoverTimeout keeps a slow device from holding up the rest of a hover.
const hoverTimeout = 3 * time.Second

// hoverOnScreen says what the selector at an offset matches, if a device is at rest. It may end the turn.
func (s *server) hoverOnScreen(ctx context.Context, file *source.File, offset int) (source.Span, string) {
	f := s.flow(file.Path)
	if f == nil {
		return source.Span{}, ""
	}
	selector := runs.SelectorAt(f, offset)
	if selector == nil {
		return source.Span{}, ""
	}
	ctx, cancel := context.WithTimeout(ctx, hoverTimeout)
	defer cancel()
	screen, _ := s.look(ctx, runs.MatchRequest(selector))
	if screen == nil {
		return source.Span{}, ""
	}
	return selector.Span, runs.Describe(*screen, reference.Code)
}
