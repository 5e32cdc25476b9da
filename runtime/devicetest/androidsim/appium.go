package androidsim

import (
	"maps"
	"net"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"maestro-tools/runtime/devicetest/app"
)

// Capabilities have a real Appium server drive a phone of this adb server. From
// then on the phone also accepts what only Appium sends.
func (s *Server) Capabilities(t testing.TB, p *Phone) map[string]any {
	p.locked(func() { p.underAppium, p.packages[helperPackage], p.packages[testPackage] = true, "10.6.6", "null" })
	_, adbPort, _ := net.SplitHostPort(s.address)
	number := func(port string) int {
		n, _ := strconv.Atoi(port)
		return n
	}
	return object{
		"platformName": "Android", "appium:udid": p.Serial, "appium:adbPort": number(adbPort), "appium:systemPort": number(FreePort(t)),
		"appium:appPackage": app.ID, "appium:appActivity": Activity,
		// The rest leaves out what needs the Android SDK, or Appium's own Settings app.
		"appium:autoLaunch": false, "appium:noReset": true, "appium:suppressKillServer": true,
		"appium:skipServerInstallation": true, "appium:skipDeviceInitialization": true, "appium:skipUnlock": true,
	}
}

// appiumLine is a command line of Appium's that is more than one simple command. run gets its groups.
type appiumLine struct {
	pattern *regexp.Regexp
	run     func(p *Phone, groups []string) output
}

var appiumLines = []appiumLine{
	{regexp.MustCompile(`^(settings (put|delete) global hidden_api_policy\w*( 1)?;?)+$`), silent},
	{regexp.MustCompile(`^export ANDROID_LOG_TAGS="'*"; exec logcat '?-v'? '?threadtime'?$`), (*Phone).followLog},
	{regexp.MustCompile(`^\[ -e '(.*)' \] && echo __PASS__$`), func(p *Phone, w []string) output {
		if p.files[w[0]] == nil {
			return output{status: 1}
		}
		return prints("__PASS__")
	}},
	{regexp.MustCompile(`^pm (grant|revoke) ` + app.ID + ` (\S+) ;$`), func(p *Phone, w []string) output { return p.grant(w[1], w[0] == "grant") }},
}

func (p *Phone) runAppiumLine(line string) (out output, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, known := range appiumLines {
		if match := known.pattern.FindStringSubmatch(line); match != nil && p.underAppium {
			return known.run(p, match[1:]), true
		}
	}
	return output{}, false
}

func silent(*Phone, []string) output { return output{} }

func says(text string) func(*Phone, []string) output {
	return func(*Phone, []string) output { return prints("%s", text) }
}

// appiumCommands are those that Appium sends and our driver does not.
var appiumCommands = []command{
	{"echo ping", 0, says("ping")},
	{"getprop ro.build.version.release", 0, says("15")},
	{"am start-activity ...", 0, (*Phone).startForAppium},
	{"cmd package resolve-activity --brief " + app.ID, 0, says("priority=0 preferredOrder=0\n" + app.ID + "/" + Activity)},
	{"cmd package list packages ...", 0, func(p *Phone, _ []string) output { return p.listPackages([]string{""}) }},
	{"dumpsys activity processes", 0, func(p *Phone, _ []string) (out output) {
		for name, running := range map[string]bool{app.ID: p.running(), helperPackage: p.helper != nil} {
			if running {
				out.stdout += "  *APP* UID 10209 ProcessRecord{5f3a 4321:" + name + "/u0a209}\n"
			}
		}
		return out
	}},
	{"ps --help", 0, says("-A\tAll processes")},
	{"ps -A", 0, func(p *Phone, _ []string) output {
		out := prints("USER PID PPID VSZ RSS WCHAN ADDR S NAME")
		if p.recorder != nil {
			out.stdout += "shell 77 1 1 1 0 0 S screenrecord\n"
		}
		return out
	}},
	{"screenrecord --time-limit 180 --bit-rate _ _", 0, (*Phone).record},
	{"kill -2 77", 0, func(p *Phone, _ []string) output { return p.interrupt([]string{"^screenrecord"}) }},
	{"rm -rf _", 0, (*Phone).remove},
	{"mkdir -p -- _", 0, silent},
	{"am broadcast -a android.intent.action.AIRPLANE_MODE --ez state _", 0, says("Broadcast completed: result=0")},

	// Appium's own Settings app.
	{"appops set io.appium.settings android:mock_location _", 0, silent},
	{"dumpsys activity services io.appium.settings", 0, says("isForeground=true")},
	{"dumpsys activity services io.appium.settings/.recorder.RecorderService", 0, silent},
	{"am broadcast -n _ -a io.appium.settings.scan_media --es path _", 0, says("Broadcast completed: result=-1")},
	{"am start-foreground-service -e longitude _ -e latitude _ io.appium.settings/.LocationService", 0, func(p *Phone, w []string) output {
		return set("provider gps", w[1]+","+w[0])(p, nil)
	}},
}

// startForAppium is `am start`, with or without -W.
func (p *Phone) startForAppium(words []string) output {
	if words[0] == "-W" {
		return p.start(words[1:])
	}
	out := p.start(words)
	if out.process != nil {
		return prints("Starting: Intent { }")
	}
	// A missing class is one of the few errors that have an exit status.
	if strings.Contains(out.stdout, "does not exist") {
		return fails(1, "%s", out.stdout)
	}
	return out
}

// appiumRoutes are the helper's routes that Appium calls and our driver does not.
var appiumRoutes = map[string]route{
	"GET /sessions":                  func(*Phone, []byte) any { return []object{} },
	"GET /appium/device/pixel_ratio": func(*Phone, []byte) any { return 1 },
	"GET /appium/device/system_bars": func(*Phone, []byte) any { return object{"statusBar": 24} },
	"GET /appium/settings":           func(p *Phone, _ []byte) any { return maps.Clone(p.session.settings) },
	"DELETE /": func(p *Phone, _ []byte) any {
		p.endHelper()
		return nil
	},
	"GET /rotation": func(p *Phone, _ []byte) any {
		turns, _ := strconv.Atoi(p.rotation())
		return object{"x": 0, "y": 0, "z": 90 * turns}
	},
	"POST /rotation": takes(func(p *Phone, body struct{ X, Y, Z int }) any {
		p.settings["accelerometer_rotation"], p.settings["user_rotation"] = "0", strconv.Itoa(body.Z/90)
		return nil
	}),
}
