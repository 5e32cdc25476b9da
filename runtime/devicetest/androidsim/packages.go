package androidsim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"maestro-tools/runtime/devicetest/app"
)

const (
	permission = "android.permission."
	allFiles   = "MANAGE_EXTERNAL_STORAGE"
)

// What the demo app's manifest requests. Only the runtime ones can be switched with pm.
var (
	runtimePermissions   = []string{"CAMERA", "ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION", "POST_NOTIFICATIONS"}
	requestedPermissions = append(slices.Clone(runtimePermissions), "INTERNET", "SYSTEM_ALERT_WINDOW", allFiles)
)

var packageCommands = []command{
	{"pm list packages --user 0 _", 0, (*Phone).listPackages},
	{"pm uninstall _", 0, func(p *Phone, w []string) output {
		if p.packages[w[0]] == "" {
			return output{stdout: "Failure [DELETE_FAILED_INTERNAL_ERROR]\n", status: 1}
		}
		delete(p.packages, w[0])
		return prints("Success")
	}},
	{"pm clear _", 0, func(p *Phone, w []string) output {
		if p.packages[w[0]] == "" {
			return fails(1, "Failed")
		}
		if w[0] == p.App.ID() {
			p.removeTask()
			p.App.ClearState()
			clear(p.granted)
		}
		return prints("Success")
	}},
	{"pm grant " + app.ID + " _", 0, func(p *Phone, w []string) output { return p.grant(w[0], true) }},
	{"pm revoke " + app.ID + " _", 0, func(p *Phone, w []string) output { return p.grant(w[0], false) }},
	{"appops set --uid " + app.ID + " " + allFiles + " _", 30, func(p *Phone, w []string) output {
		if !slices.Contains([]string{"allow", "deny", "default"}, w[0]) {
			return p.refuse("the mode %q", w[0])
		}
		delete(p.granted, allFiles)
		if w[0] == "allow" {
			p.granted[allFiles] = true
		}
		return output{}
	}},
	{"cmd package query-activities --brief -a android.intent.action.MAIN -c _ _", 0, func(p *Phone, w []string) output {
		if w[0] != "android.intent.category.LAUNCHER" || w[1] != p.App.ID() || p.packages[w[1]] == "" {
			return prints("No activities found")
		}
		entry := "  Activity #%d:\n    priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n    " + w[1] + "/%s"
		return prints("2 activities found:\n"+entry+"\n"+entry, 0, Activity, 1, "leakcanary.internal.activity.LeakLauncherActivity")
	}},
	{"dumpsys package _", 0, func(p *Phone, w []string) output { return output{stdout: p.dump(w[0])} }},
}

func (p *Phone) listPackages(w []string) (out output) {
	for _, name := range slices.Sorted(maps.Keys(p.packages)) {
		if strings.Contains(name, w[0]) {
			out.stdout += "package:" + name + "\n"
		}
	}
	return out
}

func (p *Phone) install(apk string) string {
	var name, version string
	if _, err := fmt.Sscanf(apk, "APK %s %s\n", &name, &version); err != nil {
		return "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk]"
	}
	if name == helperPackage && p.packages[name] != "" && p.packages[name] != version {
		return "Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match previously installed version]"
	}
	p.packages[name] = version
	return "Success"
}

func (p *Phone) grant(full string, allow bool) output {
	name := strings.TrimPrefix(full, permission)
	const exception = "\nException occurred while executing 'grant':\njava.lang.SecurityException: "
	switch {
	case !slices.Contains(requestedPermissions, name):
		return fails(255, exception+"Package %s has not requested permission %s", app.ID, full)
	case !slices.Contains(runtimePermissions, name):
		return fails(255, exception+"Permission %s requested by %s is not a changeable permission type", full, app.ID)
	case name == p.options.Policy:
		return fails(255, exception+"Cannot change policy fixed permission %s for package %s", full, app.ID)
	case allow:
		p.granted[name] = true
	case p.granted[name]:
		delete(p.granted, name)
		p.App.Stop()
	}
	return output{}
}

func (p *Phone) dump(name string) string {
	if p.packages[name] == "" {
		return "Unable to find package: " + name + "\n"
	}
	dump := fmt.Sprintf("Packages:\n  Package [%s] (1a2b3c):\n    versionCode=1 minSdk=26 targetSdk=35\n    versionName=%s\n", name, p.packages[name])
	if name != app.ID {
		return dump
	}
	dump += "    requested permissions:\n"
	for _, requested := range requestedPermissions {
		dump += "      " + permission + requested + "\n"
	}
	dump += "    install permissions:\n      " + permission + "INTERNET: granted=true\n"
	dump += "    User 0: ceDataInode=1 installed=true hidden=false\n      gids=[3003]\n      runtime permissions:\n"
	for _, requested := range runtimePermissions {
		dump += fmt.Sprintf("        %s%s: granted=%t, flags=[ USER_SENSITIVE_WHEN_GRANTED]\n", permission, requested, p.granted[requested])
	}
	return dump
}
