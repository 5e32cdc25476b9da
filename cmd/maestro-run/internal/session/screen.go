package session

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/pattern"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/engine"
	"maestro-tools/engine/event/live"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

func (l Loan) screen(ctx context.Context, request live.ScreenRequest) (reply live.Screen, err error) {
	var query *selector.Query
	var css []string
	if request.Selector != "" {
		if query, err = l.query(ctx, request.Selector); err != nil {
			reply.Problem = l.Secrets.Mask(err.Error())
		} else {
			css = query.CSSQueries()
		}
	}
	screen, err := l.Device.Capture(ctx, device.Want{CSS: css, Focus: true})
	if err != nil && css != nil {
		reply.Problem, query = l.Secrets.Mask(err.Error()), nil
		screen, err = l.Device.Capture(ctx, device.Want{})
	}
	if err != nil {
		return reply, err
	}
	reply.Viewport = hierarchy.Bounds(screen.Viewport)
	if query != nil {
		l.match(&reply, screen, query)
	}
	if request.Elements && screen.Root != nil {
		for n := range screen.Root.All() {
			if e := l.element(n); hierarchy.InSight(n) && (e.TextValue != "" || e.IDValue != "") {
				reply.Elements = append(reply.Elements, e)
			}
		}
	}
	if request.Screenshot {
		reply.PNG, err = l.Device.Screenshot(ctx)
	}
	return reply, err
}

// query reads a selector as a tap would. It looks variables up, but runs no
// expression: a cursor that passes over one must change nothing.
func (l Loan) query(ctx context.Context, yaml string) (*selector.Query, error) {
	parsed := flow.ParseSteps(source.NewFile("selector", "tapOn:\n  "+strings.ReplaceAll(yaml, "\n", "\n  ")))
	if fault := parsed.Diagnostics.FirstError(); fault != nil {
		return nil, errors.New(fault.Message)
	}
	s := flow.TapOn.Args(append(parsed.Steps, nil)[0])
	if s == nil || !s.HasCriteria() {
		return nil, errors.New("this names no element")
	}
	return engine.Query(s, func(p *flow.Placeholder) (string, error) {
		if p.Kind != flow.PathLookup || l.Variables == nil {
			return "", errors.New("`${" + p.Code + "}` is only known in a run")
		}
		return l.Variables.Evaluator(ctx)(p)
	})
}

func (l Loan) match(reply *live.Screen, screen *device.Screen, query *selector.Query) {
	matches, err := selector.Find(screen, query)
	if err != nil {
		reply.Problem = l.Secrets.Mask(err.Error())
	} else if len(matches) == 0 {
		reply.NearMisses = selector.NearMisses(mask.Screen(l.Secrets, screen), mask.Query(l.Secrets, query))
	}
	for _, match := range matches {
		reply.Matches = append(reply.Matches, l.element(match.Node))
	}
}

func (l Loan) element(n *device.Node) live.Element {
	e := live.Element{Type: n.Type, Bounds: hierarchy.Bounds(cmp.Or(n.Shown, n.Bounds))}
	e.Text, e.TextValue = l.spell(hierarchy.Name(n))
	if len(n.IDs) > 0 {
		e.ID, e.IDValue = l.spell(n.IDs[0])
	}
	return e
}

// spell gives no value for a text that holds a secret, since it would end up in a file.
func (l Loan) spell(text string) (shown, value string) {
	if shown = l.Secrets.Mask(text); shown != text || strings.TrimSpace(text) == "" {
		return shown, ""
	}
	return shown, syntax.Scalar(pattern.Readable(strings.ReplaceAll(text, "\n", " ")))
}

func (l Loan) pick(ctx context.Context, request live.PickRequest) (live.Pick, error) {
	screen, err := l.Device.Capture(ctx, device.Want{})
	if err != nil {
		return live.Pick{}, err
	}
	screen = mask.Screen(l.Secrets, screen)
	for n := range screen.Root.All() {
		// These are copies. What is masked must not be selected by.
		for _, text := range []*string{&n.Text, &n.Label, &n.Hint} {
			if strings.Contains(*text, secret.Hidden) {
				*text = ""
			}
		}
	}
	n, query := selector.NewPicker(screen).At(image.Pt(request.X, request.Y))
	if query == nil {
		return live.Pick{}, nil
	}
	return live.Pick{Step: query.Step(cmp.Or(request.Command, flow.TapOn.Name)), Element: l.element(n)}, nil
}
