package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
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
			progress() { let n = 0; const id = setInterval(() => { b.title = ++n; if (n == 6) { clearInterval(id); done() } }, 50) },
			frames() { frames(8) },
			animation() { b.animate({ opacity: 0.5 }, 150).onfinish = done },
			shadow() { host.attachShadow({ mode: "open" }).appendChild(document.createElement("p")).animate({ opacity: 0.5 }, 150).onfinish = done },
			frame() { frame.contentWindow.postMessage("", "*") },
			sleeps: async () => { for (const ms of [300, 300, 300]) await new Promise((wake) => setTimeout(wake, ms)); done() },
			slices() { const c = new MessageChannel(), end = Date.now() + 200; c.port1.onmessage = () => Date.now() < end ? c.port2.postMessage(0) : done(); c.port2.postMessage(0) },
			task() { scheduler.postTask(done, { delay: 150 }) },
			crypto: async () => { const salt = new Uint8Array(8), key = await crypto.subtle.importKey("raw", salt, "PBKDF2", false, ["deriveBits"])
				await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt, iterations: 3e5 }, key, 256); done() },
			database() { indexedDB.open("db").onsuccess = done },
		}[location.search.slice(1)]</script>`
	f := visit(t, site{"/": page, "/frame": `<script>onmessage = () => setTimeout(() => parent.postMessage("", "*"), 150)</script>`})
	for _, work := range []string{"timers", "interval", "progress", "frames", "animation", "shadow", "frame", "sleeps", "slices", "task", "crypto", "database"} {
		f.launch("/?" + work).tap("Go")
		if f.settle(); !f.shows("Done") {
			t.Errorf("idle before the %s had ended", work)
		}
	}
}

func (f *fixture) staysBusy() {
	f.t.Helper()
	if activity := f.activity(150*time.Millisecond, device.Decorating); activity < device.Busy {
		f.t.Errorf("the activity is %d", activity)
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

// Each page is at work for ever, so a tap that took that for its own would never be followed by rest.
func TestWorkThatGoesOnRegardlessIsNotTheTaps(t *testing.T) {
	for name, script := range map[string]string{
		"spinner":        `p.animate({ rotate: "1turn" }, { duration: 900, iterations: Infinity })`,
		"countdown bar":  `onclick = () => p.animate({ width: 0 }, 60000)`,
		"interval":       `setInterval(() => p.textContent = Date.now(), 1)`,
		"timeouts":       `(function tick() { p.textContent = Date.now(); setTimeout(tick, Math.random() * 9) })()`,
		"awaited timers": `(async () => { for (;;) await new Promise((done) => setTimeout(done, Math.random() * 9)) })()`,
		"through a port": `const c = new MessageChannel(); c.port1.onmessage = () => setTimeout(() => c.port2.postMessage(0), Math.random() * 9); c.port2.postMessage(0)`,
		"rebuilt":        `(function turn(time) { p.innerHTML = "<i></i>"; p.firstChild.textContent = time; requestAnimationFrame(turn) })()`,
		"transitions":    `p.style.transition = "margin 1s"; setInterval(() => p.style.marginLeft = Math.random() * 99 + "px", 50)`,
		"frames":         `(function turn(time) { p.style.rotate = time + "deg"; requestAnimationFrame(turn) })()`,
		"begun by a tap": `onclick = () => { setInterval(() => {}, 10); (function turn() { requestAnimationFrame(turn) })(); (function tick() { setTimeout(tick, 20) })() }`,
	} {
		t.Run(name, func(t *testing.T) {
			f := show(t, `<button>Go</button><p id=p>x<script>`+script+`</script>`)
			f.activity(500*time.Millisecond, device.Idle) // as the launch's own settle, which may run out
			f.must(f.Tap(f.ctx, device.Tap{At: centre(f.see("Go"))}))
			f.settle()
		})
	}
}

// The poll is answered after the tap, and the page asks again at once.
func TestALongPollIsNotTheTapsRequest(t *testing.T) {
	for name, ask := range map[string]string{
		"fetch": `async (path) => (await fetch(path)).text()`,
		"xhr":   `(path) => new Promise((done) => { const x = new XMLHttpRequest(); x.onloadend = done; x.open("GET", path); x.send() })`,
	} {
		t.Run(name, func(t *testing.T) {
			f := show(t, `<button onclick="this.onclick = null; poll()">Go</button><script>const ask = `+ask+`
				async function poll() { await ask("/first"); ask("/second"); document.body.append("Again") }</script>`)
			answer := f.gate("/first", "news")
			f.gate("/second", "")
			f.tap("Go")
			f.staysBusy()
			f.must(f.Tap(f.ctx, device.Tap{At: centre(f.see("Go"))}))
			answer()
			f.see("Again")
			f.must(f.newest().ping(f.ctx))
			if work := locked(f.browser, func() int { return len(f.newest().work) }); work > 0 {
				t.Errorf("%d requests count as the tap's", work)
			}
		})
	}
}

// Each animation plays again and again, so that the test sees it however slow the machine is.
func TestAnInputNeedNotWaitForDecoration(t *testing.T) {
	f := show(t, `<button id=b><span id=ripple></span><span id=label>Go</span></button><p id=text>Text</p><label id=floating>Name</label>
		<div id=line style="pointer-events:none"></div><div id=backdrop style="position:fixed"></div><div id=box></div>
		<script>b.onclick = () => {
			const [id, property, value] = location.hash.slice(1).split(",")
			document.getAnimations().forEach((earlier) => earlier.cancel())
			const animation = document.getElementById(id).animate({ [property]: value }, 1900)
			animation.onfinish = () => animation.play()
		}</script>`)
	at := centre(f.see("Go"))
	for effect, want := range map[string]device.Activity{
		"ripple,scale,2": device.Decorating, "line,opacity,0": device.Decorating, "text,color,red": device.Decorating, "floating,scale,2": device.Decorating,
		"floating,opacity,0": device.Busy,
		"label,opacity,0.5":  device.Decorating, "label,opacity,0": device.Busy, "text,translate,9px": device.Busy, "backdrop,backgroundColor,red": device.Busy, "box,height,9px": device.Busy,
	} {
		f.must(f.OpenLink(f.ctx, device.Link{URL: f.url + "/#" + effect}))
		f.must(f.Tap(f.ctx, device.Tap{At: at}))
		if _, got, err := f.pulses(f.ctx, false); got != want {
			t.Errorf("%s: the activity is %d (%v), want %d", effect, got, err, want)
		}
	}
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
		new Worker("/data"); navigator.sendBeacon("/never")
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

func TestAReplyThatIsNotStoredCountsWhileThePageReadsIt(t *testing.T) {
	f := show(t, `<button onclick="fetch('/unread').then(() => textContent = 'Sent')">Send</button><button onclick="fetch('/read').then((r) => (textContent = 'Reading', r.text()))">Read</button>`)
	f.mux.HandleFunc("/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		io.WriteString(w, "part")
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	f.tap("Send")
	if f.see("Sent"); locked(f.browser, func() int { return len(f.newest().work) }) > 0 {
		t.Error("a reply that nobody reads still counts")
	}
	f.tap("Read")
	f.see("Reading")
	f.staysBusy()
}
