package android

import "testing"

// Maestro sends 62 for Tab, which is KEYCODE_SPACE.
func TestTabIsKeycodeTab(t *testing.T) {
	if got := keyCodes["tab"]; got != 61 {
		t.Errorf("Tab sends the key code %d", got)
	}
}
