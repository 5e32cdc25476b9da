package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/picture"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func (tr *trial) mutations() (calls []string) {
	for _, call := range tr.dev.Calls {
		if call.Mutates() {
			calls = append(calls, call.String())
		}
	}
	return calls
}

func TestWhatEachCommandSends(t *testing.T) {
	for step, want := range map[string]string{
		"launchApp": "permissions app map[all:allow]; stop app; launch app []",
		"launchApp: {appId: b, clearState: true, clearKeychain: true, stopApp: false, permissions: {camera: deny}, arguments: {n: 1, s: x}}": "clearKeychain; clearState b; permissions b map[camera:deny]; launch b [{n 1} {s x}]",
		"clearState": "clearState app; permissions app map[all:unset]",
		"openLink: {link: 'shop://a', browser: true}": "open {shop://a app true false}",
		"pressKey: volume UP":                         "press volume up",
		"eraseText: 3":                                "erase 3",
		"inputText: 007":                              "type 007",
		"setLocation: {latitude: 1.5, longitude: -2}": "location 1.5 -2",
		"setOrientation: landscapeLeft":               "orientation LANDSCAPE_LEFT",
		"toggleAirplaneMode":                          "setAirplaneMode true",
		"doubleTapOn: A":                              "tap (200,25); tap (200,25)",
		"longPressOn: A":                              "tap (200,25) 3s",
		"tapOn: {text: A, point: '25%,100%'}":         "tap (100,49)",
		"tapOn: {point: '33%,33%'}":                   "tap (132,264)",

		"swipe: {start: '0%,0%', end: '100%,100%'}":            "pan (0,0) (399,799) 400ms hold",
		"swipe: {start: '13%,7%', end: '87%,7%', duration: 1}": "pan (52,56) (348,56) 16ms hold",
		"swipe: {direction: LEFT}":                             "pan (340,400) (60,400) 400ms hold",
		"swipe: {direction: RIGHT}":                            "pan (60,400) (340,400) 400ms hold",
		"swipe: {direction: UP}":                               "pan (200,400) (200,80) 400ms hold",
		"swipe: {direction: DOWN}":                             "pan (200,160) (200,720) 400ms hold",
		"swipe: {direction: LEFT, from: A}":                    "pan (200,25) (40,25) 400ms hold",
		"scroll":                                               "pan (200,400) (200,80) 400ms hold",
	} {
		t.Run(step, func(t *testing.T) {
			tr := play(t, fake.New("A"), "- "+step).passes()
			tr.same("calls", tr.mutations(), strings.Split(want, "; "))
		})
	}
}

func TestIOSKeepsMaestrosVerticalGeometry(t *testing.T) {
	play(t, iPhone(fake.New()), "- swipe: {direction: UP}\n- scroll").only("pan", "pan (200,720) (200,80) 400ms hold", "pan (200,400) (200,80) 333ms hold")
}

func TestASwipeBetweenPointsMakesOneViewportQueryAndNoCapture(t *testing.T) {
	play(t, fake.New(), "- swipe: {start: '10,20', end: '30,40'}").passes().calls("viewport", "pan (10,20) (30,40) 400ms hold")
	play(t, fake.New(), "- swipe: {start: '50%,50%', end: '50%,10%'}").passes().calls("viewport", "pan (200,400) (200,80) 400ms hold")
}

func TestASwipeFromAnElementReusesTheCaptureThatFoundIt(t *testing.T) {
	play(t, fake.New("A"), "- swipe: {direction: DOWN, from: A}").passes().calls("capture", "pan (200,25) (200,720) 400ms hold")
}

func TestASwipeIsCheckedAgainstAFreshViewportBeforeAnyInput(t *testing.T) {
	dev := fake.New()
	dev.On = func(c fake.Call) error {
		if c.Name == "orientation" {
			dev.Size = image.Pt(800, 400)
		}
		return nil
	}
	const swipe = "- swipe: {start: '5,700', end: '5,5'}\n"
	play(t, dev, swipe+"- setOrientation: LANDSCAPE_LEFT\n"+swipe).fails("flow.yaml:5", "800×400").only("pan", "pan (5,700) (5,5) 400ms hold")
}

func TestRepeatedTapsKeepTheirGap(t *testing.T) {
	play(t, fake.New("A"), "- tapOn: {text: A, repeat: 3, delay: 250}").passes().calls("capture", tapA, tapA, tapA).takes(500 * time.Millisecond)
	play(t, fake.New("A"), "- tapOn: {text: A, repeat: 0}").passes().only("tap")
}

// series records how many more taps each gesture holds.
type series struct{ *fake.Device }

func (s series) Tap(ctx context.Context, tap device.Tap) error {
	return s.Note(ctx, "tap", tap.Repeats)
}

func TestTapsFarApartMakeNoDoubleClick(t *testing.T) {
	play(t, fake.New("A"), "- doubleTapOn: A\n- tapOn: {text: A, repeat: 2, delay: 800}", func(tr *trial, _ *Options) device.Device { return series{tr.dev} }).
		only("tap", "tap 1", "tap 0", "tap 0")
}

func TestTheFirstMatchIsTappedWithoutAskingForAUniqueOne(t *testing.T) {
	play(t, fake.New("A", "A"), "- tapOn: A\n- tapOn: {text: A, index: 1}").passes().only("tap", tapA, tapB)
}

func TestASubflowActsOnItsOwnHeadersApp(t *testing.T) {
	play(t, fake.New(), "- runFlow: a.yaml\n- stopApp\n-- a.yaml --\nappId: other\n---\n- stopApp").passes().calls("stop other", "stop app")
}

func TestALinkIsOpenedForTheTopLevelFlowsApp(t *testing.T) {
	play(t, fake.New(), "- runFlow: a.yaml\n-- a.yaml --\nappId: ${UNUSED}\n---\n- openLink: a").passes().calls("open {a app false false}")
}

func TestStopAppKeepsTheDeviceOpen(t *testing.T) {
	play(t, fake.New("A"), "- stopApp\n- assertVisible: A").passes().calls("stop app", "capture")
}

func TestACommandWithNoEffectPassesAndSaysSo(t *testing.T) {
	tr := play(t, failing(fake.New(), "back", device.NoEffect("iOS has no back button")), "- back").passes()
	tr.same("message", []string{tr.of(event.StepEnd)[0].Message}, []string{"did nothing: iOS has no back button"})
}

func TestOnlyImpliedPermissionsAreBestEffort(t *testing.T) {
	play(t, failing(fake.New(), "permissions", errors.New("no")), "- launchApp\n- launchApp: {permissions: {all: allow}}").fails("flow.yaml:4", "no")
}

func TestTravelKeepsTrueSpeed(t *testing.T) {
	tr := play(t, fake.New(), "- travel: {points: ['0,0', '0.01,0'], speed: 10}").passes()
	if places := tr.dev.Named("location"); len(places) != 1+travelSteps || places[travelSteps] != "location 0.01 0" || tr.took.Round(time.Second) != 111*time.Second {
		t.Errorf("%d places in %s", len(places), tr.took)
	}
}

// list shows a row 100 high at a depth, and moves with each pan.
func list(depth int) *fake.Device {
	dev := fake.New()
	dev.Show = func() []*device.Node {
		top := depth - 320*len(dev.Named("pan"))
		return []*device.Node{{Text: "End", Bounds: image.Rect(0, top, 400, top+100)}}
	}
	return dev
}

func TestScrollUntilVisible(t *testing.T) {
	for _, c := range []struct {
		depth   int
		options string
		swipes  int
	}{
		{100, "", 0}, {1020, "", 1}, {1060, "", 2}, {1060, "visibilityPercentage: 60", 1}, {1060, "visibilityPercentage: 61", 2}, {1000, "centerElement: true", 2},
	} {
		tr := play(t, list(c.depth), "- scrollUntilVisible: {element: End, "+c.options+"}").passes()
		tr.only("pan", slices.Repeat([]string{"pan (200,400) (200,80) 601ms hold"}, c.swipes)...)
		if captures := len(tr.dev.Named("capture")); captures != 1+2*c.swipes {
			t.Errorf("%+v: %d captures", c, captures)
		}
	}
	if tr := play(t, list(1e6), "- scrollUntilVisible: {element: End, timeout: 3000}").fails("flow.yaml:3", "after scrolling for 3s"); tr.took > 4*time.Second {
		t.Errorf("it took %s", tr.took)
	}
}

// scroller adds up how far the content has moved, in whole steps of snap.
type scroller struct {
	*fake.Device
	offset *int
	snap   int
}

func (s scroller) Pan(ctx context.Context, pan device.Pan) error {
	*s.offset -= int(math.Round(float64(pan.Delta.Y)/float64(s.snap))) * s.snap
	return s.Device.Pan(ctx, pan)
}

func TestScrollUntilVisibleLeavesTheElementWhereItCanBe(t *testing.T) {
	for name, c := range map[string]struct {
		platform                 device.Platform
		list                     image.Rectangle
		top, height, snap, stops int
		options                  string
	}{
		"a tall card":             {device.Web, image.Rect(0, 0, 400, 800), 1100, 750, 1, 0, ""},
		"a tall card above":       {device.Web, image.Rect(0, 0, 400, 800), -1100, 750, 1, 50, "direction: UP"},
		"pages that snap":         {device.Web, image.Rect(0, 0, 400, 800), 1600, 100, 800, 0, ""},
		"a list below the middle": {device.Android, image.Rect(0, 600, 100, 800), 900, 20, 1, 660, "centerElement: true"},
	} {
		t.Run(name, func(t *testing.T) {
			dev, offset := fake.New(), 0
			dev.Platform = c.platform
			dev.Show = func() []*device.Node {
				end := &device.Node{Text: "End", Bounds: image.Rect(0, c.top-offset, 100, c.top-offset+c.height)}
				return []*device.Node{{Scrollable: true, Bounds: c.list, Children: []*device.Node{end}}}
			}
			play(t, dev, "- scrollUntilVisible: {element: End, "+c.options+"}", func(*trial, *Options) device.Device { return scroller{dev, &offset, c.snap} }).passes()
			if got := c.top - offset; got != c.stops {
				t.Errorf("it stopped at %d; want %d", got, c.stops)
			}
		})
	}
}

func TestAMissListsWhatWasClose(t *testing.T) {
	end := play(t, fake.New("Order 12 shipped"), "- tapOn: shipped").fails("flow.yaml:3", "shipped").of(event.StepEnd)[0]
	if len(end.NearMisses) != 1 || !strings.Contains(end.NearMisses[0].Reason, ".*shipped.*") || end.Viewport.Width != 400 || len(end.Artifacts) != 3 {
		t.Errorf("%+v", end)
	}
}

func TestScreenshots(t *testing.T) {
	changing := func() *fake.Device {
		dev := fake.New("A")
		dev.Shade = func() uint8 { return uint8(20 * len(dev.Named("back"))) }
		return dev
	}
	play(t, changing(), "- takeScreenshot: a\n- back\n- assertScreenshot: a").passes()
	play(t, changing(), "- takeScreenshot: test1\n- assertScreenshot: test1", given(map[string]string{"PASSWORD": "test"})).passes()
	play(t, changing(), "- assertScreenshot: a").fails("flow.yaml:3", "there is no picture `a.png`")
	play(t, changing(), "- takeScreenshot: {path: a, cropOn: A}\n- assertScreenshot: a").fails("flow.yaml:4", "the screenshot is 40×80, and `a` is 40×5")
	tr := play(t, changing(), "- takeScreenshot: a\n- back\n- back\n- assertScreenshot: a.png").fails("flow.yaml:6", "0.00% of the pixels match")
	var kinds []string
	for _, artifact := range tr.of(event.StepEnd)[3].Artifacts {
		if _, err := os.Stat(artifact.Path); err == nil {
			kinds = append(kinds, string(artifact.Kind))
		}
	}
	tr.same("artifacts", kinds, []string{"diff", "reference", "screenshot", "hierarchy", "deviceLog"})
}

// spotted shows one dark pixel in a row of its screenshots, until it is sent back.
type spotted struct {
	*fake.Device
	row int
}

func (s spotted) Screenshot(context.Context) ([]byte, error) {
	p := image.NewRGBA(image.Rect(0, 0, 40, 80))
	draw.Draw(p, p.Rect, image.White, image.Point{}, draw.Src)
	p.Set(0, 0, color.Black) // a phone's clock
	if s.Named("back") == nil {
		p.Set(20, s.row, color.Black)
	}
	return picture.Encode(p), nil
}

func TestABlankScreenMatchesOnlyABlankReference(t *testing.T) {
	const text = "- takeScreenshot: a\n- back\n- assertScreenshot: a"
	spotAt := func(row int) setUp { return func(tr *trial, _ *Options) device.Device { return spotted{tr.dev, row} } }
	play(t, fake.New(), text, spotAt(40)).fails("flow.yaml:5", "is blank")
	play(t, fake.New(), text, spotAt(1)).passes()
}

func TestArtifactNamesCannotLeaveTheFolder(t *testing.T) {
	for _, name := range []string{"../a", "a/../../b", "/tmp/a", "", " ", "a/", "."} {
		for _, command := range []string{"takeScreenshot", "startRecording"} {
			play(t, fake.New(), fmt.Sprintf("- %s: %q", command, name)).fails("flow.yaml:3", "inside the run's artifact folder")
		}
	}
}

func TestAnUnwritableArtifactFolderWarnsAndChangesNoVerdict(t *testing.T) {
	blocked := with(func(o *Options) {
		o.ArtifactDir = filepath.Join(o.ArtifactDir, "file")
		_ = os.WriteFile(o.ArtifactDir, nil, 0o644)
	})
	if logs := play(t, fake.New(), "- takeScreenshot: a", blocked).passes().of(event.Log); len(logs) != 1 || logs[0].Level != event.Warning {
		t.Errorf("logs: %v", logs)
	}
	play(t, fake.New(), "- assertTrue: ''", blocked).fails("flow.yaml:3", "not true")
}

func TestARecordingThatEndsEarlyIsKept(t *testing.T) {
	tr := play(t, failing(fake.New(), "stopRecording", device.Warning("it ends early")), "- startRecording: a\n- stopRecording").passes()
	if logs, end := tr.of(event.Log), tr.of(event.StepEnd)[1]; len(logs) != 1 || logs[0].Message != "it ends early" || len(end.Artifacts) != 1 {
		t.Errorf("logs: %+v, artifacts: %v", logs, end.Artifacts)
	}
}

func TestARecordingIsSavedEvenIfTheFlowFails(t *testing.T) {
	play(t, fake.New(), "- startRecording: a\n- stopRecording").passes().calls("record", "stopRecording").takes(shortestRecording)
	if end := play(t, fake.New(), "- startRecording: a\n- assertTrue: ''").end(); len(end.Artifacts) != 2 || end.Artifacts[0].Kind != event.Recording {
		t.Errorf("artifacts: %v", end.Artifacts)
	}
}
