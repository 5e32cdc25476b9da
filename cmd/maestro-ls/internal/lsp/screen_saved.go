package lsp

import (
	"context"

	"maestro-tools/analysis/source"
	"maestro-tools/cmd/maestro-ls/internal/runs"
	"maestro-tools/engine/session"
)

// lastRunScreen must be called in a turn. What it returns may be called after it,
// and gives nil unless the step at the offset has a screen from a run.
func (s *server) lastRunScreen(file *source.File, offset int) func(context.Context, session.ScreenRequest) *session.Screen {
	var saved runs.Saved
	known, settings := false, s.settings
	if f := s.flow(file.Path); f != nil && s.trusted {
		saved, known = s.failures.SeenAt(f, offset)
	}
	return func(ctx context.Context, request session.ScreenRequest) *session.Screen {
		if !known {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, hoverTimeout)
		defer cancel()
		screen, err := runs.Recall(ctx, settings, saved, request)
		if err != nil {
			return nil // such as a step that looked at no screen
		}
		return &screen
	}
}
