package ios

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// sessionTimeout allows for a cloud's queue, and for a server that builds the agent.
const sessionTimeout = 15 * time.Minute

func appiumCandidate(server *webdriver.Client, capabilities fields) candidate {
	return candidate{
		Info:    device.Info{ID: server.Address(), Name: "iOS on Appium", Platform: device.IOS},
		shared:  true,
		connect: func(ctx context.Context, d *iphone) error { return d.startOnAppium(ctx, server, capabilities) },
	}
}

func withDefaults(given fields) fields {
	capabilities := fields{
		"platformName":          "iOS",
		"appium:automationName": "XCUITest",
		// Appium's default of a minute would end a session that a debugger holds.
		"appium:newCommandTimeout": 900,
	}
	maps.Copy(capabilities, given)
	return capabilities
}

func (d *iphone) startOnAppium(ctx context.Context, server *webdriver.Client, capabilities fields) error {
	session, err := server.Within(sessionTimeout).NewSession(ctx, withDefaults(capabilities))
	if err != nil {
		return fmt.Errorf("%s starts no iOS session: %w", server.Address(), err)
	}
	status, _ := readStatus(ctx, server) // not every cloud has the route
	a := &agent{session: session.Within(time.Minute), appium: true, name: "Appium XCUITest", version: cmp.Or(status.Build.Version, "unknown")}
	d.adopt(a)
	d.info.Name = cmp.Or(session.Capability("deviceName"), d.info.Name)
	var info struct{ IsSimulator bool }
	// A cloud that bars the script has phones, as far as we can use them.
	if err := a.send(ctx, command{script: "mobile: deviceInfo"}, nil, &info); err != nil && !webdriver.Reported(err) {
		return err
	}
	a.simulated = info.IsSimulator
	d.host = appium{agentHost{a, "on a physical iPhone"}}
	wanted := settings()
	wanted["respectSystemAlerts"] = true // or a session that names an app never sees them
	return a.configure(ctx, wanted)
}

// appium is the host of a device behind an Appium server.
type appium struct{ agentHost }

// execute runs a script whose failure is a refusal to do what.
func (h appium) execute(ctx context.Context, what, script string, body fields, value any) error {
	return refusal(h.agent.do(ctx, func(s *webdriver.Session) error {
		return s.Within(installTimeout).Execute(ctx, "mobile: "+script, body, value)
	}), what)
}

func (h appium) onSimulator(ctx context.Context, what, script string, body fields) error {
	if !h.agent.simulated {
		return h.cannot(what)
	}
	return h.execute(ctx, what, script, body, nil)
}

func (h appium) install(ctx context.Context, file string) (err error) {
	if !isAddress(file) {
		if file, err = filepath.Abs(file); err != nil {
			return err
		}
	}
	return h.execute(ctx, "install the app, which the server must be able to read", "installApp", fields{"app": file}, nil)
}

func (h appium) clearState(ctx context.Context, app string) error {
	return h.onSimulator(ctx, "clear the state of "+app, "clearApp", fields{"bundleId": app})
}

func (h appium) clearKeychain(ctx context.Context) error {
	return h.onSimulator(ctx, "clear the keychain", "clearKeychains", fields{})
}

// privacy avoids `mobile: setPermission`, which needs applesimutils on the server.
func (h appium) privacy(ctx context.Context, app string, change privacyChange) error {
	return h.onSimulator(ctx, "set the permissions of "+app, "simctl", fields{"command": "privacy", "args": []string{change.verb, change.service, app}})
}

func (h appium) clearLocation(ctx context.Context) error {
	return h.execute(ctx, "clear the location", "resetSimulatedLocation", fields{}, nil)
}

func (h appium) addMedia(ctx context.Context, files []string) error {
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return device.Refused("cannot add media: %v", err)
		}
		if err := h.onSimulator(ctx, "add media", "pushFile", fields{"remotePath": filepath.Base(file), "payload": data}); err != nil {
			return err
		}
	}
	return nil
}

func (h appium) record(ctx context.Context, file string) (func(context.Context) error, error) {
	options := fields{"videoType": "libx264", "pixelFormat": "yuv420p", "timeLimit": 1800, "forceRestart": true}
	if err := h.execute(ctx, "record the screen", "startScreenRecording", options, nil); err != nil {
		return nil, err
	}
	return func(ctx context.Context) error {
		var video []byte
		if err := h.execute(ctx, "end the recording", "stopScreenRecording", fields{}, &video); err != nil {
			return err
		}
		return os.WriteFile(file, video, 0o644)
	}, nil
}

func (h appium) log(ctx context.Context) (string, error) {
	var entries []struct{ Message string }
	err := h.agent.post(ctx, "/se/log", fields{"type": "syslog"}, &entries)
	var text strings.Builder
	for _, entry := range entries {
		fmt.Fprintln(&text, entry.Message)
	}
	return text.String(), err
}

// isAddress tells a URL from a path, a Windows one included.
func isAddress(file string) bool {
	parsed, err := url.Parse(file)
	return err == nil && len(parsed.Scheme) > 1
}
