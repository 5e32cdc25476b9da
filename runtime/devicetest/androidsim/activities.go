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
		case app.ID:
			p.App.Stop()
		case helperPackage:
			p.endHelper()
		}
		return output{}
	}},
	{"am kill _", 0, func(p *Phone, w []string) output {
		if w[0] == app.ID && p.App.State() == app.Background {
			p.App.Stop()
		}
		return output{}
	}},
	{"am instrument -w --no-hidden-api-checks " + runner, 28, (*Phone).instrument},
	{"am instrument -w " + runner, 0, func(p *Phone, w []string) output {
		if p.options.APILevel >= 28 {
			return p.refuse("a helper that may not use hidden APIs")
		}
		return p.instrument(w)
	}},
}

func (p *Phone) instrument([]string) output {
	switch {
	case p.packages[helperPackage] == "" || p.packages[testPackage] == "":
		return fails(1, "android.util.AndroidException: INSTRUMENTATION_FAILED: %s", runner)
	case p.options.Automated || p.helper != nil:
		return prints("java.lang.IllegalStateException: UiAutomationService android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@f18df39already registered!")
	}
	var started *process
	started = newProcess("am instrument", func() {
		if p.helper == started {
			p.endHelper()
		}
	})
	p.helper = started
	return output{process: started}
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
		default:
			return p.refuse("am start with %q", words)
		}
	}
	p.intent = intent
	web := strings.HasPrefix(intent.Data, "https://") || strings.HasPrefix(intent.Data, "http://")
	switch view := intent.Action == "android.intent.action.VIEW"; {
	case !view && intent.Component == app.ID+"/"+Activity && p.packages[app.ID] != "":
		p.App.Launch(values)
		p.browsing = ""
		p.logf("ActivityTaskManager", "START u0 {cmp=%s}", intent.Component)
	case view && (intent.Package == "" || intent.Package == app.ID) && p.App.Open(intent.Data):
		p.browsing = ""
	case view && (intent.Package == "" || intent.Package == chrome) && web:
		p.App.Home()
		if p.browsing = intent.Data; !p.welcomed {
			p.browsing = welcomePage
		}
	default:
		// Like many releases, this one fails with status 0.
		return output{stdout: "Starting: Intent { }\n", stderr: "Error: Activity not started, unable to resolve Intent { act=" + intent.Action + " }\n"}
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
