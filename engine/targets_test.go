package engine

import (
	"context"
	"image"
	"testing"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

// amended changes the rows of each capture, knowing how long the flow has run.
func amended(dev *fake.Device, change func(rows []*device.Node, age time.Duration)) *fake.Device {
	dev.Amend = func(s *device.Screen, _ device.Want) { change(s.Root.Children, time.Since(dev.Calls[0].At)) }
	return dev
}

func disabledFor(limit time.Duration) *fake.Device {
	return amended(fake.New("A"), func(rows []*device.Node, age time.Duration) { rows[0].Enabled = device.FlagOf(age >= limit) })
}

func TestATapWaitsUntilItsTargetIsEnabled(t *testing.T) {
	play(t, disabledFor(time.Second), "- tapOn: A").statuses("tapOn passed").only("tap", tapA).takes(time.Second + poll)
	play(t, disabledFor(time.Hour), "- tapOn: A").passes().warns("disabled").only("tap", tapA).takes(settleBudget)
	play(t, disabledFor(time.Hour), "- tapOn: {text: A, enabled: false}").statuses("tapOn passed").takes(0)
	play(t, disabledFor(time.Hour), "- tapOn: {point: '5,5'}").statuses("tapOn passed").takes(0)
	t.Run("through the live element too", func(t *testing.T) {
		play(t, disabledFor(time.Second), "- assertVisible: A\n- tapOn: A", answering(device.Tapped)).takes(time.Second + poll)
	})
	t.Run("and its label's button", func(t *testing.T) {
		dev := amended(fake.New("x"), func(rows []*device.Node, _ time.Duration) {
			rows[0].Clickable, rows[0].Enabled = device.True, device.False
			rows[0].Children = []*device.Node{{Text: "A", Bounds: rows[0].Bounds, Shown: rows[0].Shown, Enabled: device.True}}
		})
		play(t, dev, "- tapOn: A").warns("disabled")
	})
}

func TestATapOnWhatNeverStopsMovingWarns(t *testing.T) {
	dev := amended(fake.New("A"), func(rows []*device.Node, age time.Duration) { rows[0].Shown.Min.X += int(age / (100 * ms)) })
	dev.Show = ticking("A").Show
	play(t, dev, "- back\n- tapOn: A").passes().warns("still moving").takes(settleBudget)
	play(t, ticking("A"), "- back\n- tapOn: A").statuses("back passed", "tapOn passed")
}

// pointing is a browser whose aim is the test's.
type pointing struct {
	idler
	aim func(*device.Node, time.Duration) device.Aim
}

func (p pointing) Aim(_ context.Context, n *device.Node, at image.Point, _ bool) (device.Aim, error) {
	aim := p.aim(n, time.Since(p.Calls[0].At))
	if aim.At == (image.Point{}) {
		aim.At = at
	}
	return aim, nil
}

func (p pointing) Hover(ctx context.Context, at image.Point) error { return p.Note(ctx, "hover", at) }

func aiming(aim func(*device.Node, time.Duration) device.Aim) setUp {
	return func(tr *trial, _ *Options) device.Device { return pointing{idler{browser(tr.dev), 0}, aim} }
}

// firstUnder covers the first row with an area, for a time.
func firstUnder(cover image.Rectangle, limit time.Duration) setUp {
	return aiming(func(n *device.Node, age time.Duration) device.Aim {
		if n.Bounds.Min.Y == 0 && age < limit {
			return device.Aim{Cover: "<div>", CoverBounds: cover}
		}
		return device.Aim{}
	})
}

func TestATapWaitsUntilItsTargetIsUncovered(t *testing.T) {
	backdrop, toast := image.Rect(0, 0, 400, 800), image.Rect(0, 0, 400, 50)
	play(t, fake.New("A"), "- tapOn: A", firstUnder(backdrop, time.Second)).statuses("tapOn passed").only("tap hover", tapA).takes(time.Second)
	play(t, fake.New("A"), "- tapOn: A", firstUnder(backdrop, time.Hour)).passes().warns("covered by <div>").only("tap", tapA).takes(settleBudget)
	t.Run("a dialog's own match takes it at once", func(t *testing.T) {
		play(t, fake.New("A", "A"), "- tapOn: A", firstUnder(backdrop, time.Hour)).statuses("tapOn passed").only("tap", tapB).takes(0)
	})
	t.Run("a toast's does not", func(t *testing.T) {
		play(t, fake.New("A", "A"), "- tapOn: A", firstUnder(image.Rect(0, 0, 400, 100), time.Second)).only("tap", tapA)
	})
	t.Run("a match elsewhere only after the wait", func(t *testing.T) {
		play(t, fake.New("A", "A"), "- tapOn: A", firstUnder(toast, time.Second)).statuses("tapOn passed").only("tap hover", "hover (0,0)", tapA)
		play(t, fake.New("A", "A"), "- tapOn: A", firstUnder(toast, time.Hour)).warns("went to the next").only("tap", tapB)
	})
	t.Run("it goes where the driver found room", func(t *testing.T) {
		play(t, fake.New("A"), "- tapOn: A", aiming(func(*device.Node, time.Duration) device.Aim { return device.Aim{At: image.Pt(3, 4)} })).only("tap", "tap (3,4)")
	})
	t.Run("and waits for what the driver sees moving", func(t *testing.T) {
		play(t, fake.New("A"), "- tapOn: A", aiming(func(_ *device.Node, age time.Duration) device.Aim { return device.Aim{Moving: age < time.Second} })).takes(time.Second)
	})
}

func TestOnlyATapHoversToRevealItsTarget(t *testing.T) {
	rowsWithButtons := func() *fake.Device {
		dev := fake.New("First", "Second")
		return amended(dev, func(rows []*device.Node, _ time.Duration) {
			hovers := dev.Named("hover")
			for i, row := range rows {
				box := image.Rect(300, row.Bounds.Min.Y, 400, row.Bounds.Max.Y)
				under := hovers != nil && hovers[0] == "hover "+device.Centre(row.Bounds).String()
				row.Children = []*device.Node{{Text: "Archive", Bounds: box, Shown: box, Hidden: !under, Handle: i}}
			}
		})
	}
	free := firstUnder(image.Rectangle{}, 0)
	play(t, rowsWithButtons(), "- tapOn: Archive", free).passes().only("hover tap", "hover (200,25)", "tap (350,25)")
	play(t, rowsWithButtons(), "- tapOn: {text: Archive, index: 1}", free).passes().only("hover tap", "hover (200,75)", "tap (350,75)")
	play(t, rowsWithButtons(), "- tapOn: {text: Archive, optional: true}", free).passes().only("hover tap")
	play(t, rowsWithButtons(), "- assertVisible: Archive", free).fails("flow.yaml:3", "nothing").only("hover")
}

func TestTypingWaitsForAFieldWithTheFocus(t *testing.T) {
	focusedAfter := func(limit time.Duration, editable device.Flag) *fake.Device {
		return amended(lively("A"), func(rows []*device.Node, age time.Duration) {
			rows[0].Focused, rows[0].Editable = device.FlagOf(age >= limit), editable
		})
	}
	for _, step := range []string{"inputText: a", "eraseText"} {
		tr := play(t, focusedAfter(time.Second, device.Unknown), "- "+step).takes(time.Second + 3*poll)
		if end := tr.of("stepEnd")[0]; end.Status != "passed" {
			t.Errorf("%s has %s: %s", step, end.Status, end.Message)
		}
		play(t, focusedAfter(time.Hour, device.True), "- "+step).passes().warns("focus").takes(settleBudget + 2*poll)
		play(t, focusedAfter(0, device.False), "- "+step).passes().warns("focus")
	}
	t.Run("unless the platform does not tell", func(t *testing.T) {
		play(t, lively("A"), "- inputText: a").statuses("inputText passed").takes(2 * poll)
	})
}

func TestIOSIsAskedForTheFocusOnlyWhereItMatters(t *testing.T) {
	dev := iPhone(lively("A"))
	var asked []string
	dev.Amend = func(s *device.Screen, want device.Want) {
		asked = append(asked, map[bool]string{true: "focus", false: "-"}[want.Focus])
		if want.Focus {
			s.Root.Children[0].Focused = device.True
		}
	}
	play(t, dev, "- assertVisible: A\n- assertVisible: {focused: true}\n- stopApp\n- inputText: a").passes().same("captures", asked, []string{"-", "focus", "focus", "-", "-"})
}
