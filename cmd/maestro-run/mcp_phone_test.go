//go:build unix

package main_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"maestro-tools/cmd/internal/programs"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/helper"
)

const launchDemo = "appId: " + app.ID + "\n---\n- launchApp\n"

// attachPhone also puts the simulated helper into the project's cache.
func (p *project) attachPhone() *androidsim.Phone {
	server := startAdb(p.t)
	if err := os.CopyFS(p.cache, os.DirFS(os.Getenv(helper.CacheVariable))); err != nil {
		p.t.Fatal(err)
	}
	p.t.Setenv(helper.CacheVariable, p.cache)
	return server.Attach(p.t, androidsim.Options{})
}

func on(phone *androidsim.Phone, yaml string) object {
	return object{"device_id": phone.Serial, "yaml": yaml}
}

func TestMCPOnAPhone(t *testing.T) {
	p := newProject(t, "-- web.yaml --\nurl: about:blank\n---\n- launchApp\n")
	phone := p.attachPhone()
	a, device := p.agent(), object{"device_id": phone.Serial}
	contains(t, a.ask("list_devices", nil), phone.Serial+" | android")
	a.ask("run", on(phone, "- launchApp: "+app.ID))
	contains(t, a.ask("inspect_screen", device), "Add one")
	a.call("take_screenshot", device, false)

	t.Run("a wrong device is refused, and the open one is kept", func(t *testing.T) {
		a := a.in(t)
		contains(t, a.fails("run", object{"device_id": "pixel", "files": []string{"web.yaml"}}), "`pixel`", phone.Serial)
		contains(t, a.fails("run", object{"device_id": phone.Serial, "files": []string{"web.yaml"}}), "web.yaml is a web flow")
		a.ask("run", on(phone, "- clearState\n- launchApp"))
		equal(t, phone.Count("am instrument"), 1)
	})
	t.Run("a call does not end before the app has answered it", func(t *testing.T) {
		a := a.in(t)
		a.ask("run", on(phone, launchDemo))
		phone.App.SetPace(app.Pace{Delay: 500 * time.Millisecond})
		defer phone.App.SetPace(app.Pace{})
		a.ask("run", on(phone, "- tapOn: Add one"))
		a.fails("run", on(phone, "- extendedWaitUntil: {visible: 'Count: 0', timeout: 1}"))
	})
	t.Run("a crash fails the call that caused it", func(t *testing.T) {
		contains(t, a.in(t).fails("run", on(phone, launchDemo+"- tapOn: Crash")), "failed at (inline).yaml:4", "crashed")
	})
	t.Run("a secret on the screen stays masked after a cancelled call", func(t *testing.T) {
		a := a.in(t)
		typing := on(phone, launchDemo+"- tapOn: Username\n- inputText: ${API_TOKEN}\n"+endlessStep)
		typing["env"] = object{"API_TOKEN": "hunter2-hunter2"}
		a.begin(typing)()
		screen := a.ask("inspect_screen", device)
		contains(t, screen, "focused")
		lacks(t, screen, "hunter2")
	})
	a.Close()
	a.server.Wait()
	equal(t, phone.HelperRunning(), false)
}

func TestMCPSharesAPhoneWithAnEditor(t *testing.T) {
	p := newProject(t, "-- phone.yaml --\n"+launchDemo+"-- web.yaml --\nurl: about:blank\n---\n- launchApp\n")
	phone := p.attachPhone()
	a, editor := p.agent(), session.NewHub(session.Owner{Changed: func(session.Status, error) {}})
	defer editor.Close()
	t.Setenv("XDG_STATE_HOME", p.cache)
	launch := session.Launch{Program: filepath.Join(programs.Build(t), "maestro-run"), Dir: p.dir, Idle: time.Hour}
	editorRuns := func(path string, exit int) (said string) {
		t.Helper()
		request := session.Request{Devices: session.Devices{Headless: true}}
		request.Targets = []session.Target{{Path: path}}
		result, err := editor.Run(t.Context(), launch, request, func(e event.Event) { said += e.Message + "\n" })
		if err != nil || result.Exit != exit {
			t.Fatalf("the editor's run of %s gave %+v, %v:\n%s", path, result, err, said)
		}
		return said
	}

	// A run in the browser leaves the other's phone alone.
	editorRuns("phone.yaml", 0)
	a.ask("run", onChromium("- openLink: about:blank"))
	equal(t, phone.HelperRunning(), true)

	// Each takes the idle phone from the other, whatever else either has open, and so does a terminal.
	a.ask("run", on(phone, launchDemo))
	editorRuns("web.yaml", 0)
	editorRuns("phone.yaml", 0)
	contains(t, a.ask("inspect_screen", object{"device_id": phone.Serial}), "Add one")
	p.run(0, "test phone.yaml")

	defer a.begin(on(phone, endlessStep))()
	contains(t, editorRuns("phone.yaml", session.ExitFailed), "held by another run")
}
