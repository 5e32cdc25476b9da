package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

const ms = time.Millisecond

// slow is a phone whose app gives its replies in turn, one to each input.
func slow(app *fake.App, replies ...fake.Reply) *fake.Device {
	dev := fake.New()
	dev.Show = app.Show
	dev.On = func(c fake.Call) error {
		if c.Mutates() && c.Name != "stop" && c.Name != "permissions" && len(replies) > 0 {
			app.Answer(replies[0])
			replies = replies[1:]
		}
		return nil
	}
	return dev
}

func inBrowser(app *fake.App) setUp {
	return func(tr *trial, _ *Options) device.Device { return fake.Browser{Device: browser(tr.dev), App: app} }
}

// The model app shows some of four labels, and others after each input. Its truth is what it shows at rest.
func TestVerdictsAreTheTruthOfASlowApp(t *testing.T) {
	labels := []string{"P", "Q", "R", "S"}
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		upTo := func(most time.Duration) time.Duration {
			return oneOf(random, 0, time.Duration(random.Int64N(int64(most))))
		}
		rows := func() []string {
			return append([]string{"Go"}, slices.DeleteFunc(slices.Clone(labels), func(string) bool { return random.IntN(2) == 0 })...)
		}
		onWeb, app := random.IntN(2) == 0, fake.NewApp(rows()...)
		dev, longestDelay, driver := fake.New(), appDelay, with(func(*Options) {})
		if onWeb {
			longestDelay, driver = 5*time.Second, inBrowser(app)
		}
		dev.Show, dev.CaptureTime = app.Show, upTo(300*ms)
		failAt := oneOf(random, -1, -1, random.IntN(200))
		dev.On = func(c fake.Call) error {
			if c.Name == "capture" && len(dev.Calls) == failAt {
				return errors.New("the capture failed")
			}
			if c.Mutates() && app.Activity() > device.Decorating && !slices.Equal(texts(app.Show()), app.Rows()) {
				t.Errorf("%s overtook the app", c)
			}
			if c.Mutates() && c.Name != "stop" && c.Name != "permissions" {
				app.Answer(fake.Reply{Delay: upTo(longestDelay), Transition: upTo(900 * ms), Decoration: upTo(500 * ms), Rows: rows()})
			}
			return nil
		}

		var steps strings.Builder
		for range 20 {
			fmt.Fprintf(&steps, "- %s\n", strings.ReplaceAll(oneOf(random,
				"tapOn: Go", "tapOn: Go", "tapOn: {point: '1,1'}", "back", "launchApp", "inputText: a", "scroll", "runScript: a.js",
				"assertVisible: {text: X, optional: true}", "assertNotVisible: {text: X, optional: true}", "extendedWaitUntil: {visible: X, timeout: 0, optional: true}",
				"runFlow: {when: {visible: X}, commands: []}", "runFlow: {when: {notVisible: X}, commands: []}",
			), "X", oneOf(random, labels...)))
		}
		tr := play(t, dev, steps.String()+"-- a.js --\n", driver, func(_ *trial, o *Options) device.Device {
			record := o.Observer
			o.Observer = func(e event.Event) {
				record(e)
				label := slices.IndexFunc(labels, func(label string) bool { return strings.Contains(e.Source, ": "+label) })
				if e.Kind != event.StepEnd || label < 0 || e.Status == event.Failed {
					return
				}
				holds := slices.Contains(app.Rows(), labels[label]) != strings.Contains(e.Source, "otVisible")
				if holds != (e.Status == event.Passed) {
					t.Errorf("line %d, %s, has %s, and at rest the app shows %v", e.Line, e.Source, e.Status, app.Rows())
				}
			}
			return nil
		})
		if failed := failAt > 0 && failAt <= len(dev.Calls) && dev.Calls[failAt-1].Name == "capture"; tr.result.Status == event.Failed && !failed {
			t.Errorf("the flow failed: %s", tr.end().Message)
		} else if failed && !onWeb && tr.result.Status != event.Failed {
			t.Error("a capture failed, and the flow did not")
		}
	})
}

func texts(nodes []*device.Node) (list []string) {
	for _, n := range nodes {
		list = append(list, n.Text)
	}
	return list
}

func TestAToastIsCaughtBeforeItGoes(t *testing.T) {
	toast := func() *fake.Device {
		return after(after(ticking("Save"), "tap", 0, "Save", "Saved"), "tap", 150*ms, "Save")
	}
	for _, driver := range []setUp{with(func(*Options) {}), busyFor(time.Second)} {
		play(t, toast(), "- tapOn: Save\n- assertVisible: Saved", driver).passes().takes(0)
		play(t, toast(), "- tapOn: Save\n- runFlow: {when: {visible: Saved}, commands: [back]}", driver).only("back", "back")
	}
}

func TestAPageIsReadBeforeAKeySoThatItsToastIsNew(t *testing.T) {
	dev := after(after(fake.New("Form"), "press", 0, "Saved"), "press", 150*ms)
	play(t, dev, "- pressKey: Enter\n- assertVisible: Saved", busyFor(time.Second)).passes().calls("capture", "press enter", "capture")
}

func TestAMatchCountsAtRestWhenNothingTellsWhetherItIsNew(t *testing.T) {
	outgoing := func(action string) *fake.Device { return after(fake.New("Old"), action, 500*ms, "New") }
	play(t, outgoing("back"), "- back\n- assertVisible: Old").fails("flow.yaml:4", "nothing")
	// What a capture from before a launch, or one from long ago, lacked may have come since.
	play(t, after(after(fake.New("Home"), "launch", 0, "Old"), "launch", 500*ms), "- assertVisible: Home\n- launchApp\n- assertVisible: Old").fails("flow.yaml:5", "nothing")
	dev := after(after(fake.New("Home"), "record", time.Second, "Old"), "back", 500*ms)
	play(t, dev, "- startRecording: a\n- assertVisible: Home\n- stopRecording\n- back\n- assertVisible: Old").fails("flow.yaml:7", "nothing")

	t.Run("as for a query that the capture before was not taken for", func(t *testing.T) {
		dev := after(fake.New("A"), "tap", 500*ms)
		dev.Amend = func(s *device.Screen, want device.Want) {
			for _, row := range s.Root.Children {
				row.CSS = want.CSS
			}
		}
		play(t, dev, "- tapOn: A\n- assertVisible: {css: p}", busyFor(500*ms)).fails("flow.yaml:4", "nothing")
	})
	t.Run("or that it held only in part", func(t *testing.T) {
		dev := after(after(fake.New("A"), "tap", 0, "Deep"), "tap", 100*ms)
		dev.Amend = func(s *device.Screen, _ device.Want) { s.Incomplete = "the tree is cut" }
		play(t, dev, "- tapOn: A\n- assertVisible: Deep").fails("flow.yaml:4", "; the tree is cut")
	})
	t.Run("unless the step has seen it come", func(t *testing.T) {
		dev := after(after(ticking(), "back", 300*ms, "Toast"), "back", 500*ms)
		play(t, dev, "- back\n- assertVisible: Toast").passes().takes(2 * poll)
	})
}

func TestAPhonesAppGetsItsTimeToBegin(t *testing.T) {
	play(t, after(fake.New("Pay"), "tap", 740*ms, "Error"), "- tapOn: Pay\n- assertNotVisible: Error").fails("flow.yaml:4", "still on the screen")
	play(t, fake.New("A"), "- tapOn: A\n- tapOn: A").passes().takes(appDelay)
	t.Run("but not at the end of a list", func(t *testing.T) {
		tr := play(t, fake.New("A"), "- scrollUntilVisible: {element: B, timeout: 1500, speed: 90}").fails("flow.yaml:3", "nothing")
		if pans := len(tr.dev.Named("pan")); pans != 5 {
			t.Errorf("%d pans", pans)
		}
	})
}

func TestALookupThatHasWaitedHasSettledToo(t *testing.T) {
	play(t, fake.New("A"), "- tapOn: A\n- assertVisible: {text: B, optional: true}\n- back").passes().takes(DefaultTimeout)
}

func TestWhatComesByItselfIsTappedAtRestOnAPhone(t *testing.T) {
	for _, text := range []string{"- tapOn: B", "- assertVisible: B\n- tapOn: B"} {
		dev := after(after(fake.New(), "capture", time.Second, "B"), "capture", time.Second+100*ms, "x", "B")
		play(t, dev, text).passes().only("tap", tapB)
	}
}

func TestRequestsExtendASettle(t *testing.T) {
	run := func(tap string, reply fake.Reply) *trial {
		app := fake.NewApp("A")
		return play(t, slow(app, reply), "- tapOn: "+tap+"\n- back", inBrowser(app)).passes()
	}
	run("A", fake.Reply{Delay: 4 * time.Second, Transition: 1500 * ms}).takes(5500 * ms)
	run("A", fake.Reply{Delay: time.Hour}).takes(5*time.Second + settleBudget)
	run("{text: A, waitToSettleTimeoutMs: 300}", fake.Reply{Delay: time.Hour}).takes(300 * ms)
	run("{text: A, waitToSettleTimeoutMs: 0}", fake.Reply{Delay: time.Hour}).takes(0)
}

func TestOnlyAnAssertionWaitsForDecoration(t *testing.T) {
	for step, want := range map[string]time.Duration{"tapOn: A": 100 * ms, "assertVisible: A": 600 * ms, "takeScreenshot: a": 600*ms + fake.ScreenshotTime, "copyTextFrom: A": 600 * ms} {
		app := fake.NewApp("A")
		dev := slow(app, fake.Reply{Transition: 100 * ms, Decoration: 500 * ms, Rows: []string{"A"}})
		if m := play(t, dev, "- tapOn: A\n- "+step, inBrowser(app)).passes().takes(want).end().Metrics; m.Settles != 1 {
			t.Errorf("%s: metrics: %+v", step, m)
		}
	}
}

func TestDecorationOutlastsAnActionThatLeavesNoBoundary(t *testing.T) {
	for _, step := range []string{"assertVisible: A", "assertNotVisible: B"} {
		app := fake.NewApp("A")
		play(t, slow(app, fake.Reply{Decoration: 500 * ms, Rows: []string{"A"}}), "- back\n- stopApp\n- "+step, inBrowser(app)).passes().takes(500 * ms)
	}
}

func TestTwoLooksInARowAreNotRest(t *testing.T) {
	dev := after(after(fake.New("Pay"), "tap", 0, "Paying"), "tap", 100*ms, "Error")
	play(t, dev, "- tapOn: Pay\n- assertVisible: Paying\n- assertVisible: Paying\n- assertNotVisible: Error").fails("flow.yaml:6", "still on the screen")
}

func TestALookupThatSeesNoChangeDoesNotSettleABrowser(t *testing.T) {
	app := fake.NewApp("Pay")
	dev := slow(app, fake.Reply{Delay: 4 * time.Second, Rows: []string{"Error"}})
	play(t, dev, "- tapOn: Pay\n- extendedWaitUntil: {visible: Tip, timeout: 2500, optional: true}\n- assertNotVisible: Error", inBrowser(app)).fails("flow.yaml:5", "still on the screen")
}

func TestACaptureFromBeforeADriversRestIsNotUsedAfterIt(t *testing.T) {
	app := fake.NewApp("A")
	dev := amended(slow(app), func(rows []*device.Node, age time.Duration) { rows[0].Enabled = device.FlagOf(age > 0) })
	dev.On = func(c fake.Call) error {
		if len(dev.Calls) == 2 {
			app.Answer(fake.Reply{Transition: 100 * ms, Rows: []string{"x", "A"}})
		}
		return nil
	}
	play(t, dev, "- tapOn: A", inBrowser(app)).passes().only("tap", tapB)
}

func (tr *trial) warns(saying string) *trial {
	tr.t.Helper()
	if !slices.ContainsFunc(tr.of(event.StepEnd), func(e event.Event) bool { return e.Status == event.Warned && strings.Contains(e.Message, saying) }) {
		tr.t.Errorf("no step warns of %q: %+v", saying, tr.of(event.StepEnd))
	}
	return tr
}

func TestAnAbsenceOnAnIncompleteTreeWarns(t *testing.T) {
	dev := fake.New("A")
	dev.Amend = func(s *device.Screen, _ device.Want) { s.Incomplete = "the tree is cut" }
	play(t, dev, "- assertNotVisible: B").passes().warns("the tree is cut")
}

func TestOnlyTheLastLookOnIOSTakesInOtherWindows(t *testing.T) {
	dev := iPhone(fake.New("A"))
	var thorough []string
	dev.Amend = func(s *device.Screen, want device.Want) {
		if want.Thorough {
			thorough = append(thorough, fmt.Sprint(time.Since(dev.Calls[0].At)))
			s.Root.Children[0].Text = "Status bar"
		}
	}
	play(t, dev, "- assertVisible: Status bar\n- assertVisible: A").passes().same("thorough looks", thorough, []string{"17s"})
}

func TestAnAlertIsAnsweredByAnActionThatTheStepReports(t *testing.T) {
	dev := after(after(fake.New("x", "Allow"), "tap", 0, "Old"), "tap", 300*ms, "New")
	dev.Amend = func(s *device.Screen, _ device.Want) {
		if rows := s.Root.Children; len(rows) == 2 {
			s.Answer = rows[1]
		}
	}
	tr := play(t, dev, "- assertVisible: {text: Old, optional: true}").passes().only("tap", tapB).statuses("assertVisible warned")
	tr = play(t, &fake.Device{Platform: tr.dev.Platform, Size: tr.dev.Size, Show: fake.New("x", "Allow").Show, Amend: dev.Amend}, "- assertVisible: x").passes()
	if message := tr.of(event.StepEnd)[0].Message; message != `answered a system alert with "Allow"` || len(tr.dev.Named("tap")) != 8 {
		t.Errorf("an alert that stays gives %q and %v", message, tr.dev.Named("tap"))
	}
}

func TestACrashOnlyWarnsWhereTheAppIsLeftAnyway(t *testing.T) {
	crashing := func() *fake.Device {
		dev, crashed := fake.New("Crash"), false
		dev.On = func(c fake.Call) error {
			if c.Name == "capture" && dev.Named("tap") != nil && !crashed {
				crashed = true
				return device.Crashed("the app has crashed")
			}
			return nil
		}
		return dev
	}
	for _, step := range []string{"launchApp", "stopApp", "killApp", "clearState"} {
		play(t, crashing(), "- tapOn: Crash\n- "+step).passes().warns("crashed")
	}
	play(t, crashing(), "- tapOn: Crash\n- back: {optional: true}").fails("flow.yaml:4", "crashed")
}

func TestADriversWarningLeavesABoundaryAndTheFlowGoesOn(t *testing.T) {
	dev := after(failing(fake.New("A"), "back", device.Warning("it may be lost")), "back", 100*ms, "x", "A")
	play(t, dev, "- back\n- tapOn: A").passes().warns("it may be lost").only("tap", tapB)
}

func TestOptionalForgivesNoBadArgument(t *testing.T) {
	for step, saying := range map[string]string{
		"takeScreenshot: {path: '${UP}', optional: true}":         "artifact folder",
		"tapOn: {point: '900,5', optional: true}":                 "outside the screen",
		"tapOn: {text: A, point: '5,90', optional: true}":         "outside the element",
		"assertScreenshot: {path: missing, optional: true}":       "no picture",
		"assertVisible: {text: '${NONE}', optional: true}":        "is empty",
		"assertNotVisible: {id: '${NONE}', optional: true}":       "is empty",
		"tapOn: {text: A, below: '${NONE}', optional: true}":      "is empty",
		"runFlow: {when: {visible: '${NONE}'}, commands: [back]}": "is empty",
	} {
		play(t, fake.New("A"), "- "+step, with(func(o *Options) { o.Env = map[string]string{"UP": "../x", "NONE": ""} })).fails("flow.yaml:3", saying)
	}
	t.Run("though a field may be asked to show nothing", func(t *testing.T) {
		dev := fake.New("")
		dev.Amend = func(s *device.Screen, _ device.Want) { s.Root.Children[0].IDs = []string{"field"} }
		play(t, dev, "- assertVisible: {id: field, text: '${NONE}'}", with(func(o *Options) { o.Env = map[string]string{"NONE": ""} })).passes()
	})
}

func TestAnActionThatDoesNothingLeavesNoBoundary(t *testing.T) {
	play(t, failing(fake.New("A"), "back", device.NoEffect("no such key")), "- back\n- tapOn: A").passes().calls("back", "capture", tapA).takes(0)
}

func TestNoSettleCarriesASearchFarPastItsTimeout(t *testing.T) {
	app := fake.NewApp("A")
	tr := play(t, slow(app, fake.Reply{Delay: time.Hour}), "- scrollUntilVisible: {element: B, timeout: 1000}", inBrowser(app))
	tr.fails("flow.yaml:3", "nothing").takes(time.Second + fake.ScreenshotTime)
}

func TestWhatALaunchOrTypingBringsUpOnAPageIsNew(t *testing.T) {
	for step, call := range map[string]string{"launchApp": "launch", "inputText: a": "type"} {
		dev := after(after(fake.New("A"), call, 0, "Loading"), call, 100*ms, "Done")
		play(t, dev, "- "+step+"\n- assertVisible: Loading", busyFor(time.Second)).passes()
	}
}

func TestANewLocationLeavesABoundary(t *testing.T) {
	for _, step := range []string{"setLocation: {latitude: 1, longitude: 1}", "travel: {points: ['1,1']}"} {
		play(t, after(fake.New("Map"), "location", 300*ms, "Error"), "- "+step+"\n- assertNotVisible: Error").fails("flow.yaml:4", "still on the screen")
	}
}
