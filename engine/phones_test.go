package engine

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

// beside adds to whatever dev shows. extra is given the time since the first tap, which is negative before it.
func beside(dev *fake.Device, extra func(sinceTap time.Duration) []*device.Node) *fake.Device {
	show := dev.Show
	dev.Show = func() []*device.Node {
		since := -time.Hour
		if i := slices.IndexFunc(dev.Calls, func(c fake.Call) bool { return c.Name == "tap" }); i >= 0 {
			since = time.Since(dev.Calls[i].At)
		}
		return append(show(), extra(since)...)
	}
	return dev
}

func label(text string) *device.Node {
	return &device.Node{Text: text, Bounds: image.Rect(0, 700, 10*len(text), 720)}
}

func TestAChangeThatTheInputDidNotCauseIsNoAnswer(t *testing.T) {
	bar := func(icons ...*device.Node) *device.Node { return &device.Node{System: true, Children: icons} }
	row := func(text string) *device.Node {
		next := label("left")
		next.Bounds = next.Bounds.Add(image.Pt(10*len(text), 0))
		return &device.Node{Children: []*device.Node{label(text), next}}
	}
	for name, states := range map[string][2][]*device.Node{
		"an icon in the status bar":       {{bar()}, {bar(label("New mail"))}},
		"a toast that goes":               {{bar(label("Saved"))}, nil},
		"a timer":                         {{label("0:41")}, {label("0:42")}},
		"a timer in another script":       {{label("٤١")}, {label("٤٢")}},
		"a timer that changes its words":  {{label("1 second ago")}, {label("2 seconds ago")}},
		"a timer that moves what follows": {{row("10 s")}, {row("9 s")}},
		"two timers":                      {{label("0:41"), label("-2:19")}, {label("0:42"), label("-2:18")}},
		"a timer on iOS":                  {{{Label: "0:41", IDs: []string{"0:41"}}}, {{Label: "0:42", IDs: []string{"0:42"}}}},
		"running dots":                    {{label("Syncing.")}, {label("Syncing..")}},
	} {
		t.Run(name, func(t *testing.T) {
			phone := func() *fake.Device {
				return beside(after(fake.New("Pay"), "tap", 700*ms, "Error"), func(since time.Duration) []*device.Node {
					if since < 0 {
						return states[0]
					}
					return states[1]
				})
			}
			play(t, phone(), "- tapOn: Pay\n- assertNotVisible: Error").fails("flow.yaml:4", "still on the screen")
			play(t, phone(), "- tapOn: Pay\n- assertVisible: Pay").fails("flow.yaml:4", "nothing")
		})
	}
}

func TestWhatWasChangingBeforeTheInputIsNoAnswer(t *testing.T) {
	dev := after(fake.New("Pay"), "tap", 700*ms, "Error")
	beside(dev, func(time.Duration) []*device.Node {
		return []*device.Node{label([]string{"Shoes", "Hats", "Bags"}[time.Since(dev.Calls[0].At)/(1100*ms)%3])}
	})
	play(t, dev, "- extendedWaitUntil: {visible: Tip, timeout: 2100, optional: true}\n- tapOn: Pay\n- assertNotVisible: Error").fails("flow.yaml:5", "still on the screen")
}

func TestAnAnswerBesideATimerStillEndsTheWait(t *testing.T) {
	dev := beside(after(fake.New("Pay"), "tap", 0, "Paid"), func(since time.Duration) []*device.Node {
		return []*device.Node{label(fmt.Sprint(int(since.Seconds())))}
	})
	play(t, dev, "- tapOn: Pay\n- assertNotVisible: Error").passes().takes(poll)
}

func TestARippleInThePictureIsNoAnswer(t *testing.T) {
	dev := after(fake.New("Pay"), "tap", 700*ms, "Error")
	dev.Shade = func() uint8 { return uint8(min(len(dev.Named("screenshot")), 3)) }
	play(t, dev, "- tapOn: Pay\n- waitForAnimationToEnd\n- assertNotVisible: Error").fails("flow.yaml:5", "still on the screen")
}

// spinning shows a spinner between two times, counted from the first tap.
func spinning(dev *fake.Device, from, to time.Duration) *fake.Device {
	return beside(dev, func(since time.Duration) []*device.Node {
		if since < from || since >= to {
			return nil
		}
		return []*device.Node{{Spinner: true, Label: "Wait", Bounds: image.Rect(180, 380, 220, 420)}}
	})
}

func TestAVerdictWaitsForTheSpinnerThatTheInputBroughtUp(t *testing.T) {
	paying := func() *fake.Device {
		return spinning(after(fake.New("Pay"), "tap", 4*time.Second, "Error"), 0, 4*time.Second)
	}
	for _, between := range []string{"assertTrue: x", "hideKeyboard", "assertVisible: Wait", "waitForAnimationToEnd", "extendedWaitUntil: {visible: Tip, timeout: 2500, optional: true}"} {
		play(t, paying(), "- tapOn: Pay\n- "+between+"\n- assertNotVisible: Error").fails("flow.yaml:5", "still on the screen")
	}
	play(t, paying(), "- tapOn: Pay\n- assertVisible: Pay").fails("flow.yaml:4", "nothing")

	t.Run("but what is new counts at once", func(t *testing.T) {
		play(t, paying(), "- tapOn: Pay\n- assertVisible: Wait").passes().takes(0)
		play(t, paying(), "- tapOn: Pay\n- waitForAnimationToEnd\n- assertVisible: Wait").passes()
		play(t, spinning(fake.New("Splash"), -time.Hour, 0), "- launchApp\n- assertVisible: Splash").passes().takes(appDelay)
	})
	t.Run("and an action does not wait", func(t *testing.T) {
		play(t, paying(), "- tapOn: Pay\n- back").passes().takes(2 * poll)
	})
	t.Run("nor does a verdict once it has gone", func(t *testing.T) {
		play(t, spinning(fake.New("Pay"), 0, time.Second), "- tapOn: Pay\n- assertNotVisible: Error").passes().takes(time.Second+poll).statuses("tapOn passed", "assertNotVisible passed")
	})
}

func TestASpinnerThatStaysIsWaitedForOnceAndWarnedOf(t *testing.T) {
	const flow = "\n- assertNotVisible: Error\n- assertNotVisible: Error"
	play(t, spinning(fake.New("Pay"), 0, time.Hour), "- tapOn: Pay"+flow).passes().warns("spinner").takes(screen.LoadingBudget)
	play(t, spinning(fake.New("Pay"), 0, time.Hour), "- tapOn: {text: Pay, waitToSettleTimeoutMs: 300}"+flow).passes().warns("spinner").takes(300 * ms)
}

func TestASpinnerThatWasThereBeforeIsNotBusy(t *testing.T) {
	dev := spinning(after(fake.New("Pay"), "tap", 0, "Paid"), -time.Hour, time.Hour)
	tr := play(t, dev, "- assertNotVisible: Error\n- tapOn: Pay\n- assertNotVisible: Error").passes().takes(poll)
	if slices.ContainsFunc(tr.of(event.StepEnd), func(e event.Event) bool { return e.Status == event.Warned }) {
		t.Error("a step was warned")
	}
}

func TestAScreenshotWaitsForAFade(t *testing.T) {
	fading := func(length time.Duration) *fake.Device {
		dev := after(fake.New("Open"), "tap", 0, "Dialog")
		dev.Shade = func() uint8 {
			if i := slices.IndexFunc(dev.Calls, func(c fake.Call) bool { return c.Name == "tap" }); i >= 0 {
				return uint8(255 * min(time.Since(dev.Calls[i].At), length) / length)
			}
			return 0
		}
		return dev
	}
	// The picture from before the tap is what the first moments of the fade look like.
	play(t, fading(1900*ms), "- takeScreenshot: {path: a}\n- tapOn: Open\n- assertScreenshot: a").fails("flow.yaml:5", "pixels match")
	play(t, fading(time.Second), "- tapOn: Open\n- takeScreenshot: a\n- waitForAnimationToEnd\n- assertScreenshot: a").passes()

	t.Run("for no longer than a settle", func(t *testing.T) {
		dev := fake.New()
		dev.Shade = func() uint8 { return uint8(len(dev.Calls)) }
		play(t, dev, "- takeScreenshot: a").passes().takes(settleBudget)
	})
}

func TestAnAbsenceOnIOSTakesInTheStatusBar(t *testing.T) {
	dev := iPhone(fake.New("A"))
	dev.Amend = func(s *device.Screen, want device.Want) {
		if want.Thorough {
			s.Root.Children[0].Text = "Return to Shop"
		}
	}
	play(t, dev, "- back\n- assertNotVisible: Return to .*").fails("flow.yaml:4", "still on the screen")
}
