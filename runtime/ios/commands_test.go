package ios_test

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/ios"
)

// Each command either shows on the device, or says why it cannot.
func TestWhatEachRouteCanDo(t *testing.T) {
	const ok, no, idle, bad = "ok", "refused", "no effect", "fault"
	dir := t.TempDir()
	photo, video := filepath.Join(dir, "-a photo.png"), filepath.Join(dir, "a video.mp4")
	must(t, os.WriteFile(photo, []byte("png"), 0o644))
	commands := []struct {
		name string
		want [6]string // in the order of allRoutes; empty where the route cannot be tried
		do   func(rig) (worked bool, err error)
	}{
		{"clearState", [6]string{ok, no, no, ok, no, no}, func(d rig) (bool, error) {
			d.tap("add")
			err := d.ClearState(t.Context(), app.ID)
			must(d.t, d.Launch(t.Context(), app.ID, nil))
			return d.node("count").Text == "Count: 0", err
		}},
		{"clearKeychain", [6]string{ok, no, no, ok, no, no}, func(d rig) (bool, error) {
			err := d.ClearKeychain(t.Context())
			return d.sim.State().KeychainReset, err
		}},
		{"install", [6]string{ok, ok, no, ok, ok, ""}, func(d rig) (bool, error) {
			err := d.Install(t.Context(), iphone.WriteApp(d.t, filepath.Join(dir, "My Demo.app")))
			return d.sim.App.State() == app.Stopped, err
		}},
		{"install nothing", [6]string{bad, bad, no, bad, bad, ""}, func(d rig) (bool, error) { return false, d.Install(t.Context(), filepath.Join(dir, "no.app")) }},
		{"launch a missing app", [6]string{no, no, no, no, no, no}, func(d rig) (bool, error) { return false, d.Launch(t.Context(), "com.example.none", nil) }},
		{"launch an option", [6]string{bad, bad, bad, bad, bad, bad}, func(d rig) (bool, error) { return false, d.Launch(t.Context(), "--help", nil) }},
		{"openLink", [6]string{ok, ok, ok, ok, ok, ok}, func(d rig) (bool, error) {
			err := d.OpenLink(t.Context(), device.Link{URL: "demo://details/a%20b"})
			return d.node("subject").Text == "About a b", err
		}},
		{"open an unclaimed link", [6]string{no, no, no, no, no, no}, func(d rig) (bool, error) { return false, d.OpenLink(t.Context(), device.Link{URL: "none://x"}) }},
		{"killApp, twice", [6]string{ok, ok, ok, ok, ok, ok}, func(d rig) (bool, error) {
			err := errors.Join(d.Kill(t.Context(), app.ID), d.Kill(t.Context(), app.ID))
			return d.sim.App.State() == app.Stopped, err
		}},
		{"addMedia", [6]string{ok, no, no, ok, no, no}, func(d rig) (bool, error) {
			err := d.AddMedia(t.Context(), []string{photo})
			return slices.Equal(d.sim.State().Media, []string{"-a photo.png"}), err
		}},
		{"record", [6]string{ok, idle, idle, ok, ok, ""}, func(d rig) (bool, error) {
			os.Remove(video)
			stop, err := d.Record(t.Context(), video)
			if err == nil {
				err = stop(t.Context())
			}
			film, _ := os.ReadFile(video)
			return string(film) == iphone.Video, err
		}},
		{"lock", [6]string{ok, ok, ok, ok, ok, ok}, press("lock", "lock")},
		{"volume", [6]string{idle, ok, ok, idle, ok, ok}, press("volume up", "volumeUp")},
		{"remote key", [6]string{idle, idle, idle, idle, idle, idle}, press("remote dpad up", "")},
		{"back", [6]string{idle, idle, idle, idle, idle, idle}, func(d rig) (bool, error) { return false, d.Back(t.Context()) }},
		{"airplane mode", [6]string{idle, idle, idle, idle, idle, idle}, func(d rig) (bool, error) { return false, d.SetAirplaneMode(t.Context(), true) }},
	}
	for i, r := range allRoutes {
		t.Run(r.name, func(t *testing.T) {
			d := r.open(t)
			for _, c := range commands {
				if c.want[i] == "" {
					continue
				}
				if worked, err := c.do(d); kind(err) != c.want[i] || worked != (err == nil) {
					t.Errorf("%s: worked = %t, %s: %v; want %s", c.name, worked, kind(err), err, c.want[i])
				}
			}
		})
	}
}

func press(key device.Key, button string) func(rig) (bool, error) {
	return func(d rig) (bool, error) {
		err := d.Press(d.t.Context(), key)
		return slices.Contains(d.sim.State().Buttons, button), err
	}
}

func TestCloseRestoresTheDevice(t *testing.T) {
	each(t, allRoutes, func(t *testing.T, d rig) {
		must(t, d.SetLocation(t.Context(), -33.5, 151.25))
		must(t, d.SetOrientation(t.Context(), device.LandscapeRight))
		if s := d.sim.State(); s.Location != "-33.5,151.25" || !strings.HasSuffix(s.Orientation, "LANDSCAPERIGHT") {
			t.Errorf("state = %+v", s)
		}
		wantError(t, d.SetOrientation(t.Context(), device.UpsideDown), "no effect", "does not support")
		if !strings.Contains(t.Name(), "real") { // which would start ffmpeg on a stream that is not simulated
			_, _ = d.Record(t.Context(), filepath.Join(t.TempDir(), "never stopped.mp4"))
		}
		must(t, d.Close())
		if s := d.sim.State(); s.Location != "" || s.Orientation != "PORTRAIT" {
			t.Errorf("after Close, state = %+v", s)
		}
	})
}

func TestLog(t *testing.T) {
	each(t, []route{simulator, appiumPhone}, func(t *testing.T, d rig) {
		if log, err := d.Log(t.Context()); log != iphone.LogLine+"\n" || err != nil {
			t.Errorf("Log = %q, %v", log, err)
		}
	})
}

func TestPhoneClearsStateByReinstallingTheSameApp(t *testing.T) {
	ipa := filepath.Join(t.TempDir(), "Demo.ipa")
	content := t.TempDir()
	iphone.WriteApp(t, filepath.Join(content, "Payload", "Demo.app"))
	file, err := os.Create(ipa)
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, errors.Join(archive.AddFS(os.DirFS(content)), archive.Close(), file.Close()))

	d := phone.open(t)
	d.tap("add")
	must(t, d.Install(t.Context(), ipa))
	wantError(t, d.ClearState(t.Context(), "com.example.other"), "refused", "--app")
	must(t, d.ClearState(t.Context(), app.ID))
	must(t, d.Launch(t.Context(), app.ID, nil))
	if count := d.node("count").Text; count != "Count: 0" {
		t.Error(count)
	}
}

func TestCloudClearsStateByReinstallingTheSessionsApp(t *testing.T) {
	d := cloud.open(t)
	d.tap("add")
	wantError(t, d.ClearState(t.Context(), "com.example.other"), "refused", "appium:app")
	must(t, d.ClearState(t.Context(), app.ID))
	d.capture(device.Want{}) // the session's app has gone, which is no crash
	must(t, d.Launch(t.Context(), app.ID, nil))
	if count := d.node("count").Text; count != "Count: 0" {
		t.Error(count)
	}
}

func TestCloudThatInstallsNothingKeepsTheApp(t *testing.T) {
	sim, options := cloud.setup(t)
	sim.SetQuirks(iphone.Quirks{NoInstalls: true})
	d := openFirst(t, ios.New(options))
	wantError(t, d.ClearState(t.Context(), app.ID), "warning", "was not cleared")
	must(t, d.Launch(t.Context(), app.ID, nil))
	// By now a flow has left its state in it.
	wantError(t, d.ClearState(t.Context(), app.ID), "refused", "does not reinstall")
	must(t, d.Launch(t.Context(), app.ID, nil))
}

func TestSimulatorKeepsItsOwnApps(t *testing.T) {
	d := simulator.open(t)
	wantError(t, d.ClearState(t.Context(), "com.apple.Preferences"), "refused", "part of iOS")
	wantError(t, d.ClearState(t.Context(), "com.example.none"), "refused", "not installed")
}

func TestLaunchArguments(t *testing.T) {
	each(t, []route{simulator, runningAgent, realAppium}, func(t *testing.T, d rig) {
		must(t, d.Launch(t.Context(), app.ID, []device.Argument{
			{Name: "flag", Value: true}, {Name: "n", Value: int64(7)}, {Name: "-ratio", Value: 0.5}, {Name: "text", Value: "$(a) 'b' \"c\"\n名"},
		}))
		want := []string{"flag", "true", "-n", "7", "-ratio", "0.5", "-text", "$(a) 'b' \"c\"\n名"}
		if diff := cmp.Diff(want, d.sim.State().Arguments); diff != "" {
			t.Error(diff)
		}
	})
}

func TestASlowKeyboardLosesNoText(t *testing.T) {
	const text = "ada@example.com"
	for _, r := range dialects {
		t.Run(r.name, func(t *testing.T) {
			d := r.openUnhurried(t)
			d.sim.SetQuirks(iphone.Quirks{KeyboardLag: 300 * time.Millisecond})
			d.tap("username")
			must(t, d.Type(t.Context(), text))
			if got := d.sim.App.Field("username"); got != text {
				t.Errorf("the field holds %q", got)
			}
		})
	}
}

func TestAnyTextIsTypedCapturedAndFoundAgain(t *testing.T) {
	characters := rapid.RuneFrom([]rune(`ab "'\%@$&<>{}é名😀`))
	texts := rapid.StringOfN(characters, 1, 30, -1)
	each(t, dialects, func(t *testing.T, d rig) {
		d.tap("username")
		for seed := range 15 {
			text := texts.Example(seed)
			must(t, d.Type(t.Context(), text))
			field := d.node("username")
			if outcome, err := d.tapTarget(field); field.Text != text || outcome != device.Tapped {
				t.Fatalf("typed %q, read %q; outcome %d, %v", text, field.Text, outcome, err)
			}
			must(t, d.Erase(t.Context(), 50))
		}
	})
}
