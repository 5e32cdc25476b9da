package android_test

import (
	"net/netip"
	"strings"
	"testing"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
)

func TestWithoutAdbTheListIsEmpty(t *testing.T) {
	androidsim.CacheHelper(t, android.Helper)
	for _, name := range []string{"PATH", "HOME", "USERPROFILE", "LOCALAPPDATA", "ANDROID_HOME", "ANDROID_SDK_ROOT"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("ADB_SERVER_SOCKET", "tcp:"+androidsim.FreePort(t))
	provider := android.New(android.Options{})
	if infos, err := provider.List(t.Context()); len(infos) > 0 || err != nil {
		t.Errorf("got %v, %v", infos, err)
	}
	if check := provider.Doctor(t.Context())[0]; check.OK || !strings.Contains(check.Fix, "platform tools") {
		t.Errorf("got %+v", check)
	}
}

func TestListDoctorAndOpenAgree(t *testing.T) {
	l, provider := newLab(t), android.New(android.Options{})
	if check := provider.Doctor(t.Context())[1]; check.OK || check.Detail != "none is attached" {
		t.Errorf("got %+v", check)
	}
	for trouble, options := range map[string]androidsim.Options{
		"":             {},
		"unauthorised": {Unauthorized: true},
		"older than 8": {APILevel: 25},
		"API level 26": {APILevel: 23},
	} {
		t.Run(trouble, func(t *testing.T) {
			phone := l.Attach(t, options)
			infos, err := provider.List(t.Context())
			if err != nil || len(infos) != 1 || infos[0].ID != phone.Serial || (infos[0].Problem != "") != options.Unauthorized {
				t.Errorf("got %+v, %v", infos, err)
			}
			check := provider.Doctor(t.Context())[1]
			if check.OK != (trouble == "") || check.OK != (check.Fix == "") || !strings.Contains(check.Detail, trouble) {
				t.Errorf("got %+v", check)
			}
			if trouble != "" {
				_, err = provider.Open(t.Context(), phone.Serial)
				wantError(t, err, "fault", trouble)
			}
		})
	}
	_, err := provider.Open(t.Context(), "absent")
	wantError(t, err, "fault", "no Android device absent")
}

func TestHelperIsInstalledOnlyIfItDiffers(t *testing.T) {
	l := newLab(t)
	for version, installs := range map[string]int{"": 2, "9.0.0": 2, android.Helper.Version + "1": 2, android.Helper.Version: 0} {
		r := l.open(t, androidsim.Options{Helper: version})
		if got := r.phone.Count("cmd package install"); got != installs {
			t.Errorf("over %q: %d installs", version, got)
		}
		info := r.Info()
		if info != (device.Info{ID: r.phone.Serial, Name: androidsim.Model, Platform: device.Android, Helper: android.Helper.Name, HelperVersion: android.Helper.Version}) {
			t.Errorf("got %+v", info)
		}
		must(t, r.Close())
		if r.phone.HelperRunning() {
			t.Error("the helper still runs")
		}
	}
}

func TestAHeldDevice(t *testing.T) {
	l, provider := newLab(t), android.New(android.Options{})
	r := l.open(t, androidsim.Options{})
	_, err := provider.Open(t.Context(), r.phone.Serial)
	wantError(t, err, "fault", "held by another run")
	r.launched().node("title")
	must(t, r.Close())
	open(t, android.Options{}, r.phone.Serial)

	_, err = provider.Open(t.Context(), l.Attach(t, androidsim.Options{Automated: true}).Serial)
	wantError(t, err, "lost", "held by another automation tool")
}

func TestAnInstallPromptIsNamed(t *testing.T) {
	android.Hurry(t)
	phone := newLab(t).Attach(t, androidsim.Options{AsksToInstall: true})
	_, err := android.New(android.Options{}).Open(t.Context(), phone.Serial)
	wantError(t, err, "fault", "Play Protect")
}

func TestHostAndPortNameTheServer(t *testing.T) {
	newLab(t).open(t, androidsim.Options{})
	client, err := adb.FromEnvironment()
	must(t, err)
	address := netip.MustParseAddrPort(client.Address())
	t.Setenv("ADB_SERVER_SOCKET", "")
	t.Setenv("ANDROID_ADB_SERVER_PORT", "1")
	listed, err := android.New(android.Options{AdbHost: address.Addr().String(), AdbPort: int(address.Port())}).List(t.Context())
	if len(listed) != 1 || err != nil {
		t.Errorf("got %v, %v", listed, err)
	}
}
