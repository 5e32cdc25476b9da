package ios

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

func appiumCandidate(server *webdriver.Client, capabilities fields) candidate {
	return candidate{
		Info:    device.Info{ID: server.Address(), Name: "iOS on Appium", Platform: device.IOS},
		shared:  true,
		connect: func(ctx context.Context, d *iphone) error { return d.startOnAppium(ctx, server, capabilities) },
	}
}

func (d *iphone) startOnAppium(ctx context.Context, client *webdriver.Client, capabilities fields) error {
	server, err := client.StartAppium(ctx, webdriver.XCUITest, capabilities)
	if err != nil {
		return err
	}
	d.undo.Add("the session", server.Close)
	d.info.Name = cmp.Or(server.Session.Capability("deviceName"), d.info.Name)
	d.info.Helper, d.info.HelperVersion = "Appium XCUITest", cmp.Or(server.Version, "unknown")
	var info struct{ IsSimulator bool }
	// A cloud that bars the script has phones, as far as we can use them.
	if err := server.Mobile(ctx, "deviceInfo", fields{}, &info); err != nil && !webdriver.Reported(err) {
		return err
	}
	d.agent = &agent{Guard: &server.Guard, appium: true, simulated: info.IsSimulator, system: server.Session.Capability("platformVersion")}
	h := &appium{agentHost{d.agent, "on a physical iPhone"}, server, map[string]*build{}}
	d.host = h
	if err := h.learnSessionApp(ctx, capabilities); err != nil {
		return err
	}
	wanted := settings()
	wanted["respectSystemAlerts"] = true // or a session that names an app never sees them
	return d.agent.configure(ctx, wanted)
}

// appium is the host of a device behind an Appium server.
type appium struct {
	agentHost
	server *webdriver.Appium
	builds map[string]*build // by bundle id
}

// build is where the server finds an app to install: a path, a URL or a cloud's own name for it.
type build struct {
	location    string
	installable bool // the server has installed it at our request
}

// capability finds a text that the user gave, in any of Appium's spellings.
func capability(given fields, name string) string {
	grouped, _ := given["appium:options"].(fields)
	text, _ := cmp.Or(grouped[name], grouped["appium:"+name], given["appium:"+name], given[name]).(string)
	return text
}

// learnSessionApp finds which app the capability `app` holds. Appium does not
// return its bundle id, but it has just launched it, unless told not to.
func (h *appium) learnSessionApp(ctx context.Context, given fields) error {
	location, app := capability(given, "app"), capability(given, "bundleId")
	if location == "" {
		return nil
	}
	if app == "" && h.server.Session.Capabilities["autoLaunch"] != false {
		var front struct{ BundleID string }
		if err := h.server.Mobile(ctx, "activeAppInfo", fields{}, &front); err != nil && !webdriver.Reported(err) {
			return err
		}
		app = front.BundleID
	}
	h.builds[app] = &build{location: location}
	return nil
}

// execute runs a script, and words its failure as one to do what.
func (h *appium) execute(ctx context.Context, what, script string, body fields) error {
	return webdriver.Refusal(h.server.Transfer(ctx, script, body, nil), what, nil)
}

func (h *appium) onSimulator(ctx context.Context, what, script string, body fields) error {
	if !h.agent.simulated {
		return h.cannot(what)
	}
	return h.execute(ctx, what, script, body)
}

func (h *appium) install(ctx context.Context, file string) (err error) {
	if !isAddress(file) {
		file, err = filepath.Abs(file)
		if err != nil {
			return err
		}
	}
	if err := h.execute(ctx, "install the app, which the server must be able to read", "installApp", fields{"app": file}); err != nil {
		return err
	}
	app, err := readBundleID(file)
	if err != nil {
		// It may have replaced any app that we knew, and clearState must not bring an older build back.
		clear(h.builds)
		return nil
	}
	h.builds[app] = &build{location: file, installable: true}
	return nil
}

// clearState reinstalls the app if its build is known. Appium's own command
// works on simulators only, and leaves the containers that the app shares.
func (h *appium) clearState(ctx context.Context, app string) error {
	switch build := h.builds[app]; {
	case build != nil:
		return h.reinstall(ctx, app, build)
	case h.agent.simulated:
		return webdriver.Refusal(h.server.Transfer(ctx, "clearApp", fields{"bundleId": app}, nil), "clear the state of "+app, noSuchBundle)
	}
	return device.Refused("a physical iPhone clears the state of %s only by reinstalling it; "+
		"give its build in the capability appium:app, and its id in appium:bundleId", app)
}

func (h *appium) reinstall(ctx context.Context, app string, build *build) error {
	kept := func(err error) error {
		const reason = "the state of %s was not cleared, as the server does not reinstall it: %v"
		switch {
		case !webdriver.Reported(err):
			return err
		case slices.Contains(h.agent.launched, app):
			return device.Refused(reason, app, err)
		}
		return device.Warning(reason, app, err) // it is still as the session installed it
	}
	// Some clouds remove an app and then refuse to install it, so try that first.
	if !build.installable {
		if err := h.server.Transfer(ctx, "installApp", fields{"app": build.location}, nil); err != nil {
			return kept(err)
		}
		build.installable = true
	}
	// An interruption must not leave the device without the app.
	ctx = context.WithoutCancel(ctx)
	removed := true // a cloud may answer with null
	if err := h.server.Transfer(ctx, "removeApp", fields{"bundleId": app}, &removed); err != nil {
		return kept(err)
	}
	if err := h.execute(ctx, "install "+app+" again", "installApp", fields{"app": build.location}); err != nil {
		return err
	}
	if !removed {
		return fmt.Errorf("cannot clear the state of %s: the server failed to remove it", app)
	}
	return nil
}

func (h *appium) clearKeychain(ctx context.Context) error {
	return h.onSimulator(ctx, "clear the keychain", "clearKeychains", fields{})
}

// privacy avoids `mobile: setPermission`, which needs applesimutils on the server.
func (h *appium) privacy(ctx context.Context, app string, plan permissionPlan) error {
	for _, change := range plan.changes {
		body := fields{"command": "privacy", "args": []string{change.verb, change.service, app}}
		if err := h.onSimulator(ctx, "set the permissions of "+app, "simctl", body); err != nil {
			return err
		}
	}
	return nil
}

func (h *appium) clearLocation(ctx context.Context) error {
	return h.execute(ctx, "clear the location", "resetSimulatedLocation", fields{})
}

func (h *appium) addMedia(ctx context.Context, files []string) error {
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("cannot add media: %w", err)
		}
		if err := h.onSimulator(ctx, "add media", "pushFile", fields{"remotePath": filepath.Base(file), "payload": data}); err != nil {
			return err
		}
	}
	return nil
}

func (h *appium) record(ctx context.Context, file string) (func(context.Context) error, error) {
	return h.server.Record(ctx, file, fields{"videoType": "libx264", "pixelFormat": "yuv420p"})
}

func (h *appium) log(ctx context.Context) (string, error) {
	lines, err := h.server.Log(ctx)
	return strings.Join(append(lines, ""), "\n"), err
}

// isAddress tells a URL from a path, a Windows one included.
func isAddress(file string) bool {
	parsed, err := url.Parse(file)
	return err == nil && len(parsed.Scheme) > 1
}
