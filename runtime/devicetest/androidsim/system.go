package androidsim

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Video is the content of every finished screen recording.
const Video = "\x00\x00\x00\x18ftypmp42 simulated"

var coordinates = regexp.MustCompile(`^-?\d+(\.\d+)?,-?\d+(\.\d+)?$`)

var systemCommands = []command{
	{"true", 0, func(*Phone, []string) output { return output{} }},
	{"getprop ro.build.version.sdk", 0, func(p *Phone, _ []string) output { return prints("%d", p.options.APILevel) }},
	{"getprop sys.boot_completed", 0, func(*Phone, []string) output { return prints("1") }},
	{"getprop ro.kernel.qemu", 0, func(p *Phone, _ []string) output { return p.emulated(p.options.APILevel < 31) }},
	{"getprop ro.boot.qemu", 0, func(p *Phone, _ []string) output { return p.emulated(p.options.APILevel >= 31) }},
	{"ip -o addr show up", 0, (*Phone).addresses},
	{"date +%s", 0, func(*Phone, []string) output { return prints("%d", now) }},
	{"logcat -d -v threadtime -T _ ...", 0, (*Phone).readLog},
	{"logcat -d -b crash -v threadtime", 0, (*Phone).readCrashes},
	{"dumpsys input_method", 0, func(p *Phone, _ []string) output {
		return prints("  mShowRequested=false mShowExplicitlyRequested=false mShowForced=false mInputShown=%t", p.keyboardShown())
	}},

	{"settings get global airplane_mode_on", 0, func(p *Phone, _ []string) output { return prints("%s", p.settings["airplane_mode_on"]) }},
	{"settings put global airplane_mode_on _", 0, put("airplane_mode_on", "^[01]$")},
	{"settings get system _", 0, func(p *Phone, w []string) output { return prints("%s", cmp.Or(p.settings[w[0]], "null")) }},
	{"settings put system accelerometer_rotation _", 0, put("accelerometer_rotation", "^[01]$")},
	{"settings put system user_rotation _", 0, put("user_rotation", "^[0-3]$")},
	{"settings delete system user_rotation", 0, func(p *Phone, _ []string) output {
		delete(p.settings, "user_rotation")
		return prints("Deleted 1 rows")
	}},
	{"cmd uimode night", 29, func(p *Phone, _ []string) output {
		return prints("Night mode: %s", cmp.Or(p.settings["night"], "auto"))
	}},
	{"cmd uimode night _", 29, put("night", "^(yes|no|auto)$")},
	{"cmd connectivity airplane-mode enable", 28, set("airplane_mode_on", "1")},
	{"cmd connectivity airplane-mode disable", 28, set("airplane_mode_on", "0")},

	{"appops get 2000 android:mock_location", 0, func(*Phone, []string) output { return prints("No operations.\nDefault mode: deny") }},
	{"appops set 2000 android:mock_location _", 0, put("mock_location", "^(allow|deny|ignore|default)$")},
	{"cmd location providers _ _ ...", 31, (*Phone).provide},

	{"am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d _", 0, func(*Phone, []string) output {
		return prints("Broadcast completed: result=0")
	}},
	{"content call --uri content://media --method scan_volume --arg external_primary", 29, func(p *Phone, _ []string) output {
		if p.options.APILevel == 29 {
			return fails(0, "Error while accessing provider:media\njava.lang.NullPointerException")
		}
		return prints("Result: Bundle[{}]")
	}},
	{"screenrecord --bit-rate _ --time-limit 0 _", 34, (*Phone).record},
	{"screenrecord --bit-rate _ _", 0, (*Phone).record},
	{"pkill -2 -f _", 0, (*Phone).interrupt},
	{"ls _", 0, func(p *Phone, w []string) output {
		if p.files[w[0]] == nil {
			return fails(1, "ls: %s: No such file or directory", w[0])
		}
		return prints("%s", w[0])
	}},
	{"rm -f _", 0, (*Phone).remove},
}

func (p *Phone) remove(w []string) output {
	delete(p.files, w[0])
	return output{}
}

func (p *Phone) emulated(hasProperty bool) output {
	if hasProperty && !p.options.Physical {
		return prints("1")
	}
	return prints("")
}

func (p *Phone) addresses([]string) (out output) {
	for i, entry := range [][2]string{{"lo", "127.0.0.1/8"}, {"lo", "::1/128"}, {"dummy0", "fe80::1c2f:5aff:fe01:1/64"}, {"rmnet_data0", "fe80::5/64"}, {"wlan0", p.address}} {
		family := "inet"
		if strings.Contains(entry[1], ":") {
			family = "inet6"
		}
		if entry[1] != "" {
			out.stdout += fmt.Sprintf("%d: %s    %s %s scope global \\       valid_lft forever preferred_lft forever\n", i+1, entry[0], family, entry[1])
		}
	}
	return out
}

func set(name, value string) func(*Phone, []string) output {
	return func(p *Phone, _ []string) output {
		p.settings[name] = value
		return output{}
	}
}

func put(name, valid string) func(*Phone, []string) output {
	return func(p *Phone, w []string) output {
		if !regexp.MustCompile(valid).MatchString(w[0]) {
			return p.refuse("%s=%q", name, w[0])
		}
		return set(name, w[0])(p, nil)
	}
}

func (p *Phone) provide(w []string) output {
	verb, name, rest := w[0], "provider "+w[1], w[2:]
	switch state := p.settings[name]; {
	case p.settings["mock_location"] != "allow":
		return p.refuse("%s without the right to mock locations", verb)
	case verb == "add-test-provider" && len(rest) == 0:
		p.settings[name] = "disabled"
	case state == "":
		return fails(255, "java.lang.IllegalArgumentException: %s provider is not a test provider", w[1])
	case verb == "remove-test-provider" && len(rest) == 0:
		delete(p.settings, name)
	case verb == "set-test-provider-enabled" && len(rest) == 1 && rest[0] == "true":
		p.settings[name] = "enabled"
	case verb == "set-test-provider-location" && state != "disabled" &&
		len(rest) == 4 && rest[0] == "--location" && coordinates.MatchString(rest[1]) && rest[2] == "--accuracy":
		p.settings[name] = rest[1]
	default:
		return p.refuse("cmd location providers %q", w)
	}
	return output{}
}

func (p *Phone) record(w []string) output {
	if p.options.NoRecorder {
		return fails(218, "ERROR: unable to create video/avc codec instance")
	}
	p.files[w[1]] = []byte("unfinished")
	p.recorder = newProcess("screenrecord --bit-rate "+strings.Join(w, " "), func() { p.recorder = nil })
	return output{process: p.recorder}
}

func (p *Phone) interrupt(w []string) output {
	pattern := regexp.MustCompile(w[0])
	if pattern.MatchString("/system/bin/sh -c 'pkill' '-2' '-f' '" + w[0] + "'") {
		return p.refuse("a pattern that matches the shell running pkill")
	}
	if p.recorder == nil || !pattern.MatchString(p.recorder.line) {
		return output{status: 1}
	}
	line := strings.Fields(p.recorder.line)
	p.files[line[len(line)-1]] = []byte(Video)
	p.recorder.exit <- output{}
	p.recorder = nil
	return output{}
}
