package lsp

import (
	"context"
	"regexp"
	"strings"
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
	endTurn(ctx)
	elements, stale := s.runner.Elements()
	return runs.Suggest(site, elements), stale
}

// hoverTimeout keeps a slow device from holding up the rest of a hover.
const hoverTimeout = 3 * time.Second

// hoverOnScreen says what the selector at an offset matches, if a device is warm or paused. It may end the turn.
func (s *server) hoverOnScreen(ctx context.Context, file *source.File, offset int) (source.Span, string) {
	f := s.flow(file.Path)
	if f == nil {
		return source.Span{}, ""
	}
	selector := ide.SelectorAt(f, offset)
	if selector == nil {
		return source.Span{}, ""
	}
	ctx, cancel := context.WithTimeout(ctx, hoverTimeout)
	defer cancel()
	screen, _ := s.look(ctx, runs.MatchRequest(selector))
	if screen == nil {
		return source.Span{}, ""
	}
	return selector.Span, inert(runs.Describe(*screen))
}

var markdownSigns = regexp.MustCompile(`[\\\[\]<>*_&~#]`)

// inert makes Markdown of a message that quotes an app's text in backticks. That
// text may hold backticks itself, so what seems to be ours is escaped too.
func inert(message string) string {
	parts := strings.Split(message, "`")
	for i, part := range parts {
		parts[i] = markdownSigns.ReplaceAllString(part, `\$0`)
		if i%2 == 1 {
			parts[i] = reference.Code(part)
		}
	}
	return strings.Join(parts, "")
}
