package android_test

import (
	"strings"
	"testing"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
)

func TestAPhoneOnANetworkIsRefused(t *testing.T) {
	l := newLab(t)
	for name, c := range map[string]struct {
		phone           androidsim.Options
		address         string
		optIn, admitted bool
	}{
		"Wi-Fi":           {phone: androidsim.Options{Physical: true}, address: "192.0.2.7/24"},
		"IPv6 alone":      {phone: androidsim.Options{Physical: true}, address: "2001:db8::7/64"},
		"link-local":      {phone: androidsim.Options{Physical: true}, address: "fe80::7/64"},
		"opted in":        {phone: androidsim.Options{Physical: true}, address: "192.0.2.7/24", optIn: true, admitted: true},
		"no network":      {phone: androidsim.Options{Physical: true}, admitted: true},
		"an emulator":     {address: "10.0.2.16/24", admitted: true},
		"an old emulator": {phone: androidsim.Options{APILevel: 28}, address: "10.0.2.16/24", admitted: true},
	} {
		t.Run(name, func(t *testing.T) {
			phone, options := l.Attach(t, c.phone), android.Options{ExposeHelper: c.optIn}
			phone.JoinNetwork(c.address)
			check := android.New(options).Doctor(t.Context())[1]
			if check.OK != c.admitted || strings.Contains(check.Fix, "--expose-helper") == c.admitted {
				t.Errorf("got %+v", check)
			}
			if c.admitted {
				open(t, options, phone.Serial)
				return
			}
			_, err := android.New(options).Open(t.Context(), phone.Serial)
			address, _, _ := strings.Cut(c.address, "/")
			for _, part := range []string{address + " on wlan0", "take the phone off the network", "--expose-helper", "exposeHelper = true"} {
				wantError(t, err, "fault", part)
			}
			if phone.Count("cmd package install")+phone.Count("am instrument") > 0 {
				t.Error("the helper was put on the phone")
			}
		})
	}
}

func TestTheHelperEndsWhenThePhoneJoinsANetwork(t *testing.T) {
	l := newLab(t)
	phone := l.Attach(t, androidsim.Options{Physical: true, Helper: android.Helper.Version})
	android.Hurry(t)
	d := open(t, android.Options{}, phone.Serial)
	phone.JoinNetwork("192.0.2.7/24")
	eventually(t, "the helper to end", func() bool { return !phone.HelperRunning() })
	_, err := d.Capture(t.Context(), device.Want{})
	wantError(t, err, "lost", "is on a network (192.0.2.7 on wlan0)")
}

// To the device, a killed runner and a lost adb server are the same: its streams close.
func TestTheHelperEndsWithOurConnection(t *testing.T) {
	l := newLab(t)
	r := l.open(t, androidsim.Options{})
	if !r.phone.HelperRunning() || r.phone.Count("dumpsys deviceidle whitelist") != 1 {
		t.Fatal("the helper does not run, or Doze may stop it")
	}
	l.Kill()
	eventually(t, "the helper to end", func() bool { return !r.phone.HelperRunning() })
}
