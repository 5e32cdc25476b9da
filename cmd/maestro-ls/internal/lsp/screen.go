package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/cmd/maestro-ls/internal/runs"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// look ends the turn and asks about the screen. It is nil if no device is warm or paused.
func (s *server) look(ctx context.Context, request session.ScreenRequest) (*session.Screen, error) {
	endTurn(ctx)
	screen, err := s.runner.Screen(ctx, request)
	if err != nil {
		return nil, screenError(err)
	}
	return &screen, nil
}

func screenError(err error) error {
	if errors.Is(err, session.ErrNoScreen) {
		return nil
	}
	return refusal(err)
}

// flowAt is nil unless the position is in a flow.
func (s *server) flowAt(at *protocol.TextDocumentPositionParams) (f *flow.Flow, offset int) {
	path, _ := pathOf(at.TextDocument.URI)
	f = s.flow(path)
	if f != nil {
		offset = s.client.offset(f.File, at.Position)
	}
	return f, offset
}

type screenResult struct {
	PNG      []byte       `json:"png"`
	Viewport event.Bounds `json:"viewport"`
	Options  []option     `json:"options,omitempty"`
}

// option is one of an open drop-down's. A pick at its point chooses it.
type option struct {
	Text string `json:"text"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
}

func (s *server) screenshot(ctx context.Context, _ *none) (*screenResult, error) {
	screen, err := s.look(ctx, session.ScreenRequest{Screenshot: true})
	if screen == nil {
		return nil, err
	}
	options := each(screen.Options, func(e session.Element) option { return option{e.Text, e.Bounds.X, e.Bounds.Y} })
	return &screenResult{screen.PNG, screen.Viewport, options}, nil
}

type matchResult struct {
	Summary    string         `json:"summary"`
	Matches    []event.Bounds `json:"matches"`
	NearMisses []event.Bounds `json:"nearMisses"`
}

func (s *server) match(ctx context.Context, at *protocol.TextDocumentPositionParams) (*matchResult, error) {
	f, offset := s.flowAt(at)
	if f == nil {
		return nil, nil
	}
	selector := ide.SelectorNear(f, offset)
	if selector == nil {
		return nil, nil
	}
	justPassed := s.failures.JustPassed(s.stepAt(at))
	screen, err := s.look(ctx, runs.MatchRequest(selector))
	if screen == nil {
		return nil, err
	}
	if justPassed && len(screen.Matches) == 0 {
		return &matchResult{Summary: "This step has passed.", Matches: []event.Bounds{}, NearMisses: []event.Bounds{}}, nil
	}
	return &matchResult{
		Summary:    runs.Describe(*screen),
		Matches:    each(screen.Matches, func(e session.Element) event.Bounds { return e.Bounds }),
		NearMisses: each(screen.NearMisses, func(near event.NearMiss) event.Bounds { return near.Bounds }),
	}, nil
}
