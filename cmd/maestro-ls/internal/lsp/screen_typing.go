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
	"maestro-tools/engine/session"
)

// completeFromScreen offers what is on the screen. It may end the turn. If the
// list is stale, the editor should ask again at the next key.
func (s *server) completeFromScreen(ctx context.Context, file *source.File, offset int) (items []ide.Completion, stale bool) {
	site := s.ide.SiteAt(file, offset)
	if !runs.WantsScreen(site) {
		return nil, false
	}
	recall := s.lastRunScreen(file, offset)
	endTurn(ctx)
	elements, stale := s.runner.Elements()
	if elements == nil && !stale {
		if saved := recall(ctx, session.ScreenRequest{Elements: true}); saved != nil {
			items = runs.Suggest(site, saved.Elements)
			for i := range items {
				items[i].Detail = strings.Replace(items[i].Detail, "on the screen", "on the screen in the last run", 1)
			}
			return items, false
		}
	}
	return runs.Suggest(site, elements), stale
}

// hoverTimeout keeps a slow device from holding up the rest of a hover.
const hoverTimeout = 3 * time.Second

// hoverOnScreen says what the selector at an offset matches, on a device that is warm or paused
// or else in the last run. It may end the turn.
func (s *server) hoverOnScreen(ctx context.Context, file *source.File, offset int) (source.Span, string) {
	f := s.flow(file.Path)
	if f == nil {
		return source.Span{}, ""
	}
	selector := ide.SelectorAt(f, offset)
	if selector == nil {
		return source.Span{}, ""
	}
	recall, request := s.lastRunScreen(file, offset), runs.MatchRequest(selector)
	ctx, cancel := context.WithTimeout(ctx, hoverTimeout)
	defer cancel()
	screen, err := s.look(ctx, request)
	origin := ""
	if screen == nil && err == nil {
		screen, origin = recall(ctx, request), "In the last run, as no device is ready: "
	}
	if screen == nil {
		return source.Span{}, ""
	}
	return selector.Span, origin + inert(runs.Describe(*screen))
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
