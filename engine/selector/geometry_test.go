package selector

import (
	"image"
	"testing"

	"maestro-tools/runtime/device"
)

func TestFractionAndPoint(t *testing.T) {
	for _, test := range []struct {
		name     string
		platform device.Platform
		node     *node
		fraction float64
		point    image.Point
	}{
		{"whole", device.Android, label("", "x", box(10, 10, 5, 5)), 1, image.Pt(12, 12)},
		{"at the edge", device.Android, label("", "x", row(790)), 0.25, image.Pt(200, 795)},
		{"in a scrolling box", device.Web, fixture{Scrollable: true, Bounds: box(0, 0, 400, 100)}.holding(label("", "x", row(80))), 0.5, image.Pt(200, 90)},
		{"taller than its box", device.Web, fixture{Scrollable: true, Bounds: box(0, 0, 400, 100)}.holding(label("", "x", box(0, 0, 50, 300))), 1, image.Pt(25, 50)},
	} {
		if m := find(t, screenOf(test.platform, test.node), text("x"))[0]; m.Fraction != test.fraction || m.Point() != test.point {
			t.Errorf("%s: %v in sight, tapped at %v", test.name, m.Fraction, m.Point())
		}
	}
}

func TestScrollArea(t *testing.T) {
	large, small, wide := box(0, 0, 300, 600), box(300, 0, 100, 300), box(0, 700, 400, 100)
	down, right := image.Pt(0, 1), image.Pt(1, 0)
	for _, platform := range []device.Platform{device.Android, device.Web} {
		screen := screenOf(platform,
			fixture{Scrollable: true, Bounds: large}.holding(label("", "in large", box(0, 900, 50, 40))),
			fixture{Scrollable: true, Bounds: small}.holding(label("", "in small", box(300, 900, 50, 40))),
			fixture{Scrollable: true, Bounds: wide}.holding(label("", "in wide", box(900, 700, 50, 40))),
			label("", "on the page", row(2000)),
		)
		page := large
		if platform == device.Web {
			page = image.Rectangle{}
		}
		for _, test := range []struct {
			sought  string
			towards image.Point
			want    image.Rectangle
		}{{"in small", down, small}, {"in wide", right, wide}, {"not built yet", down, large}, {"not built yet", right, wide}, {"on the page", down, page}} {
			if got, ok := ScrollArea(screen, text(test.sought), test.towards, 0); got != test.want || ok == got.Empty() {
				t.Errorf("%s, %+v: got %v, %v", platform, test, got, ok)
			}
		}
	}
}
