package ios_test

import "testing"

func TestThemeIsSetAndPutBack(t *testing.T) {
	each(t, allRoutes, func(t *testing.T, d rig) {
		for _, want := range []bool{true, false, true} {
			must(t, d.SetDarkMode(t.Context(), want))
			if dark, err := d.DarkMode(t.Context()); dark != want || d.sim.State().Dark != want || err != nil {
				t.Errorf("dark is %t, %v", dark, err)
			}
		}
		must(t, d.Close())
		if d.sim.State().Dark {
			t.Error("the theme was left dark")
		}
	})
}
