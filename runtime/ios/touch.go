package ios

import (
	"context"
	"image"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

func (d *iphone) Tap(ctx context.Context, tap device.Tap) error {
	return d.agent.Do(ctx, func(s *webdriver.Session) error { return s.Tap(ctx, tap) })
}

func (d *iphone) Pan(ctx context.Context, pan device.Pan) error {
	return d.agent.Do(ctx, func(s *webdriver.Session) error { return s.Pan(ctx, pan) })
}

func (d *iphone) TapTarget(ctx context.Context, node *device.Node, at image.Point) (outcome device.TargetOutcome, err error) {
	owner, inOverlay := d.owners[node]
	if !inOverlay {
		return d.tapLive(ctx, node, at)
	}
	err = d.agent.inApp(ctx, owner, func() error {
		outcome, err = d.tapLive(ctx, node, at)
		return err
	})
	return outcome, err
}

func (d *iphone) tapLive(ctx context.Context, node *device.Node, at image.Point) (device.TargetOutcome, error) {
	found, err := d.agent.find(ctx, predicate(node))
	switch {
	case webdriver.Reported(err): // as when the screen changes under the query
		return device.Missing, nil
	case err != nil:
		return 0, err
	case len(found) == 0:
		return device.Missing, nil
	case len(found) > 1:
		return device.Ambiguous, nil
	case found[0].Rect.bounds() != node.Bounds:
		return device.Moved, nil
	}
	// The agent looks the element up again, and raises these two before it touches.
	err = d.agent.tap(ctx, found[0], at.Sub(node.Bounds.Min))
	if webdriver.Is(err, webdriver.StaleElement) || webdriver.Is(err, webdriver.InvalidArgument) {
		return device.Missing, nil
	}
	if err != nil {
		return 0, err
	}
	return device.Tapped, nil
}

var literal = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// predicate is an NSPredicate for everything that a selector can have matched in n.
func predicate(n *device.Node) string {
	var terms []string
	require := func(attribute, value string) {
		if value != "" {
			terms = append(terms, attribute+` == "`+literal.Replace(value)+`"`)
		}
	}
	require("type", typePrefix+n.Type)
	for _, id := range n.IDs {
		require("name", id)
	}
	require("label", n.Label)
	require("value", n.Text)
	require("placeholderValue", n.Hint)
	return strings.Join(terms, " AND ")
}
