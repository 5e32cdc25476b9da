package android_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/appium"
)

// bothWays are the tests that hold through adb and through the real Appium server alike.
var bothWays = []struct {
	name string
	run  func(*testing.T, opener)
}{
	{"launch arguments keep their types", launchArgumentsKeepTheirTypes},
	{"apps that are not there", appsThatAreNotThere},
	{"permissions are set", permissionsAreSet},
	{"the theme is set and put back", theThemeIsSetAndPutBack},
	{"links open", linksOpen},
	{"a crash is reported once", aCrashIsReportedOnce},
	{"the log has each line once and nothing typed", theLogHasEachLineOnceAndNothingTyped},
	{"a capture between windows is taken again", aCaptureBetweenWindowsIsTakenAgain},
	{"a web view keeps all its descendants", aWebViewKeepsAllItsDescendants},
	{"the display is measured once for each turn", theDisplayIsMeasuredOnceForEachTurn},
	{"the contract", theContract},
	{"a tap is never sent twice", aTapIsNeverSentTwice},
	{"input that android turns down", inputThatAndroidTurnsDown},
	{"a double tap is one request", aDoubleTapIsOneRequest},
	{"a start after clear state outlives the old task", aStartAfterClearStateOutlivesTheOldTask},
	{"settings take effect", settingsTakeEffect},
	{"media and recording", mediaAndRecording},
	{"awkward text arrives unchanged", awkwardTextArrivesUnchanged},
	{"hide keyboard never leaves the screen", hideKeyboardNeverLeavesTheScreen},
}

func TestThroughAdb(t *testing.T) {
	l := newLab(t)
	for _, test := range bothWays {
		t.Run(test.name, func(t *testing.T) { test.run(t, l.open) })
	}
}

func TestThroughAppium(t *testing.T) {
	l := newAppiumLab(t)
	for _, test := range bothWays {
		t.Run(test.name, func(t *testing.T) { test.run(t, l.openAppium) })
	}
}

func newAppiumLab(t *testing.T) lab {
	appium.URL(t)
	return newLab(t)
}

func (l lab) openAppium(t *testing.T, options androidsim.Options) rig {
	t.Helper()
	phone := l.Attach(t, options)
	return rig{open(t, android.Options{WebDriverURL: appium.URL(t), Capabilities: l.Capabilities(t, phone)}, ""), t, phone}
}

func TestAppiumSessions(t *testing.T) {
	l, ctx, url := newAppiumLab(t), t.Context(), appium.URL(t)
	phone := l.Attach(t, androidsim.Options{})
	options := android.Options{WebDriverURL: strings.Replace(url, "//", "//ann:hunter2@", 1), Capabilities: l.Capabilities(t, phone)}
	delete(options.Capabilities, "appium:appActivity")
	delete(options.Capabilities, "appium:appPackage")
	provider := android.New(options)
	infos, err := provider.List(ctx)
	if err != nil || len(infos) != 1 || infos[0].Name != "Android at "+url || !provider.Doctor(ctx)[0].OK {
		t.Fatalf("got %+v, %v", infos, err)
	}
	d := open(t, options, infos[0].ID)
	if info := d.Info(); info.Name != androidsim.Model || !strings.HasPrefix(info.HelperVersion, "3.") {
		t.Errorf("got %+v", info)
	}
	must(t, d.Install(ctx, tempFile(t, "app.apk", androidsim.APK("org.example", "1"))))
	must(t, d.ClearState(ctx, "org.example"))
	wantError(t, d.Install(ctx, "app.apk"), "fault", "appium:app")
	wantError(t, d.Launch(ctx, app.ID, []device.Argument{{Name: "a", Value: "b"}}), "refused", "appium:appActivity")
	wantError(t, d.Launch(ctx, app.ID, nil), "fault", "if the activity's name has a $")
	wantError(t, d.Kill(ctx, app.ID), "fault", "adb_shell")
	wantError(t, d.SetPermissions(ctx, app.ID, map[string]string{"android.permission.MANAGE_EXTERNAL_STORAGE": "allow"}), "warning", "adb_shell")
	must(t, d.Close())
	if phone.HelperRunning() {
		t.Error("the session is still open")
	}

	options.Capabilities = map[string]any{"udid": "x"}
	_, err = android.New(options).Open(ctx, infos[0].ID)
	wantError(t, err, "fault", "no Android session at "+url+": All non-standard capabilities")
}

func TestAppiumLosesItsHelper(t *testing.T) {
	r := newAppiumLab(t).openAppium(t, androidsim.Options{})
	r.phone.KillHelper()
	_, err := r.Capture(t.Context(), device.Want{})
	wantError(t, err, "lost", "lost the Android session at")
	wantError(t, r.Stop(t.Context(), app.ID), "lost", "lost the Android session at")
	must(t, r.Close())
}

// lineByLine stands in front of Appium, and passes on one line of the crash log for each request.
func lineByLine(t *testing.T) string {
	target, err := url.Parse(appium.URL(t))
	must(t, err)
	type entry struct{ Message string }
	var held []entry
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(response *http.Response) error {
		if !strings.HasSuffix(response.Request.URL.Path, "/se/log") {
			return nil
		}
		defer response.Body.Close()
		var reply struct{ Value []entry }
		if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
			return err
		}
		for _, e := range reply.Value {
			if strings.Contains(e.Message, "AndroidRuntime") {
				held = append(held, e)
			}
		}
		n := min(len(held), 1)
		body, err := json.Marshal(map[string]any{"value": held[:n]})
		held = held[n:]
		response.Body = io.NopCloser(bytes.NewReader(body))
		response.Header.Del("Content-Length")
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAppiumGivesACrashReportInPieces(t *testing.T) {
	l := newAppiumLab(t)
	aCrashIsReportedOnce(t, func(t *testing.T, options androidsim.Options) rig {
		phone := l.Attach(t, options)
		return rig{open(t, android.Options{WebDriverURL: lineByLine(t), Capabilities: l.Capabilities(t, phone)}, ""), t, phone}
	})
}
