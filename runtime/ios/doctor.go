package ios

import (
	"context"
	"os/exec"
	"runtime"
	"strings"

	"maestro-tools/runtime/device"
)

// Doctor implements device.Provider. Simulators and phones are two ways to the
// same end, so a way that this machine does not offer is no failure.
func (p *Provider) Doctor(ctx context.Context) []device.Check {
	if p.options.WebDriverURL != "" || p.options.WDAURL != "" {
		return []device.Check{p.checkServer(ctx)}
	}
	return append(checkSimulators(ctx), checkPhones(ctx)...)
}

func check(name, detail string, err error, fix string) device.Check {
	if err != nil {
		return device.Check{Name: name, Detail: err.Error(), Fix: fix}
	}
	return device.Check{Name: name, OK: true, Detail: detail}
}

func (p *Provider) checkServer(ctx context.Context) device.Check {
	const name, fix = "iOS server", "Start the server, or correct its address."
	server, err := p.server()
	if err != nil {
		return check(name, "", err, fix)
	}
	status, err := readStatus(ctx, server)
	return check(name, strings.TrimSpace(status.Build.Version+" at "+server.Address()), err, fix)
}

func checkSimulators(ctx context.Context) []device.Check {
	if _, err := exec.LookPath("xcodebuild"); err != nil && runtime.GOOS != "darwin" {
		return []device.Check{{Name: "Xcode", OK: true, Detail: "not on this system; iOS simulators need a Mac"}}
	}
	version, err := xcodeVersion(ctx)
	checks := []device.Check{check("Xcode", version, err,
		"Install Xcode, open it once, and run `sudo xcode-select --switch /Applications/Xcode.app`.")}
	if err != nil {
		return checks
	}
	simulators, err := listSimulators(ctx)
	detail := "none is booted; find one with `xcrun simctl list devices`, then run `xcrun simctl boot NAME`"
	if len(simulators) > 0 {
		detail = names(simulators)
	}
	return append(checks, check("iOS simulators", detail, err, "Run `xcodebuild -runFirstLaunch`."), Helper.Check(), checkSimUtils())
}

func checkPhones(ctx context.Context) []device.Check {
	if _, err := exec.LookPath(goIOSProgram); err != nil {
		return []device.Check{{Name: "go-ios", OK: true, Detail: "not installed; only physical iPhones need it (`npm install -g go-ios`)"}}
	}
	phones, err := listPhones(ctx)
	detail := "no iPhone is attached"
	if len(phones) > 0 {
		detail = names(phones)
	}
	checks := []device.Check{check("go-ios", detail, err, "Start usbmuxd (Linux) or install Apple Devices (Windows).")}
	for _, phone := range phones {
		if phone.Problem != "" {
			checks = append(checks, device.Check{Name: phone.ID, Detail: "cannot be reached", Fix: phone.Problem})
			continue
		}
		runner, err := goIOS(phone.ID).runner(ctx)
		checks = append(checks, check("WebDriverAgent on "+phone.Name, runner, err, installRunner))
	}
	return checks
}

func names(candidates []candidate) string {
	var list []string
	for _, c := range candidates {
		list = append(list, c.Name)
	}
	return strings.Join(list, ", ")
}
