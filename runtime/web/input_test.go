package web

import (
	"image"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/device"
)

func (f *fixture) fill(name, text string) {
	f.t.Helper()
	f.tap(name)
	f.must(f.Type(f.ctx, text))
}

func TestTyping(t *testing.T) {
	// Like React's, this field takes a value only from an input event that the page did not cause.
	f := show(t, `<input id=controlled><p id=keys></p><textarea id=area></textarea><div contenteditable id=rich style="height:30px"></div>
		<form onsubmit="out.textContent='Sent '+code.value; return false"><input id=first oninput="code.focus()"><input id=code><button></button></form><p id=out></p>
		<script>
		controlled.oninput = (e) => { if (e.isTrusted) controlled.value = controlled.value.toUpperCase() }
		controlled.onkeydown = (e) => keys.append([e.key, e.code, e.keyCode, e.shiftKey] + ";")
		</script>`)
	f.fill("controlled", "aB")
	f.see("AB")
	f.see("a,KeyA,65,false;B,KeyB,66,true;")

	text := strings.Repeat("Żółć Ăĉ 東京 👍🏽 e\u0301 שלום\n.'\"\\%&(<", 4)
	f.fill("area", text)
	f.see(text)
	f.fill("rich", "Dear Ada")
	f.must(f.Erase(f.ctx, 4))
	f.see("Dear")
	f.fill("first", "123\n")
	f.see("Sent 23")
}

func TestKeys(t *testing.T) {
	f := show(t, `<input id=a><input id=b><dialog id=d onclose="a.value='Closed'">Sure?</dialog><button onclick="d.showModal()">Open</button>`)
	f.tap("a")
	f.must(f.Press(f.ctx, "tab"))
	if f.see("b").Focused != device.True {
		t.Error("Tab did not move the focus")
	}
	f.tap("Open")
	f.see("Sure?")
	f.must(f.Press(f.ctx, "escape"))
	f.see("Closed")
	if err := f.Press(f.ctx, "volume up"); !is[*device.NoEffectError](err) {
		t.Errorf("got %v", err)
	}
}

func TestDatesAndTimes(t *testing.T) {
	f := show(t, `<body onchange="out.textContent='is '+event.target.value"><input type=date id=day><input type=time id=hour><p id=out>`)
	f.fill("day", "2031-12-24")
	f.see("is 2031-12-24")
	f.must(f.Erase(f.ctx, 50))
	f.see("is")
	f.fill("hour", "18:30")
	f.see("is 18:30")
	for text, want := range map[string]string{"20300102": "2030-01-02", "03251999": "1999-03-25", "4/5/2001": "2001-04-05", "25-12-2002": "2002-12-25"} {
		f.fill("day", text)
		f.see("is " + want)
	}
}

func TestSelect(t *testing.T) {
	f := show(t, `<select id=s onchange="out.textContent='is '+value"><option>Red<optgroup label=More><option value=g>Green<option disabled>Grey</optgroup></select>
		<br><button onclick="textContent='Hit'">Below</button><p id=out></p>
		<select id=long onchange="out.textContent='is '+value"></select><script>for (let i = 0; i < 300; i++) long.add(new Option("Country " + i))</script>`)
	if f.shows("Green") {
		t.Error("an option shows while the select is shut")
	}
	f.tap("s")
	f.tap("s")
	f.tap("Grey")
	f.tap("Green")
	f.see("is g")
	if f.see("s").Text != "Green" || f.shows("Red") {
		t.Error("the select did not shut on Green")
	}
	f.tap("long")
	f.tap("Country 299")
	f.see("is Country 299")
	f.tap("s")
	f.tap("Below")
	f.see("Hit")
	f.fill("s", "R")
	f.see("is Red")
}

func TestTaps(t *testing.T) {
	f := show(t, `<p ondblclick="textContent='Double'">Twice</p>
		<style>#menu a { display: none } #menu:hover a { display: block }</style><div id=menu>Menu<a>Entry</a></div>
		<p style="width:30ch;font-family:monospace">aaaaaaaaaaaaaaaaaaaaaaaa <a onclick="textContent='Followed'">wraps here</a> bbbbbbbbbbbbbbbbbbbb</p>
		<svg><circle id=dot r=20 cx=50 cy=50 onclick="out.textContent='Dot'"/></svg><p id=out></p>
		<flt-semantics role=button flt-tappable flt-semantics-identifier=pay onclick="out.textContent='Paid'"
			style="position:absolute;top:400px;width:90px;height:30px;filter:opacity(0%)"></flt-semantics>`)
	at := centre(f.see("Twice"))
	f.must(f.Tap(f.ctx, device.Tap{At: at, Repeats: 1}))
	f.see("Double")
	for _, step := range [][2]string{{"wraps here", "Followed"}, {"dot", "Dot"}, {"pay", "Paid"}, {"Menu", "Entry"}} {
		f.tap(step[0])
		f.see(step[1])
	}
}

func TestScrollMovesWhatIsUnderTheFinger(t *testing.T) {
	f := visit(t, site{"/frame": `<body style="margin:0"><div id=framed style="height:900px">`, "/": `<body style="margin:0"><style>* { scroll-behavior: smooth }</style>
		<div id=page style="display:flex;height:3000px"><div style="width:200px;height:200px;overflow:auto"><div id=inner style="width:900px;height:900px"></div></div>
		<iframe src="OTHER/frame" style="border:0;width:200px;height:200px"></iframe></div>`})
	f.settle()
	for _, c := range []struct {
		id            string
		origin, delta image.Point
	}{
		{"inner", image.Pt(100, 100), image.Pt(0, -70)},
		{"inner", image.Pt(100, 100), image.Pt(-50, 0)},
		{"framed", image.Pt(300, 100), image.Pt(0, -60)},
		{"page", image.Pt(600, 400), image.Pt(0, -300)},
		{"page", image.Pt(600, 400), image.Pt(0, 100)},
	} {
		before := f.see(c.id).Bounds
		f.must(f.Pan(f.ctx, device.Pan{Origin: c.origin, Delta: c.delta, Scroll: true}))
		f.settle()
		if moved := f.see(c.id).Bounds.Min.Sub(before.Min); moved != c.delta {
			t.Errorf("%s moved by %v, want %v", c.id, moved, c.delta)
		}
	}
}

func TestDragIsAFinger(t *testing.T) {
	f := show(t, `<div style="height:300px;touch-action:none" onpointerdown="from=event" onpointerup="textContent=[event.pointerType,from.x,from.y,event.x,event.y]"></div>`)
	f.settle()
	f.must(f.Pan(f.ctx, device.Pan{Origin: image.Pt(300, 100), Delta: image.Pt(-200, 50), Duration: 50 * time.Millisecond}))
	f.see("touch,300,100,100,150")

	// A swipe to the right is not the browser's gesture for going back.
	f.must(f.Pan(f.ctx, device.Pan{Origin: image.Pt(0, 400), Delta: image.Pt(790, 0), Duration: 50 * time.Millisecond}))
	f.settle()
	f.see("touch,300,100,100,150")
}

func TestDragScrollsWithoutCoasting(t *testing.T) {
	f := show(t, `<div style="height:500px;overflow:auto"><div id=content style="height:9000px"></div></div>`)
	f.settle()
	before := f.see("content").Bounds.Min.Y
	f.must(f.Pan(f.ctx, device.Pan{Origin: image.Pt(300, 450), Delta: image.Pt(0, -400), Duration: 200 * time.Millisecond}))
	f.settle()
	// The first pixels of a drag only tell it from a tap.
	if moved := before - f.see("content").Bounds.Min.Y; moved < 380 || moved > 400 {
		t.Errorf("moved by %d", moved)
	}
}

func TestDialogsAreAccepted(t *testing.T) {
	f := visit(t, site{"/next": `<script>alert("on load")</script><p>Next`, "/frame": `<button onclick="textContent='Framed '+confirm('')">Frame</button>`,
		"/": `<button onclick="alert('Hi'); print(); textContent=confirm('Sure?')+' '+prompt('Name?','Ada')">Ask</button><a href=/next>Leave</a>
		<iframe src="OTHER/frame"></iframe><script>onbeforeunload = (e) => e.preventDefault()</script>`})
	f.tap("Ask")
	f.see("true Ada")
	f.tap("Frame")
	f.see("Framed true")
	f.tap("Leave")
	f.see("Next")
	if log, _ := f.Log(f.ctx); !strings.Contains(log, "dialog: accepted confirm: Sure?\n") {
		t.Errorf("the log is %q", log)
	}
}

func TestFileChooserTakesAddedMedia(t *testing.T) {
	f := show(t, `<input type=file id=file onchange="out.textContent=files[0].name"><p id=out>`)
	f.tap("file")
	f.settle()
	f.must(f.AddMedia(f.ctx, []string{filepath.Join("inpage", "api.js")}))
	f.tap("file")
	f.see("api.js")
	if err := f.AddMedia(f.ctx, []string{"missing.png"}); !is[*device.RefusedError](err) {
		t.Errorf("got %v", err)
	}
}

func TestATapLeavesTheCaretAtTheEndUnlessTheFlowChoseThePoint(t *testing.T) {
	const long = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	f := show(t, `<input id=text value=`+long+`><input id=email type=email value=`+long+`><input id=exact value=`+long+`>`)
	for _, id := range []string{"text", "email", "exact"} {
		f.must(f.Tap(f.ctx, device.Tap{At: centre(f.see(id)), Exact: id == "exact"}))
		f.must(f.Type(f.ctx, "b"))
		if got := f.see(id).Text; (got == long+"b") == (id == "exact") {
			t.Errorf("%s holds %q", id, got)
		}
	}
}

func TestResetUndoesWhatAFlowHasSet(t *testing.T) {
	f := private(t, site{"/": `<p id=p></p><script>
		const position = new Promise((done) => navigator.permissions.query({ name: "geolocation" }).then(({ state }) => done(state)))
		position.then((state) => p.textContent = [window.role ?? (window.name || "nobody"), innerWidth, navigator.onLine, state])</script>`})
	f.must(f.SetPermissions(f.ctx, "", map[string]string{"all": "allow"}))
	f.must(f.SetOrientation(f.ctx, device.Portrait))
	f.must(f.SetLocation(f.ctx, 1, 2))
	f.must(f.Launch(f.ctx, f.url, []device.Argument{{Name: "role", Value: "admin"}, {Name: "name", Value: "Ann"}}))
	f.see("admin,600,true,granted")
	f.must(f.SetAirplaneMode(f.ctx, true))
	f.must(f.Reset(f.ctx))
	f.launch("/").see("nobody,800,true,prompt")
}
