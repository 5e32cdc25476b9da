package android_test

import (
	"testing"

	"maestro-tools/runtime/devicetest/androidsim"
)

func theThemeIsSetAndPutBack(t *testing.T, open opener) {
	r := open(t, androidsim.Options{})
	for _, want := range []bool{true, false} {
		must(t, r.SetDarkMode(t.Context(), want))
		if dark, err := r.DarkMode(t.Context()); dark != want || err != nil {
			t.Errorf("dark is %t, %v", dark, err)
		}
	}
	must(t, r.Close())
	if got := r.phone.Settings()["night"]; got != "auto" {
		t.Errorf("the night mode was left at %q", got)
	}
}

func TestAThemeOnAScheduleIsNotKnown(t *testing.T) {
	_, err := newLab(t).open(t, androidsim.Options{}).DarkMode(t.Context())
	wantError(t, err, "refused", "follows a schedule")
	wantError(t, newLab(t).open(t, androidsim.Options{APILevel: 28}).SetDarkMode(t.Context(), true), "refused", "Android 10")
}
