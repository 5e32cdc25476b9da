package report

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/trace"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

const hostileText = `</script><img src=/stolen onerror="document.title='run'">`

// runFlakyFlow runs a flow that fails and then passes, in the working directory, and returns its event log.
func runFlakyFlow(t *testing.T) []byte {
	ws := workspace.New("")
	path, _ := filepath.Abs("cart.yaml")
	ws.SetBuffer(path, "appId: shop\n---\n- tapOn: Add\n- tapOn: Pay # "+hostileText+"\n- assertVisible: 'Cart: 1'\n")
	f, _ := ws.Flow(path)
	var log bytes.Buffer
	observe := func(e event.Event) {
		e.V, e.Time = event.Version, time.Now()
		json.NewEncoder(&log).Encode(e)
	}
	synctest.Test(t, func(*testing.T) {
		observe(event.Event{Kind: event.RunStart, Dir: filepath.Dir(path)})
		history := &trace.History{}
		for attempt, cart := range []string{"Out of stock", "Cart: 1"} {
			dev := fake.New()
			dev.Platform = device.IOS
			dev.Show = func() []*device.Node {
				if len(dev.Named("tap")) == 0 {
					return fake.Rows("Add", "Pay", hostileText)
				}
				return fake.Rows("Add", "Pay", hostileText, cart)
			}
			engine.Run(context.Background(), dev, f, engine.Options{
				Library: ws, Observer: observe, FlowID: attempt + 1, RetryOf: attempt, History: history, ArtifactDir: filepath.Join("out", "cart"),
			})
		}
		observe(event.Event{Kind: event.RunEnd, Status: event.Passed})
	})
	return log.Bytes()
}

// mergedReport is made from a shard's folder that has been downloaded to another place.
func mergedReport(t *testing.T) (page, tracePage string) {
	t.Chdir(t.TempDir())
	log := runFlakyFlow(t)
	if err := os.Rename("out", "shard-1"); err != nil {
		t.Fatal(err)
	}
	run, err := Read(filepath.Join("shard-1", "events.jsonl"), bytes.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	if err := HTML(&report, Merge(run)); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(filepath.Join("shard-1", "cart", trace.FileName))
	return report.String(), string(content)
}

func TestAMergedReportHoldsItsShardsTraces(t *testing.T) {
	page, tracePage := mergedReport(t)
	if data := trace.Data([]byte(tracePage)); data == nil || !strings.Contains(page, string(data)) {
		t.Error("the report lacks the trace")
	}
}

func TestTheTraceViewer(t *testing.T) {
	ctx := startBrowser(t)
	report, page := mergedReport(t)
	b := open(ctx, t, page)
	const step = `seen('#steps [aria-selected=true] .what')`

	// It opens on the failure, and names the step at which the attempts part.
	b.shows(step, "assertVisible: Cart: 1")
	b.shows(`seen('#source .chosen')`, "- assertVisible: 'Cart: 1'")
	b.shows(`seen('#stage img').length`, "1")
	b.shows(`seen('#flaky')`, `Flaky. The attempts first differ at tapOn: Pay (cart.yaml:4), in the screen before it. Failed: "Out of stock". Passed: "Cart: 1".`)

	b.shows(`seen('#steps .number')`, "3,4,5")

	b.press(kb.Home)
	b.shows(step+`+ '|' + seen('#moments [aria-pressed=true]')`, "tapOn: Add|Before")
	b.shows(`seen('#details li')[0] + '|' + seen('#details dd')`, "tap at 200,25|“Out of stock”")
	b.shows(`document.querySelector('#stage .target').style.height + ' ' + document.querySelector('#stage circle').getAttribute('cy')`, "6.25% 25")
	b.shows(`seen('#stage .box').filter(Boolean)`, "Add,Pay,"+hostileText)
	b.press(kb.ArrowRight)
	b.shows(`seen('#stage .box').at(-1)`, "Out of stock")
	b.press("a")
	b.shows(`seen('#title') + '|' + `+step, "Passed cart|tapOn: Add")
	b.press("a")

	// Elements, by keyboard and by pointer.
	b.press("e" + kb.ArrowRight)
	b.shows(`seen('#element pre')`, "- tapOn: Pay")
	b.shows(`(() => {
		const stage = document.getElementById('stage'), { x, y, width, height } = stage.getBoundingClientRect();
		stage.dispatchEvent(new PointerEvent('pointermove', { clientX: x + width / 2, clientY: y + height * 125 / 800 }));
		return seen('#element dd')[1];
	})()`, hostileText)

	b.press("/tap (200,75")
	b.shows(`seen('#entries pre')`, "tap (200,75)")

	b.press(kb.Escape + "j")
	b.shows(`seen('#source .chosen')`, "- tapOn: Pay # "+hostileText)
	b.shows(`document.title`, "cart · trace")
	if n := b.requests.Load(); n != 1 {
		t.Errorf("the page made %d requests", n)
	}

	// A text gives way to one that is drawn over it, and a field's floating label is lifted above the field.
	b.shows(`(() => {
		const elements = [["Beneath", 0, 0, 200, 40], ["Menu", 0, 0, 200, 40], ["Name", 10, 90, 60, 20], ["Ann", 0, 100, 200, 80]]
			.map(([text, ...box]) => ({ text, box, solid: true }));
		stage.show({ elements, frames: [{ viewport: { x: 0, y: 0, width: 400, height: 400 }, elements: [0, 1, 2, 3], picture: -1 }] }, 0, {});
		return seen('#stage .box').filter(Boolean) + '|' + seen('#stage .lifted');
	})()`, "Menu,Name,Ann|Menu,Name,Ann")

	const ink = `getComputedStyle(document.body).color`
	b.shows(`(() => { const before = `+ink+`; document.getElementById('theme').click(); return before !== `+ink+` })()`, "true")
	b.do(chromedp.EmulateViewport(360, 740))
	b.shows(`document.documentElement.scrollWidth <= 360 && document.getElementById('stage').offsetWidth > 200`, "true")

	// The report's frame is closed to the test. Without its sandbox, the report's policy still applies.
	b = open(ctx, t, report)
	b.shows(`await new Promise((done) => {
		const trace = document.querySelector('.trace');
		trace.addEventListener('toggle', () => {
			const frame = Object.assign(document.createElement('iframe'), { srcdoc: trace.querySelector('iframe').srcdoc });
			frame.onload = () => done(frame.contentDocument.querySelectorAll('#steps li').length);
			document.body.append(frame);
		});
		trace.open = true;
	})`, "3")
}
