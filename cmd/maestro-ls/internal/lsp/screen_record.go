package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"go.lsp.dev/protocol"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/source"
	"maestro-tools/cmd/maestro-ls/internal/runs"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// These requests turn what a person does in a screen panel into steps.

type pickParams struct {
	X       int                                  `json:"x"`
	Y       int                                  `json:"y"`
	Command string                               `json:"command"`
	At      *protocol.TextDocumentPositionParams `json:"at"`
}

// recorded is one step or two, and the edit that puts them in a flow.
type recorded struct {
	Step string             `json:"step"`
	Edit *protocol.TextEdit `json:"edit,omitzero"`
	End  *protocol.Position `json:"end,omitzero"`
}

type pickResult struct {
	recorded
	Bounds event.Bounds `json:"bounds"`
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
	result := &pickResult{recorded{Step: strings.TrimSpace(picked.Scroll + "\n" + picked.Step)}, picked.Element.Bounds}
	if params.At != nil {
		// The edit is for the text as it is after the wait.
		s.inTurn(func() { err = s.place(&result.recorded, params.At, false) })
		if err != nil {
			return nil, refusal(err)
		}
	}
	return result, nil
}

// inputParams has one of Text, Key, Scroll and DragTo. The last two start at X and Y.
type inputParams struct {
	At     protocol.TextDocumentPositionParams `json:"at"`
	Text   string                              `json:"text"`
	Key    string                              `json:"key"`
	X      int                                 `json:"x"`
	Y      int                                 `json:"y"`
	Scroll *event.Point                        `json:"scroll"`
	DragTo *event.Point                        `json:"dragTo"`
}

type inputResult struct {
	recorded
	// Done says that the device has had the input. Otherwise the step is still to be run.
	Done bool `json:"done"`
	// Secrets are variables for the client to give to later runs. An empty one is to be dropped.
	Secrets map[string]string `json:"secrets,omitempty"`
}

func (s *server) input(ctx context.Context, params *inputParams) (*inputResult, error) {
	if f, _ := s.flowAt(&params.At); f == nil && params.Scroll == nil {
		return nil, refusal(fmt.Errorf("%s is not a flow", params.At.TextDocument.URI))
	}
	endTurn(ctx)
	result, field, err := &inputResult{}, session.Field{}, error(nil)
	switch {
	case params.Scroll != nil:
		_, err = s.runner.Input(ctx, session.Input{X: params.X, Y: params.Y, Scroll: *params.Scroll})
		if err == nil {
			return nil, nil
		}
	case params.DragTo != nil:
		var screen session.Screen
		screen, err = s.runner.Screen(ctx, session.ScreenRequest{})
		result.Step = swipe(screen.Viewport, event.Point{X: params.X, Y: params.Y}, *params.DragTo)
	case params.Key == "Enter" || params.Key == "Tab":
		result.Step = "- pressKey: " + params.Key
	case params.Key == "Backspace":
		field, err = s.runner.Input(ctx, session.Input{Erase: 1})
	case params.Text != "":
		field, err = s.runner.Input(ctx, session.Input{Text: params.Text})
	default:
		err = errors.New("give `text`, `scroll`, `dragTo`, or the `key` Enter, Tab or Backspace")
	}
	if err != nil {
		return nil, screenError(err)
	}
	s.inTurn(func() {
		extended := result.Step == "" && s.noteKeys(result, params, field)
		err = s.place(&result.recorded, &params.At, extended)
	})
	if err != nil {
		return nil, refusal(err)
	}
	return result, nil
}

// noteKeys writes the step for keys that the device has had. It is true if that takes the place of the step at the cursor.
func (s *server) noteKeys(result *inputResult, params *inputParams, field session.Field) (extended bool) {
	if step := s.stepAt(&params.At); step == nil || "- "+strings.TrimSpace(step.Span.Text()) != s.typing.Step {
		s.typing = runs.Typing{}
	}
	before := s.typing
	if params.Key == "Backspace" {
		extended = s.typing.Erase(s.settings.Env)
	} else {
		extended = s.typing.Type(params.Text, field.Password, s.settings.Env)
	}
	result.Step, result.Done, result.Secrets = s.typing.Step, true, map[string]string{}
	// A run that is under way may be reading the old map.
	env := map[string]string{}
	maps.Copy(env, s.settings.Env)
	if extended && before.Fresh {
		result.Secrets[before.Variable] = ""
		delete(env, before.Variable)
	}
	if s.typing.Fresh {
		result.Secrets[s.typing.Variable], env[s.typing.Variable] = s.typing.Text, s.typing.Text
	}
	s.settings.Env = env
	return extended
}

// swipe names its ends in percent, which hold on a screen of another size.
func swipe(viewport event.Bounds, from, to event.Point) string {
	percent := func(at, start, length int) int { return min(max((100*(at-start)+length/2)/max(length, 1), 0), 100) }
	point := func(p event.Point) string {
		return fmt.Sprintf("%d%%, %d%%", percent(p.X, viewport.X, viewport.Width), percent(p.Y, viewport.Y, viewport.Height))
	}
	return "- swipe:\n    start: " + point(from) + "\n    end: " + point(to)
}

func (s *server) stepAt(at *protocol.TextDocumentPositionParams) *flow.Step {
	f, offset := s.flowAt(at)
	if f == nil {
		return nil
	}
	return f.StepOn(f.File.LineAt(offset))
}

// place makes the edit that adds a step after the one at a position, or else replaces that one.
func (s *server) place(result *recorded, at *protocol.TextDocumentPositionParams, replace bool) error {
	f, offset := s.flowAt(at)
	if f == nil {
		return fmt.Errorf("%s is not a flow", at.TextDocument.URI)
	}
	edit, err := ide.Insertion(f, f.File.LineAt(offset), result.Step)
	if err != nil {
		return err
	}
	if replace {
		edit = s.stepAt(at).Span.Replace(strings.TrimPrefix(result.Step, "- "))
	}
	after := source.NewFile(f.File.Path, f.File.Apply([]source.Edit{edit}))
	end := edit.Span.Start + len(strings.TrimRight(edit.Text, "\r\n"))
	result.Edit, result.End = new(s.client.textEdit(edit)), new(s.client.position(after, end))
	return nil
}
