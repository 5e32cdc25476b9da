package web

import (
	"image"
	"testing"

	"maestro-tools/runtime/device"
)

func (f *fixture) aim(name string, exact bool) device.Aim {
	f.t.Helper()
	n := f.see(name)
	aim, err := f.Aim(f.ctx, n, centre(n), exact)
	f.must(err)
	return aim
}

func TestAnyPositioningOfACoverCounts(t *testing.T) {
	const button = `<button style="width:100px;height:40px">Pay</button>`
	for name, page := range map[string]string{
		"fixed":    button + `<div style="position:fixed;inset:0"></div>`,
		"absolute": `<div style="position:relative">` + button + `<div style="position:absolute;inset:0"></div></div>`,
		"margin":   button + `<div style="position:relative;margin-top:-40px;height:40px"></div>`,
		"grid":     `<style>main>*{grid-area:1/1}</style><main style="display:grid">` + button + `<div style="z-index:1"></div></main>`,
		"option":   `<main style="position:relative"><p>Pay</p><div role=option style="position:absolute;inset:0">Paris</div></main>`,
		"pseudo":   `<style>main::after{content:"";position:absolute;inset:0}</style><main>` + button + `</main>`,
		"modal":    button + `<dialog id=d>Wait</dialog><script>d.showModal()</script>`,
		"inert":    `<main inert>` + button + `</main>`,
		"no taps":  `<body style="pointer-events:none">` + button,
		"frame":    `<iframe src="OTHER/frame"></iframe><div style="position:absolute;inset:0"></div>`,
		"shadow":   `<x-a><template shadowrootmode=open>` + button + `<div style="position:absolute;inset:0"></div></template></x-a>`,
	} {
		if visit(t, site{"/": page, "/frame": button}).aim("Pay", false).Cover == "" {
			t.Errorf("%s: nothing covers the button", name)
		}
	}
}

func TestThePartsOfAWidgetDoNotCoverEachOther(t *testing.T) {
	f := show(t, `<style>div, button, label { position: relative; display: block; height: 40px } .over { position: absolute; inset: 0; width: 100%; height: 100% }</style>
		<div style="position:fixed;inset:0;height:auto;z-index:-1"></div>
		<button><span>Ripple</span><span class=over></span></button>
		<div><span>Placeholder</span><input class=over style="opacity:0"></div>
		<div><input class=over><span style="position:absolute;pointer-events:none">Floating</span></div>
		<div><input id=drawn type=checkbox style="opacity:0"><span class=over></span></div>
		<div><input id=labelled><label for=labelled class=over></label></div>
		<div><p>Card</p><a href=# class=over></a></div>
		<x-a><template shadowrootmode=open><button><slot></slot></button></template>Slotted</x-a>`)
	for _, name := range []string{"Ripple", "Placeholder", "Floating", "drawn", "labelled", "Card", "Slotted"} {
		if aim := f.aim(name, true); aim.Cover != "" || aim.Moving {
			t.Errorf("%s: got %+v", name, aim)
		}
	}
}

func TestATapGoesToThePartThatABarLeavesFree(t *testing.T) {
	f := show(t, `<header id=bar style="position:fixed;inset:0 0 auto;height:100px;z-index:1"></header><button style="position:absolute;top:70px;height:40px">Half</button>`)
	if aim := f.aim("Half", false); aim.Cover != "" || aim.At.Y < 100 || aim.At.Y >= 110 {
		t.Errorf("got %+v", aim)
	}
	if aim := f.aim("Half", true); aim.Cover != `<header id="bar">` || aim.CoverBounds != image.Rect(0, 0, 800, 100) {
		t.Errorf("at an exact point, got %+v", aim)
	}
}

func TestOnlyWhatLeavesItsPlaceIsMoving(t *testing.T) {
	f := show(t, `<div id=a><button>Slides</button></div><button id=b>Pulses</button><script>
		a.animate({ translate: "0 500px" }, { duration: 9000, iterations: Infinity }); b.animate({ scale: 1.2 }, { duration: 500, iterations: Infinity })</script>`)
	f.settle()
	if !f.aim("Slides", false).Moving || f.aim("Pulses", false).Moving {
		t.Errorf("got %+v and %+v", f.aim("Slides", false), f.aim("Pulses", false))
	}
}
