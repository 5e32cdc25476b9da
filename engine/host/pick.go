package host

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/pattern"
	"maestro-tools/analysis/secret"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/selector"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// Pick implements session.Inspector.
func (in Inspector) Pick(ctx context.Context, request session.PickRequest) (session.Pick, error) {
	screen, err := in.Device.Capture(ctx, device.Want{})
	if err != nil {
		return session.Pick{}, err
	}
	screen = in.nameable(screen)
	n, query := in.at(ctx, screen, image.Pt(request.X, request.Y))
	if query == nil {
		return session.Pick{}, nil
	}
	picked := session.Pick{Scroll: in.Scrolling.stepTo(n, query), Element: in.element(n)}
	if request.Command == flow.AssertVisible.Name {
		query = withValue(screen, n, query)
	}
	picked.Step = query.Step(cmp.Or(request.Command, flow.TapOn.Name))
	return picked, nil
}

// countedID matches the ids that React and its libraries count out as they render, and which shift with any change to a page.
var countedID = lazy.Regexp(`:r[0-9a-z]+:|«r[0-9a-z]+»|_r_[0-9a-z]+_|^mui-[0-9]+`)

// nameable copies a screen, without what no selector should be made of.
func (in Inspector) nameable(screen *device.Screen) *device.Screen {
	screen = mask.Screen(in.Secrets, screen)
	for n := range screen.Root.All() {
		for _, text := range []*string{&n.Text, &n.Sentence, &n.Label, &n.Hint, &n.Error} {
			if strings.Contains(*text, secret.Hidden) {
				*text = ""
			}
		}
		n.IDs = slices.DeleteFunc(n.IDs, countedID().MatchString)
	}
	return screen
}

// at finds the element that a person who points there sees, and not one behind a menu or a dialog.
func (in Inspector) at(ctx context.Context, screen *device.Screen, point image.Point) (*device.Node, *selector.Query) {
	aimer, able := in.Device.(device.Aimer)
	return selector.NewPicker(screen).At(point, func(n *device.Node) bool {
		if !able || isOpenOption(n) {
			return false
		}
		aim, err := aimer.Aim(ctx, n, point, true)
		return err == nil && aim.Cover != ""
	})
}

// isOpenOption knows an option of a page's open drop-down by the one pixel that the driver gives it.
func isOpenOption(n *device.Node) bool {
	return n.Type == "option" && hierarchy.InSight(n) && n.Shown.Size() == image.Pt(1, 1)
}

// withValue makes a selector ask for what its element shows, since an id alone passes for any value.
func withValue(screen *device.Screen, n *device.Node, q *selector.Query) *selector.Query {
	valued := *q
	if n.Checked == device.True {
		valued.Checked = device.True
	}
	text := strings.Join(strings.Fields(cmp.Or(n.Sentence, hierarchy.Name(n))), " ")
	spellings := []*string{new(pattern.Readable(text)), new(pattern.Quote(text)), q.Text}
	if text == "" {
		spellings = spellings[2:]
	}
	for _, valued.Text = range spellings {
		// An index counts the matches, which are now fewer.
		for _, valued.Index = range []*int{q.Index, nil} {
			if matches, _ := selector.Find(screen, &valued); slices.ContainsFunc(matches, func(m selector.Match) bool { return m.Node == n }) {
				return &valued
			}
		}
	}
	return q
}
