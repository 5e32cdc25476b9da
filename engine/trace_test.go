package engine

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
	"maestro-tools/engine/trace"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

// traced is as much of a trace's data as the tests read.
type traced struct {
	Attempts []struct {
		Dropped int
		Steps   []struct {
			ID, Before, After int
			Doings            []struct {
				WaitedFor, Verb string
				Took            float64
			}
		}
		Frames []struct {
			Elements []int
			Picture  int
		}
		Elements []struct{ Text, Selector string }
	}
	Differences []struct {
		Step                 int
		What, Failed, Passed string
	}
}

// tracePage is empty if the flow left none.
func (tr *trial) tracePage() string {
	for _, a := range tr.end().Artifacts {
		if a.Kind == event.Trace {
			page, _ := os.ReadFile(a.Path)
			return string(page)
		}
	}
	return ""
}

func (tr *trial) traced() (data traced) {
	tr.t.Helper()
	if err := json.Unmarshal(trace.Data([]byte(tr.tracePage())), &data); err != nil {
		tr.t.Fatalf("no trace: %v", err)
	}
	return data
}

// reads gives the texts of a frame of the first attempt.
func (data traced) reads(frame int) string {
	if frame < 0 {
		return "unknown"
	}
	var texts []string
	for _, i := range data.Attempts[0].Frames[frame].Elements {
		texts = append(texts, data.Attempts[0].Elements[i].Text)
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

func tracing(mode session.Trace) setUp { return with(func(o *Options) { o.Trace = mode }) }

func slowShop() *fake.Device {
	return after(fake.New("Tea", "Pay"), "tap", time.Second, "Paid", "Done")
}

func TestTheDefaultTraceAddsNoCall(t *testing.T) {
	const steps = "- launchApp\n- tapOn: Pay\n- assertVisible: Paid\n- inputText: a\n- scroll\n- tapOn: Done\n- back\n"
	for _, text := range []string{steps, steps + "- tapOn: Nothing\n"} {
		for _, platform := range []func(*fake.Device) *fake.Device{func(d *fake.Device) *fake.Device { return d }, iPhone, browser} {
			off, usual := play(t, platform(slowShop()), text, tracing(session.TraceOff)), play(t, platform(slowShop()), text)
			usual.calls(off.dev.Named()...).takes(off.took)
			if off.tracePage() != "" || (usual.tracePage() != "") != (usual.result.Status == event.Failed) {
				t.Errorf("a flow that %s has a trace of %d bytes, and of %d with tracing off", usual.result.Status, len(usual.tracePage()), len(off.tracePage()))
			}
		}
	}
}

func TestATraceHasEachStepsScreensAndWaits(t *testing.T) {
	tr := play(t, browser(slowShop()), "- tapOn: Pay\n- assertVisible: Paid\n- tapOn: Nothing").fails("flow.yaml:5", "Nothing")
	data := tr.traced()
	var got []string
	for _, s := range data.Attempts[0].Steps {
		got = append(got, fmt.Sprintf("%s > %s %v", data.reads(s.Before), data.reads(s.After), s.Doings))
	}
	tr.same("steps", got, []string{
		"Tea Pay > Paid Done [{ tap 0}]",
		"Tea Pay > Paid Done [{`Paid` to appear  1000}]",
		"Paid Done > Paid Done [{the screen to come to rest  200} {`Nothing` to appear  15800}]",
	})
	if !slices.ContainsFunc(data.Attempts[0].Elements, func(e struct{ Text, Selector string }) bool { return e.Selector == "- tapOn: Tea" }) {
		t.Errorf("elements: %v", data.Attempts[0].Elements)
	}
	tap := tr.of(event.StepEnd)[0]
	if *tap.Target != (event.Target{Text: "Pay", Bounds: event.Bounds{Y: 50, Width: 400, Height: 50}}) || *tap.Point != (event.Point{X: 200, Y: 75}) {
		t.Errorf("the tap has the target %v and the point %v", tap.Target, tap.Point)
	}
	if missed := tr.of(event.StepEnd)[2]; missed.Target != nil || missed.Point != nil {
		t.Errorf("the miss has the target %v and the point %v", missed.Target, missed.Point)
	}
}

func TestTraceOnHasAScreenshotAtEachStep(t *testing.T) {
	data := play(t, slowShop(), "- tapOn: Pay\n- assertVisible: Paid\n- tapOn: Done", tracing(session.TraceOn)).passes().traced()
	for _, s := range data.Attempts[0].Steps {
		if s.After < 0 || data.Attempts[0].Frames[s.After].Picture < 0 {
			t.Errorf("step %d ends without a picture: %+v", s.ID, data.Attempts[0].Frames)
		}
	}
}

func TestATraceHoldsNoSecret(t *testing.T) {
	dev := fake.New()
	dev.Show = func() []*device.Node {
		// The secrets are on the screen from before they are known to be any.
		rows := fake.Rows("hunter2!", "Your password is hunter2!", "t0k3n-value")
		rows[0].Password, rows[0].Focused, rows[0].Hint = true, device.True, "Password"
		return rows
	}
	page := play(t, dev, `appId: app
env: {API_TOKEN: t0k3n-value}
---
- tapOn: Your password.*
- inputText: hunter2!
- inputText: Q7
- openLink: https://example.com/?access_token=${API_TOKEN}
- tapOn: Nothing
- inputText: never-typed
- inputText: {text: also-not}
`).tracePage()
	data := string(trace.Data([]byte(page)))
	for _, secret := range []string{"hunter2", "t0k3n", `"Q7`, " Q7\"", "never-typed", "also-not"} {
		// The fake's log repeats whatever was typed, where a value so short is not sought.
		if at := strings.Index(strings.ReplaceAll(data, "type Q7", ""), secret); at >= 0 {
			t.Errorf("%s is in the trace", secret)
		}
	}
	if !strings.Contains(data, "Your password is ***") || !strings.Contains(data, "- inputText: …") {
		t.Errorf("the trace is %s", data)
	}
}

func TestALongFlowHasABoundedTrace(t *testing.T) {
	dev, long := browser(fake.New()), strings.Repeat("long ", 5000)
	dev.Show = func() []*device.Node {
		rows := fake.Rows("Next", fmt.Sprint("Page ", len(dev.Calls)))
		rows[1].Type = long
		return rows
	}
	tr := play(t, dev, "- repeat: {times: 3000, commands: [{tapOn: {text: Next, waitToSettleTimeoutMs: 0}}]}\n- assertTrue: ''")
	data := tr.traced()
	steps := data.Attempts[0].Steps
	if size := len(tr.tracePage()); size > 10<<20 || data.Attempts[0].Dropped+len(steps) != 3002 || len(steps) > 2500 {
		t.Errorf("%d bytes, %d steps from %d, and %d dropped", size, len(steps), steps[0].ID, data.Attempts[0].Dropped)
	}
	if last := steps[len(steps)-2]; !strings.HasPrefix(data.reads(last.Before), "Next") || steps[1].Before >= 0 {
		t.Errorf("the newest screens must stay, and the oldest go: %v, %v", last, steps[1])
	}
}

func TestATraceThatCannotBeWrittenChangesNoVerdict(t *testing.T) {
	tr := play(t, fake.New("Tea"), "- tapOn: Tea", tracing(session.TraceOn), with(func(o *Options) {
		os.Mkdir(filepath.Join(o.ArtifactDir, trace.FileName), 0o755)
	})).passes()
	if logs := tr.of(event.Log); len(logs) != 1 || logs[0].Level != event.Warning || len(tr.end().Artifacts) > 0 {
		t.Errorf("logs %v, artifacts %v", logs, tr.end().Artifacts)
	}
}

func TestAFlakyFlowsTraceShowsWhereItsAttemptsPart(t *testing.T) {
	const text = "- assertVisible: Add\n- tapOn: Add\n- tapOn: Pay\n- back\n- assertVisible: 'Cart: 1'"
	attempt := func(history *trace.History, clock, cart string) *trial {
		dev := after(fake.New(clock, "Add", "Pay", "Cart: 0"), "tap", 0, clock, "Add", "Pay", cart)
		return play(t, dev, text, with(func(o *Options) { o.History = history }))
	}
	for _, failsFirst := range []bool{true, false} {
		history := &trace.History{}
		if !failsFirst {
			attempt(history, "10:41", "Cart: 1").passes()
		}
		failed := attempt(history, "10:42", "Cart: 0")
		if failsFirst {
			attempt(history, "10:43", "Cart: 1").passes()
		}
		data := failed.traced()
		if len(data.Differences) == 0 || fmt.Sprint(data.Differences[0]) != `{3 the screen before it "Cart: 0" "Cart: 1"}` || len(data.Attempts) != 2 {
			t.Errorf("%d attempts differ in %v", len(data.Attempts), data.Differences)
		}
	}
}

func TestAnAssertionIsNotToldToMatchWhatItFound(t *testing.T) {
	for step, want := range map[string]string{
		"assertVisible: 'Total: 15'":                  "was found instead: it has a similar text []",
		"extendedWaitUntil: {visible: 'Total: 15'}":   "was found instead: it has a similar text []",
		"tapOn: 'Total: 15'":                          "has a similar text; try `Total: 16` [text]",
		"assertVisible: cart (2)":                     "has that text, but the selector is read as a pattern; try `Cart (2)` [text]",
		`assertVisible: 'Order \d+ (was|is) shipped'`: "was found instead: it has most of those words []",
	} {
		dev := fake.New("Total: 16", "Cart (2)", "Order 12 was not shipped")
		misses := play(t, dev, "- "+step).of(event.StepEnd)[0].NearMisses
		if len(misses) != 1 || fmt.Sprintf("%s [%s]", misses[0].Reason, misses[0].Field) != want {
			t.Errorf("%s: %+v", step, misses)
		}
	}
}

func TestASearchHasNearMissesFromTheScreensThatItPassed(t *testing.T) {
	dev := fake.New()
	dev.Show = func() []*device.Node {
		return fake.Rows([]string{"Assam", "Darjeeling", "Oolong"}[min(len(dev.Named("pan")), 2)])
	}
	misses := play(t, dev, "- scrollUntilVisible: {element: Darjeling}").of(event.StepEnd)[0].NearMisses
	want := event.NearMiss{Text: "Darjeeling", Reason: "was scrolled past, and has a similar text; try `Darjeeling`", Field: "text", Value: "Darjeeling"}
	if len(misses) != 1 || misses[0] != want {
		t.Errorf("%+v", misses)
	}
}

func TestUpdatingScreenshots(t *testing.T) {
	t.Chdir(t.TempDir())
	updating := with(func(o *Options) { o.UpdateScreenshots = true })
	shaded := func(shade uint8) *fake.Device {
		dev := fake.New()
		dev.Shade = func() uint8 { return shade }
		return dev
	}
	const text = "- assertScreenshot: base/home"
	says := func(tr *trial) string { return tr.passes().of(event.StepEnd)[0].Message }
	play(t, shaded(0), text).fails("flow.yaml:3", "--update-screenshots")
	(&trial{t: t}).same("messages", []string{
		says(play(t, shaded(0), text, updating)), says(play(t, shaded(0), text, updating)), says(play(t, shaded(200), text, updating)), says(play(t, shaded(200), text)),
	}, []string{"wrote base/home.png", "", "replaced base/home.png", ""})

	// A flow that compares the app with itself is still a test.
	dev := shaded(0)
	dev.Shade = func() uint8 { return uint8(200 * len(dev.Named("back"))) }
	play(t, dev, "- takeScreenshot: a\n- back\n- assertScreenshot: a", updating).fails("flow.yaml:5", "pixels match")
}
