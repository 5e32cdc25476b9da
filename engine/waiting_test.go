package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

const (
	tapA, tapB                   = "tap (200,25)", "tap (200,75)"
	poll, appDelay, settleBudget = screen.PollInterval, screen.AppDelay, screen.SettleBudget
)

func TestTapThenAssertMakesNoSettleCapture(t *testing.T) {
	play(t, after(fake.New("A"), "tap", 0, "Done"), "- tapOn: A\n- assertVisible: Done").passes().calls("capture", tapA, "capture").takes(0)
}

func TestNoCaptureFollowsTheLastMutation(t *testing.T) {
	play(t, fake.New("A"), "- tapOn: A").passes().calls("capture", tapA).takes(0)
}

func TestSettlingIsDeferredToTheNextMutationAndPrimesItsRead(t *testing.T) {
	play(t, after(fake.New("A"), "tap", 0, "x", "B"), "- tapOn: A\n- tapOn: B").passes().
		calls("capture", tapA, "capture", "capture", tapB).takes(2 * poll)
}

func TestAnAssertionBecomesTheBaselineButDoesNotDischargeTheBoundary(t *testing.T) {
	play(t, after(fake.New("A"), "tap", 0, "x", "B"), "- tapOn: A\n- assertVisible: B\n- tapOn: B").passes().
		calls("capture", tapA, "capture", "capture", tapB).takes(poll)
}

func TestSettlingGoesOnWhileTheScreenChanges(t *testing.T) {
	dev := after(after(fake.New("A"), "tap", 0, "B"), "tap", 100*time.Millisecond, "x", "B")
	play(t, dev, "- tapOn: A\n- assertVisible: B\n- tapOn: B").passes().only("tap", tapA, tapB).takes(2 * poll)
}

func ticking(rows ...string) *fake.Device {
	dev := fake.New()
	dev.Show = func() []*device.Node { return fake.Rows(append(slices.Clone(rows), time.Now().String())...) }
	return dev
}

func TestRunningOutOfSettleBudgetIsCountedNotFailed(t *testing.T) {
	tr := play(t, ticking("A"), "- tapOn: A\n- tapOn: A").passes().takes(settleBudget)
	if m := tr.end().Metrics; m.SettleTimeouts != 1 || m.Settles != 0 || m.HierarchyCaptures != 11 {
		t.Errorf("metrics: %+v", m)
	}
	play(t, ticking("A"), "- tapOn: {text: A, waitToSettleTimeoutMs: 500}\n- back").passes().takes(500 * time.Millisecond)
}

// Typing leaves a capture that the next assertion would use, were it still good.
func TestWhatMayChangeTheAppEndsTheGeneration(t *testing.T) {
	for step, call := range map[string]string{"stopApp: {optional: true}": "stop", "runScript: a.js": "script", "evalScript: ${1}": "script"} {
		dev := failing(lively("Old"), "stop", device.Refused("no"))
		tr := play(t, dev, "- eraseText\n- "+step+"\n- assertVisible: Old\n-- a.js --\n", javaScript).passes()
		if n := len(dev.Named("capture")); n != 4 {
			t.Errorf("after a %s, the calls are %v", call, tr.dev.Named())
		}
	}
}

// lively shows a row that changes with each action, so that every action has its answer at once.
func lively(rows ...string) *fake.Device {
	dev := fake.New()
	dev.Show = func() []*device.Node {
		actions := slices.DeleteFunc(slices.Clone(dev.Calls), func(c fake.Call) bool { return !c.Mutates() })
		return fake.Rows(append(slices.Clone(rows), strings.Repeat("x", 1+len(actions)))...)
	}
	return dev
}

func TestGeometryNeverCrossesACommand(t *testing.T) {
	play(t, after(fake.New("A"), "capture", time.Millisecond, "x", "A"), "- assertVisible: A\n- tapOn: A").passes().calls("capture", "capture", tapA)
	play(t, lively("A"), "- eraseText\n- tapOn: A").passes().calls("capture", "erase 50", "capture", "capture", "capture", tapA)
}

func TestAnInlineSettlePrimesTheNextAssertion(t *testing.T) {
	play(t, lively("A"), "- tapOn: A\n- inputText: x\n- assertVisible: A").passes().calls("capture", tapA, "capture", "capture", "type x", "capture", "capture")
}

func TestWhatAnEarlierStepSawNeverFailsALaterOne(t *testing.T) {
	dev := fake.New("A")
	dev.Show = func() []*device.Node { return fake.Rows(fmt.Sprint(len(dev.Named("capture")) > 5)) }
	play(t, dev, "- eraseText\n- extendedWaitUntil: {visible: 'true', timeout: 0}").passes()
}

func TestOnlyNewEvidenceSkipsAPendingSettle(t *testing.T) {
	for step, settles := range map[string]bool{
		"assertVisible: New": false, "extendedWaitUntil: {visible: New}": false, "runFlow: {when: {visible: New}, commands: []}": false, "assertTrue: x": false,
		"assertVisible: A": true, "runFlow: {when: {visible: A}, commands: []}": true, "assertNotVisible: B": true, "runFlow: {when: {notVisible: B}, commands: []}": true,
		"takeScreenshot: a": true, "copyTextFrom: New": true, "stopApp": true, "scroll": true, "inputText: a": true,
	} {
		for _, driver := range []setUp{with(func(*Options) {}), busyFor(poll)} {
			tr := play(t, after(fake.New("A"), "tap", 0, "A", "New"), "- tapOn: A\n- "+step, driver).passes()
			if (tr.end().Metrics.Settles > 0) != settles {
				t.Errorf("%s: %v", step, tr.dev.Named())
			}
		}
	}
}

func TestStopKillClearAndPermissionsLeaveNoBoundary(t *testing.T) {
	play(t, fake.New(), "- stopApp\n- killApp\n- clearState\n- setPermissions: {permissions: {camera: deny}}\n- back").passes().only("capture").takes(0)
}

func TestAbsenceCountsOnlyOnceTheScreenIsStable(t *testing.T) {
	play(t, after(fake.New("Pay"), "tap", 100*time.Millisecond, "Error"), "- tapOn: Pay\n- assertNotVisible: Error").fails("flow.yaml:4", "still on the screen")
	play(t, fake.New("A"), "- assertNotVisible: Error").passes().calls("capture").takes(0)
}

func TestTimeouts(t *testing.T) {
	const evidence = fake.ScreenshotTime
	for text, want := range map[string]time.Duration{
		"- tapOn: Gone":                                      DefaultTimeout + evidence,
		"- tapOn: {text: Gone, optional: true}":              DefaultOptionalTimeout,
		"- assertVisible: {text: Gone, optional: true}":      DefaultTimeout,
		"- runFlow: {when: {visible: Gone}, commands: []}":   DefaultOptionalTimeout,
		"- extendedWaitUntil: {visible: Gone, timeout: 950}": 950*time.Millisecond + evidence,
		// Lookups in a row share one budget, until an interaction.
		"- tapOn: {text: Gone, optional: true}\n- assertVisible: Gone":            DefaultTimeout + evidence,
		"- tapOn: {text: Gone, optional: true}\n- stopApp\n- assertVisible: Gone": DefaultOptionalTimeout + DefaultTimeout + evidence,
		// A block that interacted restarts the clock as it ends, whatever it waited for last.
		"- runFlow: {commands: [{retry: {commands: [stopApp]}}, {tapOn: {text: Gone, optional: true}}]}\n- assertVisible: Gone": DefaultOptionalTimeout + DefaultTimeout + evidence,
		"- runFlow: {commands: [{tapOn: {text: Gone, optional: true}}]}\n- assertVisible: Gone":                                 DefaultTimeout + evidence,
		// A deferred settle takes nothing from a lookup.
		"- back\n- tapOn: {text: Gone, optional: true}": appDelay + DefaultOptionalTimeout,
	} {
		t.Run(text, func(t *testing.T) { play(t, fake.New(), text).takes(want) })
	}
}

func TestAStepThatWarnsOfUndefinedStillRestartsTheClock(t *testing.T) {
	play(t, fake.New(), "- tapOn: {text: Gone, optional: true}\n- stopApp: ${NOBODY}\n- tapOn: {text: Gone, optional: true}", javaScript).takes(2 * DefaultOptionalTimeout)
}

func TestAShortTimeoutOutlastsTheTransitionBeforeIt(t *testing.T) {
	for _, wait := range []string{"visible: B", "notVisible: A"} {
		text := "- tapOn: A\n- extendedWaitUntil: {timeout: 100, " + wait + "}"
		play(t, after(ticking("A"), "tap", 700*time.Millisecond, "B"), text).passes()
		play(t, fake.New("A"), text).fails("flow.yaml:4", "screen").takes(appDelay + fake.ScreenshotTime)
	}
}

func TestAnOldCapturePassesNoAssertion(t *testing.T) {
	play(t, after(fake.New("Toast"), "erase", time.Second), "- startRecording: a\n- eraseText\n- stopRecording\n- assertVisible: Toast").fails("flow.yaml:6", "Toast")
}

func TestRetryTapIfNoChange(t *testing.T) {
	const step = "- tapOn: {text: A, retryTapIfNoChange: true}"
	t.Run("is off by default", func(t *testing.T) { play(t, fake.New("A"), "- tapOn: A\n- back").only("tap", tapA) })
	t.Run("taps once more, and primes the next read", func(t *testing.T) {
		tr := play(t, fake.New("A"), step+"\n- assertVisible: A").passes().only("tap", tapA, tapA).takes(2 * appDelay)
		if m := tr.end().Metrics; m.TapRetries != 1 || m.HierarchyCaptures != 9 {
			t.Errorf("metrics: %+v", tr.end().Metrics)
		}
	})
	t.Run("not after a change", func(t *testing.T) { play(t, after(fake.New("A"), "tap", 0, "B"), step).only("tap", tapA) })
	t.Run("on a point too", func(t *testing.T) {
		play(t, fake.New(), `- tapOn: {point: "5,5", retryTapIfNoChange: true}`).only("tap", "tap (5,5)", "tap (5,5)")
	})
	t.Run("on iOS only if the picture agrees", func(t *testing.T) {
		play(t, iPhone(fake.New("A")), step).only("tap screenshot", "screenshot", tapA, "screenshot", tapA)
		dev := iPhone(fake.New("A"))
		dev.Shade = func() uint8 { return uint8(len(dev.Named("tap"))) }
		play(t, dev, step).only("tap", tapA)
	})
	t.Run("never on a failed screenshot", func(t *testing.T) {
		play(t, failing(iPhone(fake.New("A")), "screenshot", errors.New("no")), step).passes().only("tap", tapA)
	})
}

func TestWaitUntilVisibleTapsAgainOnceTheCoverGoes(t *testing.T) {
	dev := fake.New()
	dev.Show = func() []*device.Node { return append(fake.Rows("A"), fake.Rows("Cover")...) }
	play(t, after(dev, "tap", 2*time.Second, "A"), "- tapOn: {text: A, waitUntilVisible: true}").passes().only("tap", tapA, tapA).takes(appDelay + 2*time.Second)
	play(t, fake.New("A"), "- tapOn: {text: A, waitUntilVisible: true}").passes().only("tap", tapA)
}

func TestWaitForAnimationToEnd(t *testing.T) {
	t.Run("compares two screenshots, and discharges the boundary with no capture", func(t *testing.T) {
		dev := fake.New()
		dev.Shade = func() uint8 { return uint8(min(len(dev.Calls), 3)) }
		play(t, dev, "- back\n- waitForAnimationToEnd\n- back").passes().only("back capture", "back", "back").takes(appDelay + 2*fake.ScreenshotTime)
		play(t, fake.New(), "- waitForAnimationToEnd").passes().calls("screenshot", "screenshot")
	})
	t.Run("gives the app its time to begin", func(t *testing.T) {
		dev := after(fake.New("Pay"), "tap", 600*time.Millisecond, "Error")
		play(t, dev, "- tapOn: Pay\n- waitForAnimationToEnd\n- assertNotVisible: Error").fails("flow.yaml:5", "still on the screen")
	})
	t.Run("waits for a request, during which the picture is still", func(t *testing.T) {
		dev := after(fake.New("Pay"), "tap", 1500*time.Millisecond, "Error")
		play(t, dev, "- tapOn: Pay\n- waitForAnimationToEnd\n- assertNotVisible: Error", busyFor(1500*time.Millisecond)).fails("flow.yaml:5", "still on the screen")
	})
	t.Run("passes at its deadline, and leaves the boundary pending", func(t *testing.T) {
		dev := fake.New()
		dev.Shade = func() uint8 { return uint8(len(dev.Calls)) }
		play(t, dev, "- back\n- waitForAnimationToEnd\n- back").passes().only("back capture", "back", "capture", "capture", "back").takes(DefaultAnimationTimeout + poll)
	})
	t.Run("takes a failed screenshot for motion", func(t *testing.T) {
		play(t, failing(fake.New(), "screenshot", errors.New("no")), "- waitForAnimationToEnd: {timeout: 1000}").passes().takes(time.Second)
	})
}

// liveTapper answers TapTarget with one outcome.
type liveTapper struct {
	*fake.Device
	outcome device.TargetOutcome
}

func (l liveTapper) TapTarget(ctx context.Context, n *device.Node, at image.Point) (device.TargetOutcome, error) {
	return l.outcome, l.Note(ctx, "tapTarget", n.Text, at)
}

func answering(outcome device.TargetOutcome) setUp {
	return func(tr *trial, _ *Options) device.Device { return liveTapper{iPhone(tr.dev), outcome} }
}

func TestAUniqueExactMatchOnIOSIsTappedThroughTheLiveElement(t *testing.T) {
	const live = "tapTarget A (200,25)"
	play(t, fake.New("A"), "- assertVisible: A\n- tapOn: A", answering(device.Tapped)).passes().calls("capture", live)
	for _, miss := range []device.TargetOutcome{device.Missing, device.Ambiguous, device.Moved} {
		play(t, after(fake.New("A"), "tapTarget", 0, "x", "A"), "- tapOn: A", answering(miss)).passes().calls("capture", live, "capture", tapB).takes(0)
	}
	for _, step := range []string{"tapOn: A.*", "tapOn: {text: A, index: 0}", "tapOn: {text: A, repeat: 1}", "tapOn: Twin"} {
		play(t, fake.New("A", "Twin", "Twin"), "- "+step, answering(device.Tapped)).passes().only("capture tapTarget", "capture")
	}
}

// idler rests from a delay after each mutation on, and changes at that moment.
type idler struct {
	*fake.Device
	busy time.Duration
}

func (d idler) untilRest() time.Duration {
	for _, call := range slices.Backward(d.Calls) {
		if call.Mutates() {
			return d.busy - time.Since(call.At)
		}
	}
	return 0
}

func (d idler) AwaitIdle(ctx context.Context, limit time.Duration, _ device.Activity) (device.Activity, error) {
	return idleAfter(ctx, d.untilRest(), limit)
}

func idleAfter(ctx context.Context, wait, limit time.Duration) (device.Activity, error) {
	if wait > limit {
		return device.Busy, device.Sleep(ctx, limit)
	}
	return device.Idle, device.Sleep(ctx, wait)
}

func (d idler) AwaitChange(ctx context.Context, limit time.Duration) error {
	if wait := d.untilRest(); wait > 0 {
		limit = min(wait, limit)
	}
	return device.Sleep(ctx, limit)
}

func busyFor(busy time.Duration) setUp {
	return func(tr *trial, _ *Options) device.Device { return idler{tr.dev, busy} }
}

func TestAnIdleSignalEndsWaitsEarly(t *testing.T) {
	const busy = 30 * time.Millisecond
	play(t, after(fake.New("A"), "tap", busy, "x", "B"), "- tapOn: A\n- tapOn: B", busyFor(busy)).passes().calls("capture", tapA, "capture", tapB).takes(busy)
	play(t, after(fake.New("A"), "tap", busy, "B"), "- tapOn: A\n- assertVisible: B", busyFor(busy)).passes().takes(busy)
}

func TestEqualHierarchiesAreNotRestWhileTheDriverIsBusy(t *testing.T) {
	tr := play(t, fake.New("A"), "- tapOn: A\n- tapOn: A", busyFor(time.Hour)).passes().takes(settleBudget)
	if m := tr.end().Metrics; m.SettleTimeouts != 1 || m.Settles != 0 {
		t.Errorf("metrics: %+v", m)
	}
}

func TestAnElementThatComesLateIsTappedAtRest(t *testing.T) {
	dev := after(after(fake.New("A"), "tap", 400*time.Millisecond, "B"), "tap", 450*time.Millisecond, "x", "B")
	play(t, dev, "- tapOn: A\n- tapOn: B", busyFor(450*time.Millisecond)).passes().only("tap", tapA, tapB)
}

func TestWhatMovesAsAnElementGoesIsTappedAtRest(t *testing.T) {
	dev := after(after(fake.New("Wait"), "erase", 800*time.Millisecond, "B"), "erase", 850*time.Millisecond, "x", "B")
	play(t, dev, "- eraseText\n- assertNotVisible: Wait\n- tapOn: B", busyFor(850*time.Millisecond)).passes().only("tap", tapB)
}

func TestAnElementThatKeepsComingBackDoesNotStretchTheTimeout(t *testing.T) {
	dev := fake.New()
	dev.Show = func() []*device.Node { return fake.Rows(fmt.Sprint(len(dev.Calls)%3 == 2)) }
	if tr := play(t, dev, "- assertNotVisible: 'false'", busyFor(0)).fails("flow.yaml:3", "still"); tr.took > DefaultTimeout+settleBudget {
		t.Errorf("it took %s", tr.took)
	}
}

func TestAQuickIdleSignalDoesNotHurryARetap(t *testing.T) {
	play(t, after(fake.New("A"), "tap", 150*time.Millisecond, "B"), "- tapOn: {text: A, retryTapIfNoChange: true}", busyFor(0)).only("tap", tapA)
}

func TestATapThatSetThePageToWorkIsNotRepeated(t *testing.T) {
	const step = "- tapOn: {text: A, retryTapIfNoChange: true}"
	play(t, after(fake.New("A"), "tap", time.Second, "B"), step, busyFor(time.Second)).only("tap", tapA)
	play(t, fake.New("A"), step, busyFor(time.Hour)).only("tap", tapA, tapA)
}

// The driver takes a repeating timer for background, so only the pictures tell.
func TestAnAnimationIsNotOverBetweenTwoOfItsSteps(t *testing.T) {
	const length = 1500 * time.Millisecond
	dev := fake.New()
	dev.Shade = func() uint8 { return uint8(min(time.Since(dev.Calls[0].At), length) / (150 * time.Millisecond)) }
	if tr := play(t, dev, "- back\n- waitForAnimationToEnd", busyFor(0)).passes(); tr.took < length || tr.took > length+3*poll {
		t.Errorf("it took %s", tr.took)
	}
}

func TestAirplaneModeLeavesABoundary(t *testing.T) {
	for _, step := range []string{"setAirplaneMode: enabled", "toggleAirplaneMode"} {
		play(t, after(fake.New("A"), "setAirplaneMode", 100*time.Millisecond, "Offline", "A"), "- "+step+"\n- tapOn: A").passes().only("tap", tapB)
	}
}

func TestMetricsKeepStartUpAndFailureOnlyWorkApart(t *testing.T) {
	tr := play(t, lively("A"), "- tapOn: A\n- tapOn: A\n- takeScreenshot: a\n- assertTrue: ''", with(func(o *Options) { o.Startup = 3 * time.Second }))
	want := event.Metrics{
		HierarchyCaptures: 5, HierarchyBytes: 5000, Screenshots: 2, Settles: 2, P50Ms: 400, P95Ms: 500,
		StartupMs: 3000, FailureCaptures: 1, FailureScreenshots: 1, FailureMs: 50,
	}
	if got := *tr.end().Metrics; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
