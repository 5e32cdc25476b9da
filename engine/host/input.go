package host

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"maestro-tools/engine/selector"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
)

// Input implements session.Inspector.
func (in Inspector) Input(ctx context.Context, input session.Input) (field session.Field, err error) {
	switch {
	case input.Erase > 0:
		return field, in.Device.Erase(ctx, input.Erase)
	case input.Text == "":
		return field, in.scroll(ctx, image.Pt(input.X, input.Y), image.Point(input.Scroll))
	}
	screen, err := in.Device.Capture(ctx, device.Want{Focus: true})
	if err != nil {
		return field, err
	}
	var focused *device.Node
	for n := range screen.Root.All() {
		if n.Focused == device.True {
			focused = n
		}
		// Where nothing tells what has the focus, any password field may.
		field.Password = field.Password || n.Password
	}
	if focused != nil {
		field.Password = focused.Password
	}
	if screen.Platform == device.Web && (focused == nil || focused.Editable == device.False) {
		return field, errors.New("no field has the focus; click one before you type")
	}
	return field, in.Device.Type(ctx, input.Text)
}

func (in Inspector) scroll(ctx context.Context, at, by image.Point) error {
	screen, err := in.Device.Capture(ctx, device.Want{})
	if err != nil {
		return err
	}
	in.Scrolling.note(screen, by)
	to := at.Sub(by)
	// A finger cannot leave the screen.
	if v := screen.Viewport; screen.Platform != device.Web {
		to = image.Pt(min(max(to.X, v.Min.X), v.Max.X-1), min(max(to.Y, v.Min.Y), v.Max.Y-1))
	}
	return in.Device.Pan(ctx, device.Pan{Origin: at, Delta: to.Sub(at), Duration: 400 * time.Millisecond, Profile: device.EndpointHold, Scroll: true})
}

// Scrolling remembers how a person has scrolled. That is no step of its own: a distance means
// little on another screen, so the step is written once it is known what they were looking for.
type Scrolling struct {
	// before is the screen as it was when they began, and moved how far they have gone since.
	before *device.Screen
	moved  image.Point
	// after is the screen on which they stopped and took a step, or nil.
	after *device.Screen
}

func (s *Scrolling) note(screen *device.Screen, by image.Point) {
	if s.before == nil || s.after != nil {
		*s = Scrolling{before: screen}
	}
	s.moved = s.moved.Add(by)
}

// Stop notes that a step is about to run on the device, which ends any scrolling.
func (s *Scrolling) Stop(ctx context.Context, dev device.Device) {
	if s.before != nil && s.after == nil && dev != nil {
		s.after, _ = dev.Capture(ctx, device.Want{}) // the step will say what is wrong with the device
	}
}

// stepTo is the `scrollUntilVisible` for an element that the scrolling revealed, or empty. A second
// element needs one too, since a run stops scrolling as soon as the first is in sight.
func (s *Scrolling) stepTo(n *device.Node, q *selector.Query) string {
	shows := func(screen *device.Screen) bool {
		matches, _ := selector.Find(screen, q)
		return len(matches) > 0
	}
	if s.before == nil || shows(s.before) || s.after != nil && !shows(s.after) {
		return ""
	}
	step := "- scrollUntilVisible:\n    " + strings.ReplaceAll(strings.TrimPrefix(q.Step("element"), "- "), "\n", "\n  ")
	switch x, y := s.moved.X, s.moved.Y; {
	case x*x > y*y && x > 0:
		step += "\n    direction: RIGHT"
	case x*x > y*y:
		step += "\n    direction: LEFT"
	case y < 0:
		step += "\n    direction: UP"
	}
	// An element that is cut off may be too large ever to show whole.
	if whole := n.Bounds.Dx() * n.Bounds.Dy(); n.Shown != n.Bounds && whole > 0 {
		step += fmt.Sprintf("\n    visibilityPercentage: %d", max(1, 10*(10*n.Shown.Dx()*n.Shown.Dy()/whole)))
	}
	return step
}
