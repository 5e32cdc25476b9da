package spelling

import "testing"

func TestGuess(t *testing.T) {
	names := []string{"tapOn", "back", "assertVisible", "assertNotVisible", "scroll", "scrollUntilVisible"}
	for word, want := range map[string]string{
		"tap_on": "tapOn", "bcak": "back", "asertVisble": "assertVisible", "scrollUntil": "scroll", "sleep": "", "x": "",
	} {
		if got, _ := Guess(word, names); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestIsSlip(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"USERNAEM", "USERNAME"}: true, {"appId", "APP_ID"}: true, {"PASWORD", "PASSWORD"}: true,
		{"USER", "USER"}: false, {"USER2", "USER1"}: false, {"USER", "USER2"}: false, {"ROLE_A", "ROLE_B"}: false,
		{"startX", "startY"}: false, {"PIN", "PAN"}: false, {"NEW_NAME", "OLD_NAME"}: false,
	} {
		if IsSlip(pair[0], pair[1]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
