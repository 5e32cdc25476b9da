package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

const tapA, tapB = "tap (200,25)", "tap (200,75)"

func TestTapThenAssertMakesNoSettleCapture(t *testing.T) {
	play(t, after(fake.New("A"), "tap", 0, "Done"), "- tapOn: A\n- assertVisible: Done").passes().calls("capture", tapA, "capture").takes(0)
}

func TestNoCaptureFollowsTheLastMutation(t *testing.T) {
	play(t, fake.New("A"), "- tapOn: A").passes().calls("capture", tapA).takes(0)
}

func TestSettlingIsDeferredToTheNextMutationAndPrimesItsRead(t *testing.T) {
	play(t, fake.New("A", "B"), "- tapOn: A\n- tapOn: B").passes().calls("capture", tapA, "capture", tapB).takes(PollInterval)
	play(t, after(fake.New("A"), "tap", 0, "x", "B"), "- tapOn: A\n- tapOn: B").passes().
		calls("capture", tapA, "capture", "capture", tapB).takes(2 * PollInterval)
}

func TestAnAssertionBecomesTheBaselineButDoesNotDischargeTheBoundary(t *testing.T) {
	play(t, after(fake.New("A"), "tap", 0, "x", "B"), "- tapOn: A\n- assertVisible: B\n- tapOn: B").passes().
		calls("capture", tapA, "capture", "capture", tapB).takes(PollInterval)
}

func TestSettlingGoesOnWhileTheScreenChanges(t *testing.T) {
	dev := after(after(fake.New("A"), "tap", 0, "B"), "tap", 100*time.Millisecond, "x", "B")
	play(t, dev, "- tapOn: A\n- assertVisible: B\n- tapOn: B").passes().only("tap", tapA, tapB).takes(2 * PollInterval)
}

func ticking(rows ...string) *fake.Device {
	dev := fake.New()
	dev.Show = func() []*device.Node { return fake.Rows(append(slices.Clone(rows), time.Now().String())...) }
	return dev
}

func TestRunningOutOfSettleBudgetIsCountedNotFailed(t *testing.T) {
	tr := play(t, ticking("A"), "- tapOn: A\n- tapOn: A").passes().takes(SettleBudget)
	if m := tr.end().Metrics; m.SettleTimeouts != 1 || m.Settles != 0 || m.HierarchyCaptures != 11 {
		t.Errorf("metrics: %+v", m)
	}
	play(t, ticking("A"), "- tapOn: {text: A, waitToSettleTimeoutMs: 500}\n- back").passes().takes(500 * time.Millisecond)
}

func TestAFailedAttemptInvalidatesEvidenceToo(t *testing.T) {
	dev := after(failing(fake.New("A"), "back", device.Refused("no")), "back", 0, "x", "A")
	play(t, dev, "- eraseText\n- back: {optional: true}\n- tapOn: A").passes().only("tap", tapB)
}

func TestGeometryNeverCrossesACommand(t *testing.T) {
	play(t, after(fake.New("A"), "capture", time.Millisecond, "x", "A"), "- assertVisible: A\n- tapOn: A").passes().calls("capture", "capture", tapA)
	play(t, fake.New("A"), "- eraseText\n- tapOn: A").passes().calls("erase 50", "capture", "capture", "capture", tapA)
}

func TestAnInlineSettlePrimesTheNextAssertion(t *testing.T) {
	play(t, fake.New("A"), "- tapOn: A\n- inputText: x\n- assertVisible: A").passes().calls("capture", tapA, "capture", "type x", "capture")
}

func TestWhatAnEarlierStepSawNeverFailsALaterOne(t *testing.T) {
	dev := fake.New("A")
	dev.Show = func() []*device.Node { return fake.Rows(fmt.Sprint(len(dev.Named("capture")) > 2)) }
	play(t, dev, "- eraseText\n- extendedWaitUntil: {visible: 'true', timeout: 0}").passes()
}

func TestOnlyPollingObservationsSkipAPendingSettle(t *testing.T) {
	for step, settles := range map[string]bool{
		"assertVisible: A": false, "extendedWaitUntil: {visible: A}": false, "runFlow: {when: {visible: A}, commands: []}": false, "assertTrue: x": false,
		"takeScreenshot: a": true, "copyTextFrom: A": true, "assertNotVisible: B": true, "stopApp": true, "scroll": true, "inputText: a": true,
	} {
		if tr := play(t, fake.New("A"), "- tapOn: A\n- "+step).passes(); (tr.end().Metrics.Settles > 0) != settles {
			t.Errorf("%s: %v", step, tr.dev.Named())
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

func TestSignaturesIgnoreWhatMeansNothingToAFlow(t *testing.T) {
	screen := func(change func(*device.Node)) *device.Screen {
		n := &device.Node{Type: "View", Text: "a", Children: fake.Rows("b")}
		change(n)
		return &device.Screen{Root: n}
	}
	plain := screen(func(*device.Node) {})
	if !sameHierarchy(plain, screen(func(n *device.Node) {
		n.Type, n.Checked, n.CSS, n.Clickable = "Box", device.False, []string{"a"}, device.True
	})) {
		t.Error("metadata changed the signature")
	}
	for i, change := range []func(*device.Node){
		func(n *device.Node) { n.Children[0].Bounds.Max.X++ }, func(n *device.Node) { n.Children = nil }, func(n *device.Node) { n.Text = "" },
		func(n *device.Node) { n.Focused = device.True }, func(n *device.Node) { n.IDs = []string{"a"} }, func(n *device.Node) { n.Label = "a" },
	} {
		if sameHierarchy(plain, screen(change)) {
			t.Errorf("change %d left the signature alone", i)
		}
	}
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
		"- back\n- tapOn: {text: Gone, optional: true}": PollInterval + DefaultOptionalTimeout,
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
		play(t, fake.New("A"), text).fails("flow.yaml:4", "screen").takes(100*time.Millisecond + PollInterval + fake.ScreenshotTime)
	}
}

func TestAnOldCapturePassesNoAssertion(t *testing.T) {
	play(t, after(fake.New("Toast"), "erase", time.Second), "- startRecording: a\n- eraseText\n- stopRecording\n- assertVisible: Toast").fails("flow.yaml:6", "Toast")
}

func TestRetryTapIfNoChange(t *testing.T) {
	const step = "- tapOn: {text: A, retryTapIfNoChange: true}"
	t.Run("is off by default", func(t *testing.T) { play(t, fake.New("A"), "- tapOn: A\n- back").only("tap", tapA) })
	t.Run("taps once more, and primes the next read", func(t *testing.T) {
		tr := play(t, fake.New("A"), step+"\n- assertVisible: A").passes().calls("capture", tapA, "capture", tapA, "capture")
		if tr.end().Metrics.TapRetries != 1 {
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
	play(t, after(dev, "tap", 2*time.Second, "A"), "- tapOn: {text: A, waitUntilVisible: true}").passes().only("tap", tapA, tapA).takes(PollInterval + 2*time.Second)
	play(t, fake.New("A"), "- tapOn: {text: A, waitUntilVisible: true}").passes().only("tap", tapA)
}

func TestWaitForAnimationToEnd(t *testing.T) {
	t.Run("compares two screenshots, and discharges the boundary with no capture", func(t *testing.T) {
		play(t, fake.New(), "- back\n- waitForAnimationToEnd\n- back").passes().calls("back", "screenshot", "screenshot", "back")
	})
	t.Run("passes at its deadline, and leaves the boundary pending", func(t *testing.T) {
		dev := fake.New()
		dev.Shade = func() uint8 { return uint8(len(dev.Calls)) }
		play(t, dev, "- back\n- waitForAnimationToEnd\n- back").passes().only("back capture", "back", "capture", "capture", "back").takes(DefaultAnimationTimeout + PollInterval)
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

func (d idler) AwaitIdle(ctx context.Context, limit time.Duration) (bool, error) {
	wait := d.untilRest()
	return wait <= limit, sleep(ctx, min(wait, limit))
}

func (d idler) AwaitChange(ctx context.Context, limit time.Duration) error {
	if wait := d.untilRest(); wait > 0 {
		limit = min(wait, limit)
	}
	return sleep(ctx, limit)
}

func busyFor(busy time.Duration) setUp {
	return func(tr *trial, _ *Options) device.Device { return idler{tr.dev, busy} }
}

func TestAnIdleSignalEndsWaitsEarly(t *testing.T) {
	const busy = 30 * time.Millisecond
	play(t, after(fake.New("A"), "tap", busy, "x", "B"), "- tapOn: A\n- tapOn: B", busyFor(busy)).passes().calls("capture", tapA, "capture", tapB).takes(busy)
	play(t, after(fake.New("A"), "tap", busy, "B"), "- tapOn: A\n- assertVisible: B", busyFor(busy)).passes().takes(busy)
}

func TestAScreenThatIsNeverIdleIsNoSlowerThanPolling(t *testing.T) {
	for _, dev := range []func() *fake.Device{func() *fake.Device { return fake.New("A") }, func() *fake.Device { return ticking("A") }} {
		const text = "- tapOn: A\n- assertVisible: A\n- tapOn: A\n- inputText: a\n- assertNotVisible: B"
		play(t, dev(), text, busyFor(time.Hour)).passes().takes(play(t, dev(), text).took)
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
	if tr := play(t, dev, "- assertNotVisible: 'false'", busyFor(0)).fails("flow.yaml:3", "still"); tr.took > DefaultTimeout+SettleBudget {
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

func TestAnAnimationIsNotOverBetweenTwoOfItsSteps(t *testing.T) {
	const length = 1500 * time.Millisecond
	dev := fake.New()
	dev.Shade = func() uint8 { return uint8(min(time.Since(dev.Calls[0].At), length) / (150 * time.Millisecond)) }
	if tr := play(t, dev, "- back\n- waitForAnimationToEnd", busyFor(length)).passes(); tr.took < length || tr.took > length+PollInterval {
		t.Errorf("it took %s", tr.took)
	}
}

func TestAirplaneModeLeavesABoundary(t *testing.T) {
	for _, step := range []string{"setAirplaneMode: enabled", "toggleAirplaneMode"} {
		play(t, after(fake.New("A"), "setAirplaneMode", 100*time.Millisecond, "Offline", "A"), "- "+step+"\n- tapOn: A").passes().only("tap", tapB)
	}
}

func TestMetricsKeepStartUpAndFailureOnlyWorkApart(t *testing.T) {
	tr := play(t, fake.New("A"), "- tapOn: A\n- tapOn: A\n- takeScreenshot: a\n- assertTrue: ''", with(func(o *Options) { o.Startup = 3 * time.Second }))
	want := event.Metrics{
		HierarchyCaptures: 3, HierarchyBytes: 3000, Screenshots: 1, Settles: 2, P50Ms: 200, P95Ms: 250,
		StartupMs: 3000, FailureCaptures: 1, FailureScreenshots: 1, FailureMs: 50,
	}
	if got := *tr.end().Metrics; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
