package host

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/pattern"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/engine"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/selector"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// Inspector is an idle device, and what its last flow knew.
type Inspector struct {
	Device    device.Device
	Variables *engine.Variables
	Secrets   *secret.Set
	Scrolling *Scrolling
}

const blankPage = "about:blank"

// Screen implements session.Inspector.
func (in Inspector) Screen(ctx context.Context, request session.ScreenRequest) (reply session.Screen, err error) {
	var query *selector.Query
	var css []string
	if request.Selector != "" {
		query, err = in.query(ctx, request.Selector)
		if err != nil {
			reply.Problem = in.Secrets.Mask(err.Error())
		} else {
			css = query.CSSQueries()
		}
	}
	screen, err := in.Device.Capture(ctx, device.Want{CSS: css, Focus: true})
	if err != nil && css != nil {
		reply.Problem, query = in.Secrets.Mask(err.Error()), nil
		screen, err = in.Device.Capture(ctx, device.Want{})
	}
	if err != nil {
		return reply, err
	}
	reply.Viewport = hierarchy.Bounds(screen.Viewport)
	if page, able := in.Device.(device.Journal); able {
		reply.Blank = cmp.Or(page.Address(), blankPage) == blankPage
	}
	if query != nil {
		in.match(&reply, screen, query)
	}
	if request.Elements && screen.Root != nil {
		for n := range screen.Root.All() {
			if e := in.element(n); hierarchy.InSight(n) && (e.TextValue != "" || e.IDValue != "") {
				reply.Elements = append(reply.Elements, e)
			}
		}
	}
	if request.Outline && screen.Root != nil {
		reply.Outline = in.outline(ctx, screen)
	}
	if request.Screenshot {
		for n := range screen.Root.All() {
			if isOpenOption(n) {
				reply.Options = append(reply.Options, in.element(n))
			}
		}
		reply.PNG, err = in.Device.Screenshot(ctx)
	}
	return reply, err
}

// query reads a selector as a tap would. It looks variables up, but runs no
// expression: a cursor that passes over one must change nothing.
func (in Inspector) query(ctx context.Context, yaml string) (*selector.Query, error) {
	parsed := flow.ParseSteps(source.NewFile("selector", "tapOn:\n  "+strings.ReplaceAll(yaml, "\n", "\n  ")))
	if fault := parsed.Diagnostics.FirstError(); fault != nil {
		return nil, errors.New(fault.Message)
	}
	s := flow.TapOn.Args(append(parsed.Steps, nil)[0])
	if s == nil || !s.HasCriteria() {
		return nil, errors.New("this names no element")
	}
	return engine.Query(s, func(p *flow.Placeholder) (string, error) {
		if p.Kind != flow.PathLookup || in.Variables == nil {
			return "", errors.New("`${" + p.Code + "}` is only known in a run")
		}
		return in.Variables.Evaluator(ctx)(p)
	})
}

func (in Inspector) match(reply *session.Screen, screen *device.Screen, query *selector.Query) {
	matches, err := selector.Find(screen, query)
	if err != nil {
		reply.Problem = in.Secrets.Mask(err.Error())
	} else if len(matches) == 0 {
		reply.NearMisses = selector.NearMisses(mask.Screen(in.Secrets, screen), mask.Query(in.Secrets, query))
	}
	for _, match := range matches {
		reply.Matches = append(reply.Matches, in.element(match.Node))
	}
}

func (in Inspector) element(n *device.Node) session.Element {
	e := session.Element{Type: n.Type, Bounds: hierarchy.Bounds(cmp.Or(n.Shown, n.Bounds))}
	e.Text, e.TextValue = in.spell(hierarchy.Name(n))
	if len(n.IDs) > 0 {
		e.ID, e.IDValue = in.spell(n.IDs[0])
	}
	return e
}

// spell gives no value for a text that holds a secret, since it would end up in a file.
func (in Inspector) spell(text string) (shown, value string) {
	shown = in.Secrets.Mask(text)
	if strings.Contains(shown, secret.Hidden) || strings.TrimSpace(text) == "" {
		return shown, ""
	}
	return shown, syntax.Scalar(pattern.Readable(strings.ReplaceAll(text, "\n", " ")))
}
