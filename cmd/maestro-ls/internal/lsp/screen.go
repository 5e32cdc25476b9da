package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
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
}

func (s *server) screenshot(ctx context.Context, _ *none) (*screenResult, error) {
	screen, err := s.look(ctx, session.ScreenRequest{Screenshot: true})
	if screen == nil {
		return nil, err
	}
	return &screenResult{screen.PNG, screen.Viewport}, nil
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
	justPassed := s.failures.JustPassed(f.StepOn(f.File.LineAt(offset)))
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

type pickParams struct {
	X       int                                  `json:"x"`
	Y       int                                  `json:"y"`
	Command string                               `json:"command"`
	At      *protocol.TextDocumentPositionParams `json:"at"`
}

type pickResult struct {
	Step   string             `json:"step"`
	Bounds event.Bounds       `json:"bounds"`
	Edit   *protocol.TextEdit `json:"edit,omitzero"`
	End    *protocol.Position `json:"end,omitzero"`
}

func (s *server) pick(ctx context.Context, params *pickParams) (*pickResult, error) {
	request := session.PickRequest{X: params.X, Y: params.Y, Command: cmp.Or(params.Command, "tapOn")}
	if command := flow.Lookup(request.Command); command == nil || !ide.TakesSelector(command.Shape) {
		return nil, refusal(fmt.Errorf("`%s` is not a command that takes a selector", source.Short(request.Command)))
	}
	endTurn(ctx)
	picked, err := s.runner.Pick(ctx, request)
	if err != nil {
		return nil, screenError(err)
	}
	if picked.Step == "" {
		return nil, nil
	}
	result := &pickResult{Step: picked.Step, Bounds: picked.Element.Bounds}
	if params.At != nil {
		// The edit is for the text as it is after the wait.
		s.inTurn(func() { err = s.place(result, params.At) })
		if err != nil {
			return nil, refusal(err)
		}
	}
	return result, nil
}

func (s *server) place(result *pickResult, at *protocol.TextDocumentPositionParams) error {
	f, offset := s.flowAt(at)
	if f == nil {
		return fmt.Errorf("%s is not a flow", at.TextDocument.URI)
	}
	edit, err := ide.Insertion(f, f.File.LineAt(offset), result.Step)
	if err != nil {
		return err
	}
	after := source.NewFile(f.File.Path, f.File.Apply([]source.Edit{edit}))
	end := edit.Span.Start + len(strings.TrimRight(edit.Text, "\r\n"))
	result.Edit, result.End = new(s.client.textEdit(edit)), new(s.client.position(after, end))
	return nil
}
