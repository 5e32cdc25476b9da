package screen

import (
	"context"
	"errors"
	"image"
	"time"

	"maestro-tools/runtime/device"
)

// Action is one change to the device.
type Action interface {
	send(ctx context.Context, dev device.Device) error
}

// effect is what an action does to the screen.
type effect int

const (
	// none leaves no transition to wait for.
	none effect = iota
	// mayShow leaves a boundary, though an unchanged screen is at rest.
	mayShow
	// shows is an input that the app should answer.
	shows
)

func effectOf(action Action) effect {
	switch action.(type) {
	case Stop, Kill, ClearState, ClearKeychain, SetPermissions, AddMedia, Reset:
		return none
	case Search, hover:
		return mayShow
	}
	return shows
}

// Do is the only way to change the device. It never overtakes a transition,
// and leaves the wait for its own, of at most budget, to whoever needs rest next.
func (s *Screen) Do(ctx context.Context, action Action, budget Budget) error {
	if err := s.Ready(ctx, nil); err != nil {
		return err
	}
	before := s.recent()
	// A page is cheap to read. A phone is not, so there the next assertion settles instead.
	if before == nil && s.idler != nil && effectOf(action) == shows && budget.limit > 0 {
		// A page that is stuck can still be left.
		brief, cancel := context.WithTimeout(ctx, SettleBudget)
		before, _ = s.capture(brief, s.want(nil))
		cancel()
	}
	return s.send(ctx, action, budget, before)
}

// Edit is Do for keys that go to a field. On a phone it settles at once, as the
// keys may still be arriving. A browser has taken them all, and what they
// bring up, such as "Searching", would be gone by the time that it is at rest.
func (s *Screen) Edit(ctx context.Context, keys Action) error {
	if err := s.Do(ctx, keys, Usual); err != nil || s.idler != nil {
		return err
	}
	return s.Ready(ctx, nil)
}

func (s *Screen) send(ctx context.Context, action Action, budget Budget, before *Capture) error {
	s.acting(action)
	// Even an attempt that fails may have changed the screen.
	s.Forget()
	err := s.noteLoss(action.send(ctx, s.dev))
	if effectOf(action) == none || is[*device.NoEffectError](err) || err == errElementMissed {
		return s.warnOf(err)
	}
	s.pending, s.loading = nil, s.loading.after(action, budget, before)
	if now := time.Now(); budget.limit > 0 {
		s.pending = &boundary{budget: budget, began: now, byAction: true, before: before, last: before, since: now}
		if effectOf(action) != mayShow {
			s.pending.dueBy = now.Add(AppDelay)
		}
	}
	return s.warnOf(err)
}

func (s *Screen) warnOf(err error) error {
	if !is[*device.WarningError](err) {
		return err
	}
	s.Warn(err.Error())
	return nil
}

// longestSeriesGap is how far apart two taps can be and still make a double tap.
const longestSeriesGap = 500 * time.Millisecond

// Tap is one tap, or several at one point.
type Tap device.Tap

// Slow taps and long presses go one by one, so that each has a deadline of its own.
func (t Tap) send(ctx context.Context, dev device.Device) error {
	if t.Hold == 0 && t.Gap <= longestSeriesGap {
		return dev.Tap(ctx, device.Tap(t))
	}
	var next time.Time
	for range 1 + t.Repeats {
		if err := device.Sleep(ctx, time.Until(next)); err != nil {
			return err
		}
		next = time.Now().Add(t.Gap)
		if err := dev.Tap(ctx, device.Tap{At: t.At, Exact: t.Exact, Hold: t.Hold}); err != nil {
			return err
		}
	}
	return nil
}

// tapElement is a tap that the driver binds to the live element.
type tapElement struct {
	node *device.Node
	at   image.Point
}

var errElementMissed = errors.New("the element is not where it was, and nothing was touched")

func (t tapElement) send(ctx context.Context, dev device.Device) error {
	outcome, err := dev.(device.TargetTapper).TapTarget(ctx, t.node, t.at)
	if err == nil && outcome != device.Tapped {
		return errElementMissed
	}
	return err
}

// The other actions are calls of the port, under its names.
type (
	hover image.Point
	Pan   device.Pan
	// Search is a pan in search of an element. At the end of a list it moves nothing.
	Search device.Pan

	Type         string
	Erase        int
	Press        device.Key
	Back         struct{}
	HideKeyboard struct{}

	Launch struct {
		App       string
		Arguments []device.Argument
	}
	Stop           struct{ App string }
	Kill           struct{ App string }
	ClearState     struct{ App string }
	ClearKeychain  struct{}
	SetPermissions struct {
		App         string
		Permissions map[string]string
	}
	OpenLink device.Link

	SetLocation     struct{ Latitude, Longitude float64 }
	SetOrientation  device.Orientation
	SetAirplaneMode bool
	SetDarkMode     bool
	AddMedia        []string
	Reset           struct{}
)

func (a hover) send(ctx context.Context, dev device.Device) error {
	return dev.(device.Aimer).Hover(ctx, image.Point(a))
}

func (a Pan) send(ctx context.Context, dev device.Device) error { return dev.Pan(ctx, device.Pan(a)) }

func (a Search) send(ctx context.Context, dev device.Device) error { return Pan(a).send(ctx, dev) }

func (a Type) send(ctx context.Context, dev device.Device) error { return dev.Type(ctx, string(a)) }

func (a Erase) send(ctx context.Context, dev device.Device) error { return dev.Erase(ctx, int(a)) }

func (a Press) send(ctx context.Context, dev device.Device) error {
	return dev.Press(ctx, device.Key(a))
}

func (Back) send(ctx context.Context, dev device.Device) error { return dev.Back(ctx) }

func (HideKeyboard) send(ctx context.Context, dev device.Device) error { return dev.HideKeyboard(ctx) }

func (a Launch) send(ctx context.Context, dev device.Device) error {
	return dev.Launch(ctx, a.App, a.Arguments)
}

func (a Stop) send(ctx context.Context, dev device.Device) error { return dev.Stop(ctx, a.App) }

func (a Kill) send(ctx context.Context, dev device.Device) error { return dev.Kill(ctx, a.App) }

func (a ClearState) send(ctx context.Context, dev device.Device) error {
	return dev.ClearState(ctx, a.App)
}

func (ClearKeychain) send(ctx context.Context, dev device.Device) error {
	return dev.ClearKeychain(ctx)
}

func (a SetPermissions) send(ctx context.Context, dev device.Device) error {
	return dev.SetPermissions(ctx, a.App, a.Permissions)
}

func (a OpenLink) send(ctx context.Context, dev device.Device) error {
	return dev.OpenLink(ctx, device.Link(a))
}

func (a SetLocation) send(ctx context.Context, dev device.Device) error {
	return dev.SetLocation(ctx, a.Latitude, a.Longitude)
}

func (a SetOrientation) send(ctx context.Context, dev device.Device) error {
	return dev.SetOrientation(ctx, device.Orientation(a))
}

func (a SetAirplaneMode) send(ctx context.Context, dev device.Device) error {
	return dev.SetAirplaneMode(ctx, bool(a))
}

func (a SetDarkMode) send(ctx context.Context, dev device.Device) error {
	return dev.SetDarkMode(ctx, bool(a))
}

func (a AddMedia) send(ctx context.Context, dev device.Device) error { return dev.AddMedia(ctx, a) }

func (Reset) send(ctx context.Context, dev device.Device) error {
	if resetter, able := dev.(device.Resetter); able {
		return resetter.Reset(ctx)
	}
	return nil
}
