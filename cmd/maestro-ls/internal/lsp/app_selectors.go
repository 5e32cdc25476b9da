package lsp

import (
	"context"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
)

// Each function here prepares its question in the turn, and returns the function
// that answers it. That one may end the turn, so call it last.

// readingPatience is how long a hover or a completion waits while a large app is first read.
const readingPatience = time.Second

// awaitApp ends the turn, and is true once the app is up to date. The reading goes on if ctx ends first.
func (s *server) awaitApp(ctx context.Context, a app.App) bool {
	endTurn(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer s.survive("reading the app's source", nil)
		_ = a.Update(s.ctx) // a pass reports it
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	}
}

// definitionsInApp leads from a selector to the app's lines.
func (s *server) definitionsInApp(ctx context.Context, file *source.File, offset int) []source.Span {
	_, queries := s.ide.QueriesAt(file, offset)
	if a := s.apps.Of(file.Path, s.rootList()...); queries != nil && s.awaitApp(ctx, a) {
		return ide.Places(a, queries)
	}
	return nil
}

func (s *server) hoverInApp(ctx context.Context, file *source.File, offset int) func() (source.Span, []string) {
	span, queries := s.ide.QueriesAt(file, offset)
	roots := s.rootList()
	return func() (source.Span, []string) {
		ctx, cancel := context.WithTimeout(ctx, readingPatience)
		defer cancel()
		if queries == nil {
			return span, nil
		} else if a := s.apps.Of(file.Path, roots...); s.awaitApp(ctx, a) {
			return span, ide.DescribePlaces(a, ide.Places(a, queries), s.ws.Secrets(file.Path))
		}
		return span, nil
	}
}

// completeFromApp adds to the items of the screen, less those that it has too.
func (s *server) completeFromApp(ctx context.Context, file *source.File, params *protocol.CompletionParams) func(items []ide.Completion, incomplete bool) ([]ide.Completion, bool) {
	site, roots := s.ide.SiteAt(file, s.client.offset(file, params.Position)), s.rootList()
	// After `tapOn: ` a key on the next line is as likely as a text, and Enter must not pick one.
	isUnasked := site.TakesName() && site.Value().Role == flow.TextPattern && site.Span.Text() == "" && params.Context.TriggerCharacter != nil
	return func(items []ide.Completion, incomplete bool) ([]ide.Completion, bool) {
		if !site.TakesName() {
			return items, incomplete
		}
		ctx, cancel := context.WithTimeout(ctx, readingPatience)
		defer cancel()
		a := s.apps.Of(file.Path, roots...)
		if !s.awaitApp(ctx, a) {
			return items, true
		} else if !a.HasSource() || isUnasked {
			return items, incomplete || a.HasSource()
		}
		names, more := ide.CompleteFromApp(a, site, s.ws.Secrets(file.Path))
		onScreen := items
		for _, name := range names {
			if !slices.ContainsFunc(onScreen, func(item ide.Completion) bool { return item.Label == name.Label }) {
				items = append(items, name)
			}
		}
		return items, incomplete || more
	}
}
