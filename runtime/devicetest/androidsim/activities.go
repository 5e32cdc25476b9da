package androidsim

import (
	"strconv"
	"strings"

	"maestro-tools/runtime/devicetest/app"
)

const (
	runner      = testPackage + "/androidx.test.runner.AndroidJUnitRunner"
	welcomePage = "welcome"
)

// Intent is a request to start an activity.
type Intent struct {
	Action, Data, Package, Component string
	// Extras maps each name to its option and value, such as "--ei 7".
	Extras map[string]string
}

var activityCommands = []command{
	{"am start -W ...", 0, (*Phone).start},
	{"am force-stop _", 0, func(p *Phone, w []string) output {
		switch w[0] {
		case p.App.ID():
			p.stopApp()
		case helperPackage:
			p.endHelper()
		}
		return output{}
	}},
	{"am kill _", 0, func(p *Phone, w []string) output {
		if w[0] == p.App.ID() && p.App.State() == app.Background {
			p.App.Stop()
		}
		return output{}
	}},
	{"am instrument -w -e disableAnalytics true --no-hidden-api-checks " + runner, 28, (*Phone).instrument},
	{"am instrument -w -e disableAnalytics true " + runner, 0, func(p *Phone, w []string) output {
		// Appium allows them for the whole device.
		if p.options.APILevel >= 28 && !p.underAppium {
			return p.refuse("a helper that may not use hidden APIs")
		}
		return p.instrument(w)
	}},
	{"dumpsys activity activities", 0, (*Phone).dumpActivities},
	{"dumpsys deviceidle whitelist +" + helperPackage, 0, func(*Phone, []string) output { return prints("Added: %s", helperPackage) }},
	{"ps -A -o PID,NAME", 0, (*Phone).listProcesses},
	{"pidof _", 0, func(p *Phone, w []string) output {
		if w[0] != p.App.ID() || !p.running() {
			return output{status: 1}
		}
		return prints(appProcess)
	}},
}

// instrument starts the helper, which is a process of its own and outlives a hang-up of `am`.
func (p *Phone) instrument([]string) output {
	if p.packages[helperPackage] == "" || p.packages[testPackage] == "" {
		return fails(1, "android.util.AndroidException: INSTRUMENTATION_FAILED: %s", runner)
	}
	p.endHelper()
	p.helper = newProcess("am instrument", func() {})
	return output{process: p.helper}
}

func (p *Phone) endHelper() {
	if p.helper != nil {
		p.helper.exit <- prints("INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0")
	}
	p.helper, p.session = nil, nil
}

func (p *Phone) start(words []string) output {
	intent, values := Intent{Extras: map[string]string{}}, map[string]string{}
	fields := map[string]*string{"-a": &intent.Action, "-d": &intent.Data, "-p": &intent.Package, "-n": &intent.Component, "-c": new(string), "-f": new(string)}
	for len(words) > 0 {
		switch option := words[0]; {
		case fields[option] != nil && len(words) >= 2:
			*fields[option], words = words[1], words[2:]
		case option == "--ed" && p.options.APILevel < 33:
			return fails(255, "\nException occurred while executing 'start':\njava.lang.IllegalArgumentException: Unknown option: --ed\n\tat android.content.Intent.parseCommandArgs(Intent.java)")
		case len(words) >= 3 && validExtra(option, words[2]):
			intent.Extras[words[1]], values[words[1]] = option+" "+words[2], words[2]
			words = words[3:]
		case len(words) == 1 && p.packages[option] != "":
			intent.Package, words = option, nil
		default:
			return p.refuse("am start with %q", words)
		}
	}
	p.intent = intent
	web := strings.HasPrefix(intent.Data, "https://") || strings.HasPrefix(intent.Data, "http://")
	switch view := intent.Action == "android.intent.action.VIEW"; {
	case !view && (intent.Component != p.App.ID()+"/"+Activity || p.packages[p.App.ID()] == ""):
		return prints("Starting: Intent { }\nError type 3\nError: Activity class {%s} does not exist.", intent.Component)
	case (!view || strings.HasPrefix(intent.Data, "demo://")) && !p.running() && p.killsNewProcess():
		return output{process: newProcess("am start", func() {})}
	case !view:
		p.App.Launch(values)
		p.browsing = ""
		p.logf("ActivityTaskManager", "START u0 {cmp=%s}", intent.Component)
	case view && (intent.Package == "" || intent.Package == p.App.ID()) && p.App.Open(intent.Data):
		p.browsing = ""
	case view && (intent.Package == "" || intent.Package == chrome) && web:
		p.App.Home()
		p.browsing = intent.Data
		if !p.welcomed {
			p.browsing = welcomePage
		}
	default:
		// Like many releases, this one fails with status 0. With -W it says so on stdout.
		return prints("Starting: Intent { }\nError: Activity not started, unable to resolve Intent { act=%s }", intent.Action)
	}
	return prints("Starting: Intent { act=%s }\nStatus: ok\nComplete", intent.Action)
}

func validExtra(option, value string) bool {
	switch option {
	case "--ez":
		return value == "true" || value == "false"
	case "--ei":
		return isNumber(value, 32)
	case "--el":
		return isNumber(value, 64)
	case "--ed", "--ef":
		_, err := strconv.ParseFloat(value, 64)
		return err == nil
	}
	return option == "--es"
}
