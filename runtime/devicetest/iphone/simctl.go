package iphone

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"maestro-tools/runtime/devicetest/app"
)

const simctlFailure = "An error was encountered processing the command (domain=%s, code=%d):\n%s"

func (m *Mac) xcrun(run *invocation) int {
	args := run.Args[1:]
	if match(args, "simctl", "list", "devices", "-j") {
		return run.print("%s", m.simulatorList())
	}
	if len(args) < 3 || args[0] != "simctl" {
		return run.unknown()
	}
	d := m.find(args[2], true)
	if d == nil {
		return run.fail(148, "Invalid device: %s", args[2])
	}
	words := append([]string{args[1]}, args[3:]...)
	if match(words, "io", "recordVideo", "--force", "--codec", "h264", "/*") && !d.isGone() {
		return d.recordVideo(run, words[5])
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.admit("simctl " + words[0])
	if d.isGone() {
		return run.fail(149, simctlFailure, "com.apple.CoreSimulator.SimError", 405, "Unable to lookup in current state: Shutdown")
	}
	return d.simctl(run, words)
}

func (m *Mac) simulatorList() []byte {
	entry := func(udid, name, state string) fields {
		return fields{"udid": udid, "name": name, "state": state, "isAvailable": true}
	}
	phones := []fields{entry("0FF00000-0000-4000-8000-000000000000", "iPad Air", "Shutdown")}
	for _, d := range m.all() {
		if d.simulated && !d.isGone() {
			phones = append(phones, entry(d.UDID, "iPhone 17", "Booted"))
		}
	}
	list, _ := json.Marshal(fields{"devices": fields{
		"com.apple.CoreSimulator.SimRuntime.iOS-26-1":     phones,
		"com.apple.CoreSimulator.SimRuntime.watchOS-26-1": []fields{entry("3A7C0000-0000-4000-8000-000000000000", "Apple Watch", "Booted")},
	}})
	return list
}

var coordinates = regexp.MustCompile(`^-?\d+(\.\d+)?,-?\d+(\.\d+)?$`)

func (d *Device) simctl(run *invocation, words []string) int {
	missing := func() int { return run.fail(2, simctlFailure, "NSPOSIXErrorDomain", 2, "No such file or directory") }
	bundle := filepath.Join(run.mac.dir, d.UDID, "data/Containers/Bundle/Application/1/Demo.app")
	switch {
	case words[0] == "launch" && len(words) > 1:
		if !d.has(words[1]) {
			return run.fail(4, simctlFailure, "FBSOpenApplicationServiceErrorDomain", 4, "Simulator device failed to launch "+words[1]+".")
		}
		d.launch(words[2:])
		return run.print("%s: 4242", words[1])
	case match(words, "terminate", "com.facebook.WebDriverAgentRunner.xctrunner"):
		d.stopAgent()
	case match(words, "terminate", "*"):
		if !d.runs(words[1]) {
			return run.fail(3, simctlFailure, "NSPOSIXErrorDomain", 3, "Application termination failed.\nfound nothing to terminate")
		}
		d.App.Stop()
	case match(words, "get_app_container", "com.apple.Preferences"):
		return run.print("/Library/Developer/CoreSimulator/RuntimeRoot/Applications/Preferences.app")
	case match(words, "get_app_container", "*"):
		if !d.has(words[1]) {
			return missing()
		}
		WriteApp(d.t, bundle)
		return run.print("%s", bundle)
	case match(words, "uninstall", app.ID):
		d.uninstall()
		os.RemoveAll(bundle)
	case match(words, "install", "/*"):
		if info, err := os.Stat(filepath.Join(words[1], "Demo")); err != nil || info.Mode()&0o100 == 0 {
			return missing()
		}
		d.App.Stop()
		d.state.Installed = true
	case match(words, "keychain", "reset"):
		d.state.KeychainReset = true
	case words[0] == "privacy" && d.privacy(words[1:]):
	case match(words, "openurl", "*"):
		if !d.open(words[1]) {
			return run.fail(194, simctlFailure, "NSOSStatusErrorDomain", -10814, "Simulator device failed to open "+words[1]+".")
		}
	case match(words, "location", "set", "*") && coordinates.MatchString(words[2]):
		d.state.Location = words[2]
	case match(words, "ui", "appearance"):
		return run.print("%s", d.appearance())
	case match(words, "ui", "appearance", "*"):
		d.setAppearance(words[2])
	case match(words, "location", "clear"):
		d.state.Location = ""
	case words[0] == "addmedia" && len(words) > 1:
		for _, file := range words[1:] {
			if _, err := os.Stat(file); err != nil {
				return missing()
			}
			d.state.Media = append(d.state.Media, filepath.Base(file))
		}
	case match(words, "spawn", "log", "show", "--style", "compact", "--start", "*", "--predicate", "*"):
		if _, err := time.Parse("2006-01-02 15:04:05-0700", words[6]); err != nil {
			return run.unknown()
		}
		return run.print("%s", LogLine)
	default:
		return run.unknown()
	}
	return 0
}

// LogLine is in every device's log.
const LogLine = "Demo[4242] ready"

func (d *Device) recordVideo(run *invocation, file string) int {
	run.warn("Recording started")
	select {
	case <-d.gone:
		return 1
	case <-run.interrupted:
	}
	if err := os.WriteFile(file, []byte(Video), 0o644); err != nil {
		return run.fail(1, "%v", err)
	}
	return run.print("Recording completed. Writing to disk.")
}
