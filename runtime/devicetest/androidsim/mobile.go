package androidsim

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// mobileCommands gives the parameters of each `mobile:` command; those before | are required.
var mobileCommands = map[string]string{
	"activateApp": "appId", "terminateApp": "appId | timeout", "clearApp": "appId", "isAppInstalled": "appId",
	"startActivity": "| wait action uri categories component extras flags", "deepLink": "url | package",
	"getPermissions": "| type appPackage", "changePermissions": "permissions | appPackage action target",
	"getConnectivity": "| services", "setConnectivity": "| airplaneMode",
	"setGeolocation": "latitude longitude", "resetGeolocation": "", "pushFile": "remotePath payload",
	"installApp": "appPath | allowTestPackages", "isKeyboardShown": "", "shell": "command | args",
	"deviceInfo": "", "pressKey": "keycode", "setClipboard": "content | contentType label",
}

// helperCommands are passed on to the helper.
var helperCommands = map[string]string{
	"deviceInfo":   "GET /appium/device/info",
	"pressKey":     "POST /appium/device/press_keycode",
	"setClipboard": "POST /appium/device/set_clipboard",
}

type parameters struct {
	AppID, AppPath, AppPackage, Action, URI, URL, Package, Categories, Component, Flags, Type, Target, RemotePath string

	Wait, AirplaneMode  bool
	Latitude, Longitude float64
	Permissions         []string
	Extras              [][3]string
	Payload             []byte
}

func (r *remote) execute(id, script string, args []json.RawMessage) any {
	name, isMobile := strings.CutPrefix(script, "mobile: ")
	form, known := mobileCommands[name]
	raw, given := json.RawMessage("{}"), object{}
	if len(args) > 0 {
		raw = args[0]
	}
	var with parameters
	if !isMobile || !known || len(args) > 1 || json.Unmarshal(raw, &given) != nil || json.Unmarshal(raw, &with) != nil {
		return r.invalid("the script %q with %s", script, args)
	}
	required, _, _ := strings.Cut(form, "|")
	if slices.ContainsFunc(strings.Fields(required), func(key string) bool { return given[key] == nil }) ||
		slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(key string) bool { return !slices.Contains(strings.Fields(form), key) }) {
		return r.invalid("%s with %s", script, raw)
	}
	if route := helperCommands[name]; route != "" {
		return r.answer(id, route, raw)
	}
	return r.mobile(name, with)
}

// adb runs a command as Appium does: its words are joined, and none is quoted.
func (r *remote) adb(words ...string) any {
	out := r.exec(r.split(strings.Join(words, " "))...)
	if out.status != 0 {
		return serverError(out.stderr)
	}
	return out.stdout + out.stderr
}

func (r *remote) mobile(name string, with parameters) any {
	switch name {
	case "activateApp":
		return r.adb("am start -W -n", "'"+with.AppID+"/"+Activity+"'")
	case "terminateApp":
		return r.adb("am force-stop", with.AppID)
	case "clearApp":
		return r.adb("pm clear", with.AppID)
	case "installApp":
		apk, err := os.ReadFile(with.AppPath)
		if err != nil {
			return serverError("The application at '" + with.AppPath + "' does not exist or is not accessible")
		}
		r.locked(func() { r.install(string(apk)) })
	case "isAppInstalled":
		return r.Version(with.AppID) != ""
	case "startActivity":
		if slices.ContainsFunc(with.Extras, func(extra [3]string) bool { return !strings.Contains("szilf", extra[0]) }) {
			return r.invalid("the types of the extras %q", with.Extras)
		}
		return r.adb(with.intent()...)
	case "deepLink":
		// Up to appium-adb 16.0.3 this was all the quoting that a link got.
		with.Action, with.URI, with.Wait = "android.intent.action.VIEW", strings.ReplaceAll(with.URL, "&", `\&`), true
		if output := fmt.Sprint(r.adb(with.intent()...)); strings.Contains(output, "unable to resolve Intent") {
			return serverError("Error attempting to start URI. Original error: " + output)
		}
	case "getPermissions":
		names := map[string][]string{"requested": requestedPermissions, "granted": append(r.Granted(), "INTERNET")}[with.Type]
		return strings.Fields(permission + strings.Join(names, " "+permission))
	case "changePermissions", "shell":
		if name == "shell" || with.Target == "appops" {
			return serverError("Potentially insecure feature 'adb_shell' has not been enabled.")
		}
		for _, permission := range with.Permissions {
			r.exec("pm", with.Action, with.AppPackage, permission) // Appium passes over what cannot be switched
		}
	case "getConnectivity":
		return object{"airplaneMode": r.Settings()["airplane_mode_on"] == "1"}
	case "setConnectivity":
		r.exec("cmd", "connectivity", "airplane-mode", map[bool]string{true: "enable", false: "disable"}[with.AirplaneMode])
	case "setGeolocation":
		r.locked(func() { r.settings["provider gps"] = fmt.Sprint(with.Latitude, ",", with.Longitude) })
	case "resetGeolocation":
		r.locked(func() { delete(r.settings, "provider gps") })
	case "pushFile":
		r.locked(func() { r.files[with.RemotePath] = with.Payload })
	case "isKeyboardShown":
		return r.keyboardShown()
	}
	return nil
}

func (with parameters) intent() []string {
	words := []string{"am", "start"}
	if with.Wait {
		words = append(words, "-W")
	}
	for option, value := range map[string]string{"-a": with.Action, "-d": with.URI, "-c": with.Categories, "-n": with.Component, "-f": with.Flags, "-p": with.Package} {
		if value != "" {
			words = append(words, option, value)
		}
	}
	for _, extra := range with.Extras {
		words = append(words, "--e"+extra[0], extra[1], extra[2])
	}
	return words
}
