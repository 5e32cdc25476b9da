package web

import (
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

func TestText(t *testing.T) {
	screen := show(t, `
		<p id=spaces>  Save
			draft&nbsp;now </p>
		<p id=own>Hello <b>Ada</b>!</p>
		<input id=value value=" a  b" placeholder=Hint><input id=hint placeholder=Hint aria-label=Label><input id=label aria-label=Label>
		<input id=secret type=password value=abc><textarea id=area>one
two</textarea>
		<select id=many multiple><option selected>A<option>B<option selected>C</select>
		<svg><g><text id=chart y=20>42%</text></g></svg>
		<x-card id=slotted>Title<template shadowrootmode=open><h2><slot>Fallback</slot></h2></template></x-card>
		<x-card id=shadow><template shadowrootmode=open>Inside</template>Not drawn</x-card>
		<p id=broken></p><script>broken.textContent = "a\ud800b"</script>`).screen()
	for id, want := range map[string]string{
		"spaces": "Save draft now", "own": "Hello !", "value": " a  b", "hint": "Hint", "label": "Label", "secret": "•••",
		"area": "one\ntwo", "many": "A, C", "chart": "42%", "slotted": "Title", "shadow": "Inside", "broken": "a\ufffdb",
	} {
		if n := named(screen, id); !inSight(n) || n.Text != want {
			t.Errorf("%s: got %+v, want the text %q", id, n, want)
		}
	}
}

func TestIDs(t *testing.T) {
	screen := show(t, `<button data-testid=save title=Save id=b1 name=b1 flt-semantics-identifier=flutter>x</button>
		<img id=logo width=9 height=9><img width=9 height=9><svg><path d="M0 0h9v9z"/></svg>`).screen()
	if got, want := named(screen, "x").IDs, []string{"flutter", "b1", "Save", "save"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	var types []string
	for n := range screen.Root.All() {
		types = append(types, n.Type)
	}
	if want := []string{"html", "body", "button", "img"}; !slices.Equal(types, want) {
		t.Errorf("only a picture with a name counts: got %q", types)
	}
}

// Each text says whether a person could see it.
func TestWhatIsInSight(t *testing.T) {
	screen := show(t, `<style>body { font-size: 9px } p { margin: 0 } .cut { height: 0; overflow: hidden }</style>
		<p style="opacity:0">no transparent</p><p style="filter:opacity(0)">no filtered</p><p style="opacity:0.1">yes faint</p>
		<div style="opacity:0;padding:16px"><span role=spinbutton>yes part of a date field</span></div>
		<div style="opacity:0"><p style="height:99px">no in a transparent box</p><button>no button of a closed dialog</button><input value="no field of one"></div>
		<button style="opacity:0"><b>yes transparent control</b></button><flt-semantics style="filter:opacity(0%)"><span>yes Flutter</span></flt-semantics>
		<p style="color:transparent">no colour</p><p style="color:transparent;background:red;background-clip:text"><b>yes gradient</b></p>
		<svg height=9><g style="display:none"><text>no group</text></g><symbol><text>no symbol</text></symbol></svg>
		<p style="content-visibility:hidden;height:9px">no skipped content</p><canvas height=9>no fallback</canvas>
		<p style="backface-visibility:hidden;transform:rotateY(180deg)">no back of a card</p><p style="clip-path:circle(0)">no circle</p><p style="clip-path:inset(0 0 100% 0)">no wipe</p>
		<p style="font-size:0;height:9px">no size</p><p style="text-indent:-9999px">no indent</p><svg height=9><text y=9 fill-opacity=0>no fill</text></svg>
		<button style="opacity:0;pointer-events:none">no button that is not there yet</button>
		<input type=checkbox value="no value"><input type=radio value="no choice">
		<p>yes covered</p><div style="position:fixed;inset:0"></div>
		<div style="display:none"><p>no display</p></div>
		<div style="visibility:hidden">no visibility<p style="visibility:visible">yes visible again</p></div>
		<div class=cut><p>no clipped</p><p style="position:absolute">yes absolute escapes</p><p style="position:fixed;top:0">yes fixed escapes</p></div>
		<div class=cut style="position:relative"><div><p style="position:absolute">no absolute contained</p></div></div>
		<div class=cut style="transform:scale(1)"><p style="position:fixed">no fixed contained</p><p popover=manual id=pop>yes top layer</p></div>
		<div style="height:0;contain:paint"><p>no paint contained</p></div>
		<div class=cut>no text in a shut box</div>
		<div style="height:0">yes text out of an empty box</div>
		<div style="display:contents">yes without a box</div>
		<span style="overflow:hidden"><b style="position:relative;top:40px">yes inline does not clip</b></span>
		<details><summary>yes summary</summary>no loose detail<p>no detail</p></details>
		<dialog>no shut dialog</dialog>
		<p style="position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)">no screen readers</p>
		<p style="clip-path:inset(50%)">no clip path</p>
		<p style="position:absolute;left:-999px">no off the page</p>
		<select><option hidden>yes select<option>no option</select>
		<x-a><template shadowrootmode=open><div style="height:0;overflow:hidden"><slot></slot></div></template><p>no clipped slot</p></x-a>
		<x-a><template shadowrootmode=open><div hidden><slot></slot></div></template>no text in a hidden slot</x-a>
		<iframe hidden srcdoc="<p>no hidden frame"></iframe>
		<p style="margin-top:2000px">no below the fold</p>
		<script>pop.showPopover()</script>`).screen()
	seen := 0
	for n := range screen.Root.All() {
		want := strings.HasPrefix(n.Text, "yes") && n.Type != "option"
		if n.Text != "" && inSight(n) != want {
			t.Errorf("%q: hidden %v, shown %v", n.Text, n.Hidden, n.Shown)
		}
		if want {
			seen++
		}
	}
	if seen != 15 {
		t.Errorf("found %d of the 15 texts in sight", seen)
	}
}

func TestSentences(t *testing.T) {
	screen := show(t, `<p id=link>Pay <a href=#>order <b>12</b></a>, then go<span hidden> not</span><input value=typed></p>
		<p id=lines>One<br>two</p><div id=blocks>Own<p>block</p></div><p id=plain>Plain</p><p id=price>$12<span hidden>x</span>.<b>50</b></p>`).screen()
	for id, want := range map[string]string{"link": "Pay order 12, then go", "lines": "One two", "blocks": "", "plain": "", "price": "$12.50"} {
		if got := named(screen, id).Sentence; got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
	if !named(screen, "12").Inline || named(screen, "typed").Inline || named(screen, "block").Inline {
		t.Error("only what a sentence holds is inline")
	}
}

func TestAClippedInputLiesWhereItsLabelOrWrapperDoes(t *testing.T) {
	screen := show(t, `<style>input { position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0) }</style>
		<input id=labelled type=checkbox><label for=labelled>Label</label><div id=wrapper style="height:20px"><input id=wrapped></div>
		<form style="height:300px"><input id=trap></form>`).screen()
	if named(screen, "wrapped").Shown != named(screen, "wrapper").Shown || inSight(named(screen, "trap")) {
		t.Errorf("got %+v and %+v", named(screen, "wrapped"), named(screen, "trap"))
	}
	if input := screen.Root.Children[0].Children[0]; input.Shown != named(screen, "Label").Shown {
		t.Errorf("got %+v", input)
	}
}

func TestAPageWithNothingInstalledIsReadAlike(t *testing.T) {
	f := show(t, `<p>Outer</p><iframe srcdoc="<p>Inner"></iframe>`)
	want := f.see("Inner").Bounds
	for range 2 {
		screen, err := inpage.ReadOnce(f.ctx, f.newest().session, nil)
		if f.must(err); named(screen, "Inner").Bounds != want {
			t.Errorf("got %+v", named(screen, "Inner"))
		}
	}
}

// Phones and emulators keep the WebView that they came with, such as version 91 on Android 12.
func TestAnOldWebViewIsReadAlike(t *testing.T) {
	const older = `delete globalThis.maestro; delete Element.prototype.checkVisibility; delete Array.prototype.at;
		const matches = Element.prototype.matches;
		Element.prototype.matches = function (query) { return matches.call(this, query.replace(/:modal|:popover-open/g, ':unknown')) }`
	f := show(t, `<p style="position:fixed">Fixed</p><div style="height:0">Boxless</div><p hidden>Gone</p><p style="margin-top:9999px;visibility:hidden">Far</p>`)
	want, session := f.screen(), f.newest().session
	tree, err := devtools.Call(f.ctx, session, page.GetFrameTree, cdp.Empty{})
	f.must(err)
	world, err := devtools.Call(f.ctx, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: tree.FrameTree.Frame.ID, WorldName: inpage.WorldName})
	f.must(err)
	_, err = devtools.Call(f.ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: older, ContextID: world.ExecutionContextID})
	f.must(err)
	screen, err := inpage.ReadOnce(f.ctx, session, nil)
	f.must(err)
	for _, text := range []string{"Fixed", "Boxless", "Gone", "Far"} {
		if got, want := named(screen, text), named(want, text); got.Shown != want.Shown || got.Hidden != want.Hidden {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestBodyOverflowBelongsToTheViewport(t *testing.T) {
	f := show(t, `<body style="height:10px;overflow:auto"><p style="margin-top:99px">Far</p>`)
	if screen := f.screen(); !inSight(named(screen, "Far")) || screen.Root.Children[0].Scrollable {
		t.Errorf("the body clips or scrolls: %+v", screen.Root.Children[0])
	}
}

func TestShownIsTheUnclippedPart(t *testing.T) {
	screen := show(t, `<body style="margin:0"><div id=pane style="width:100px;height:50px;overflow:auto"><div id=tall style="height:200px"></div></div>
		<div id=short style="height:50px;overflow:auto"></div>`).screen()
	if n := named(screen, "tall"); n.Bounds != image.Rect(0, 0, 100, 200) || n.Shown != image.Rect(0, 0, 100, 50) {
		t.Errorf("got %v of %v", n.Shown, n.Bounds)
	}
	if !named(screen, "pane").Scrollable || named(screen, "short").Scrollable {
		t.Error("only a container with more to show scrolls")
	}
}

func TestFlags(t *testing.T) {
	screen := show(t, `<p>plain</p><a href=#><b>link</b></a><div style="cursor:pointer">card</div>
		<button disabled><span>off</span></button><fieldset disabled><input id=field></fieldset><div role=button aria-disabled=true>aria off</div>
		<input type=checkbox id=box checked><label for=box>label</label><div role=switch aria-checked=true><span>switch</span></div>
		<div role=tab aria-selected=true>tab<button>close</button></div>
		<x-a><template shadowrootmode=open><input id=inner></template></x-a>
		<script>document.querySelector("x-a").shadowRoot.firstChild.focus()</script>`).screen()
	for name, want := range map[string]string{
		"plain": "", "link": "clickable", "card": "clickable", "off": "clickable disabled", "field": "clickable disabled",
		"aria off": "clickable disabled", "box": "clickable checked", "label": "clickable checked", "switch": "clickable checked",
		"tab": "clickable selected", "close": "clickable", "inner": "clickable focused",
	} {
		n := named(screen, name)
		var got []string
		for _, flag := range []struct {
			name string
			set  bool
		}{
			{"clickable", n.Clickable == device.True}, {"disabled", n.Enabled == device.False}, {"checked", n.Checked == device.True},
			{"selected", n.Selected == device.True}, {"focused", n.Focused == device.True},
		} {
			if flag.set {
				got = append(got, flag.name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestCSS(t *testing.T) {
	f := show(t, `<ul><li class="a" data-x="it's">one<li class="a b">two</ul><iframe srcdoc="<p class=b>three"></iframe>`)
	screen := f.screen(".b", `[data-x="it's"]`)
	for name, want := range map[string]string{"one": `[data-x="it's"]`, "two": ".b", "three": ".b"} {
		if got := named(screen, name).CSS; !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if _, err := f.Capture(f.ctx, device.Want{CSS: []string{"li["}}); err == nil || err.Error() != "`li[` is not a CSS selector" {
		t.Errorf("got %v", err)
	}
}

func TestPageCannotBreakTheCapture(t *testing.T) {
	f := show(t, `<meta http-equiv=Content-Security-Policy content="default-src 'none'; script-src 'unsafe-inline'">
		<form id=form><input name=id><input name=children><input name=firstChild><input name=localName><input name=shadowRoot>
		<input name=getAttributeNames><input name=getBoundingClientRect><input name=checkVisibility><p>Inside</p></form><img name=body><p id=maestro></p>
		<script>JSON.stringify = Array.prototype.map = Element.prototype.getBoundingClientRect = window.Map = window.requestAnimationFrame = null</script>`)
	f.settle()
	f.see("Inside")
	f.see("form")
}

func TestFrames(t *testing.T) {
	const pay = `<body style="margin:0"><input placeholder=Card oninput="b.textContent='Pay '+value"><button id=b onclick="textContent='Paid'">Wait</button>`
	for name, frame := range map[string]string{
		"same origin":       `<iframe src="/pay">`,
		"other site":        `<iframe src="OTHER/pay">`,
		"nested":            `<iframe src="OTHER/outer" width=500>`,
		"sandboxed":         `<iframe src="/pay" sandbox=allow-scripts>`,
		"scaled and padded": `<iframe src="OTHER/pay" style="transform:scale(.5);padding:70px;border:30px solid">`,
	} {
		t.Run(name, func(t *testing.T) {
			f := visit(t, site{"/pay": pay, "/outer": `<iframe src="/pay" style="margin:20px"></iframe>`, "/": `<body style="margin:120px 200px">` + frame + `</iframe>`})
			f.tap("Card")
			f.must(f.Type(f.ctx, "42"))
			f.tap("Pay 42")
			f.see("Paid")
		})
	}
}

func TestUnusualFrames(t *testing.T) {
	f := visit(t, site{"/far": "<p>Far", "/long": `<p>Top<p style="margin-top:400px">Bottom`, "/": `
		<iframe sandbox srcdoc="<p>No scripts"></iframe><iframe id=written></iframe><iframe src="OTHER/long"></iframe>
		<iframe src="OTHER/far" style="display:block;margin-top:2000px"></iframe>
		<script>with (written.contentDocument) { open(); write("<p>Written"); close() }</script>`})
	f.settle()
	for name, want := range map[string]bool{"No scripts": true, "Written": true, "Top": true, "Bottom": false, "Far": false} {
		if n := named(f.screen(), name); n == nil || inSight(n) != want {
			t.Errorf("%s: got %+v", name, n)
		}
	}
}

func TestHugePageIsRefused(t *testing.T) {
	f := show(t, `<div hidden id=all></div><script>for (let i = 0; i < 33; i++) all.appendChild(document.createElement("p")).title = "x".repeat(1 << 20)</script>`)
	if _, err := f.Capture(f.ctx, device.Want{}); err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestCaptureWhileThePageNavigates(t *testing.T) {
	f := visit(t, site{"/": `<p>Moving<iframe src="OTHER/x"></iframe><script>
		const n = +location.search.slice(1)
		if (n < 6) setTimeout(() => location.replace((n % 2 ? "OTHER" : "") + "/?" + (n + 1)), 3 * n); else document.write("<p>Arrived")</script>`})
	for !f.shows("Arrived") {
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func TestSlowFrameDoesNotHoldUpThePage(t *testing.T) {
	f := visit(t, site{"/": `<p>Outer</p><iframe src="OTHER/frame"></iframe>`, "/frame": `<a href=/slow>Leave</a>`})
	answer := f.gate("/slow", "Arrived")
	f.tap("Leave")
	f.must(f.await(f.ctx, func() bool { return len(f.newest().navigating) > 0 }))
	f.see("Outer")
	answer()
	f.see("Arrived")
}
