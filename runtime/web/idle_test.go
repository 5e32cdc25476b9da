package web

import (
	"context"
	"fmt"
	"testing"
	"time"

	"maestro-tools/runtime/device"
)

// Each page ends with "Done" only after work that shows no change meanwhile.
func TestIdleWaitsForWhatATapStarts(t *testing.T) {
	const page = `<button id=b>Go</button><x-a id=host></x-a><iframe id=frame src="OTHER/frame"></iframe><script>
		const done = () => { b.textContent = "Done" }
		onmessage = done
		const frames = (n) => n ? requestAnimationFrame(() => frames(n - 1)) : done()
		b.onclick = { timers() { setTimeout(() => setTimeout(done, 100), 100) },
			interval() { let n = 0; const id = setInterval(() => { if (++n == 3) { clearInterval(id); done() } }, 50) },
			frames() { frames(8) },
			animation() { b.animate({ opacity: 0.5 }, 150).onfinish = done },
			shadow() { host.attachShadow({ mode: "open" }).appendChild(document.createElement("p")).animate({ opacity: 0.5 }, 150).onfinish = done },
			frame() { frame.contentWindow.postMessage("", "*") },
			database() { indexedDB.open("db").onsuccess = done },
		}[location.search.slice(1)]</script>`
	f := visit(t, site{"/": page, "/frame": `<script>onmessage = () => setTimeout(() => parent.postMessage("", "*"), 150)</script>`})
	for _, work := range []string{"timers", "interval", "frames", "animation", "shadow", "frame", "database"} {
		f.launch("/?" + work).tap("Go")
		if f.settle(); !f.shows("Done") {
			t.Errorf("idle before the %s had ended", work)
		}
	}
}

func (f *fixture) staysBusy() {
	f.t.Helper()
	idle, err := f.AwaitIdle(f.ctx, 150*time.Millisecond)
	if f.must(err); idle {
		f.t.Error("the page is idle")
	}
}

func TestIdleWaitsForTheNetwork(t *testing.T) {
	f := show(t, `<button onclick="fetch('/data').then(r => r.text()).then(t => textContent = t)">Fetch</button><a href=/slow>Leave</a>`)
	for _, c := range []struct{ tap, path, want string }{{"Fetch", "/data", "Fetched"}, {"Leave", "/slow", "Arrived"}} {
		answer := f.gate(c.path, c.want)
		f.tap(c.tap)
		f.staysBusy()
		answer()
		if f.settle(); !f.shows(c.want) {
			t.Errorf("idle before %q", c.want)
		}
	}
}

func TestRestlessPagesAreNotIdle(t *testing.T) {
	show(t, `<p id=p>Spinner<script>p.animate({ rotate: "1turn" }, { duration: 900, iterations: Infinity })</script>`).staysBusy()
	show(t, `<p id=p><script>setInterval(() => p.textContent = Date.now(), 100)</script>`).staysBusy()
}

func TestWhatIsNoSignOfChange(t *testing.T) {
	f := show(t, `<input autofocus><script>
		setTimeout(() => {}, 60000); setInterval(() => {}, 60000); clearTimeout(setTimeout(() => {}, 50))
		cancelAnimationFrame(requestAnimationFrame(() => {}))
		document.body.animate({ opacity: 0.5 }, 60000).pause()
		</script>`)
	f.settle()
}

func TestHooksLeaveTimersAsTheyWere(t *testing.T) {
	f := show(t, `<p id=a></p><p id=b></p><p id=c></p><script>
		setTimeout(function (x, y) { "use strict"; a.textContent = [x, y, this === window] }, 0, 1, 2)
		setTimeout("b.textContent = 'from text'")
		c.textContent = [setTimeout.name, setTimeout.length, /native code/.test(setTimeout), "maestro" in window, "reportChange" in window]
		</script>`)
	f.see("1,2,true")
	f.see("from text")
	f.see("setTimeout,1,true,false,false")
}

func TestAwaitChangeWakesOnChange(t *testing.T) {
	f := visit(t, site{"/": `<iframe src="OTHER/frame"></iframe>`, "/frame": `<x-a id=host><template shadowrootmode=open><p>Before</template></x-a>
		<button onclick="host.shadowRoot.firstChild.textContent = 'After'">Go</button>`})
	f.settle()
	at := centre(f.see("Go"))
	f.must(f.AwaitChange(f.ctx, 20*time.Millisecond))
	if locked(f.browser, func() bool { return f.changed }) {
		t.Fatal("a page at rest reported a change")
	}
	f.must(f.Tap(f.ctx, device.Tap{At: at}))
	for !f.shows("After") {
		f.must(f.AwaitChange(f.ctx, time.Hour))
	}
}

func TestRequestsThatNobodyAwaitsDoNotLinger(t *testing.T) {
	f := visit(t, site{"/data": "data", "/frame": `<script>fetch("/never")</script>`, "/": `<button>Go</button><script>onclick = async () => {
		const frame = Object.assign(document.createElement("iframe"), { src: "OTHER/frame" })
		new Worker("/data"); new EventSource("/never"); navigator.sendBeacon("/never")
		await Promise.all([fetch("/data"), fetch("/data", { cache: "no-store" }), fetch("/missing"), new Promise((done) => { frame.onload = done; document.body.append(frame) })])
		frame.remove(); document.body.append("Done") }</script>`})
	f.gate("/never", "")
	f.tap("Go")
	f.see("Done")
	// Unlike AwaitIdle, this does not let old requests lapse.
	ctx, cancel := context.WithTimeout(f.ctx, patience)
	defer cancel()
	if err := f.await(ctx, func() bool { return len(f.newest().work) == 0 }); err != nil {
		t.Error(locked(f.browser, func() string { return fmt.Sprint(f.newest().work) }))
	}
}
