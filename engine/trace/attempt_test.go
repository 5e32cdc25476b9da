package trace

import (
	"fmt"
	"testing"
)

func TestAnAppsEntryBelongsToTheLastAction(t *testing.T) {
	tap := func(id int, began, acted float64) stepView {
		return stepView{ID: id, At: began, Acts: true, Doings: []doingView{{At: began, WaitedFor: "rest"}, {At: acted, Verb: "tap"}}}
	}
	a := attempt{Steps: []stepView{{ID: 1}, tap(2, 10, 15), {ID: 3, At: 20}, tap(4, 30, 40), tap(5, 50, 55), {ID: 6, At: 60}}}
	for _, at := range []float64{5, 25, 35, 65} {
		a.Entries = append(a.Entries, entryView{At: at, Kind: "error"}, entryView{At: at, Kind: scriptEntry})
	}
	a.assignEntries()
	var got []int
	for _, e := range a.Entries {
		got = append(got, e.Step)
	}
	if fmt.Sprint(got) != "[1 1 2 3 2 4 5 6]" {
		t.Error(got)
	}
}
