package app_test

import (
	"image"
	"testing"

	"maestro-tools/runtime/devicetest/app"
)

func TestSettings(t *testing.T) {
	a := new(app.App)
	a.Become(app.AndroidSettings)
	a.Launch(nil)
	rows := func() []*app.Element { return find(a, "list").Children }

	a.Tap(rows()[0].Bounds.Min, 0)
	if title := find(a, "title").Text; title != "Network & internet" || rows()[2].Text != "Airplane mode" {
		t.Errorf("the page %q has the rows %v", title, rows())
	}
	a.Back()
	a.Pan(image.Pt(9, 799), image.Pt(9, 0))
	if last := rows()[len(rows())-1]; last.Bounds.Max.Y != app.Height {
		t.Errorf("the list ends at %v", last.Bounds)
	}
	a.Tap(find(a, "search-bar").Bounds.Min, 0)
	a.Type("airplane")
	if len(rows()) != 1 || rows()[0].Text != "Airplane mode" {
		t.Errorf("the search found %v", rows())
	}
}
