package android

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	permissionPrefix = "android.permission."
	// allFiles is switched as an app operation, not with `pm grant`.
	allFiles = "MANAGE_EXTERNAL_STORAGE"
)

// permissionGroups are Maestro's short names. Any other name is Android's own.
var permissionGroups = map[string]string{
	"bluetooth":     "BLUETOOTH_CONNECT BLUETOOTH_SCAN",
	"calendar":      "READ_CALENDAR WRITE_CALENDAR",
	"camera":        "CAMERA",
	"contacts":      "READ_CONTACTS WRITE_CONTACTS",
	"location":      "ACCESS_FINE_LOCATION ACCESS_COARSE_LOCATION",
	"medialibrary":  "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE READ_MEDIA_AUDIO READ_MEDIA_IMAGES READ_MEDIA_VIDEO",
	"microphone":    "RECORD_AUDIO",
	"notifications": "POST_NOTIFICATIONS",
	"phone":         "CALL_PHONE ANSWER_PHONE_CALLS",
	"sms":           "READ_SMS RECEIVE_SMS SEND_SMS",
	"storage":       "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE",
}

// notSwitchable matches the refusal of a permission that no user could switch either.
var notSwitchable = regexp.MustCompile(`not a changeable permission|Unknown permission|has not requested|managed by role`)

// wish is the value that a flow wants for one of Android's permissions.
type wish struct {
	permission, value string
	named             bool // not merely covered by "all"
}

// wishes applies a flow's map to the permissions that an app requests. As in
// Maestro, one that it does not request is passed over: flows serve iOS too.
func wishes(permissions map[string]string, requested []string) []wish {
	named := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(permissions)) {
		for member := range strings.FieldsSeq(permissionGroups[name]) {
			named[permissionPrefix+member] = permissions[name]
		}
	}
	maps.Copy(named, permissions)
	var list []wish
	for _, permission := range requested {
		if value, ok := named[permission]; ok {
			list = append(list, wish{permission, value, true})
		} else if value, ok := permissions["all"]; ok {
			list = append(list, wish{permission, value, false})
		}
	}
	return list
}

// mode is the wish as an app operation's mode.
func (w wish) mode() string {
	if w.value == "allow" || w.value == "deny" {
		return w.value
	}
	return "default"
}

// outcome is what a failure to switch the permission means to the flow. Maestro
// goes on whatever the device says. So do we, with a warning if the flow named it.
func (w wish) outcome(err error) error {
	switch {
	case !answered(err):
		return err
	case !w.named || notSwitchable.MatchString(err.Error()):
		return nil
	}
	return device.Warning("the device did not set %s to %s: %v", w.permission, w.value, err)
}

// SetPermissions changes only what differs, as it runs before every launch.
func (p *phone) SetPermissions(ctx context.Context, app string, permissions map[string]string) error {
	if err := checkPackage(app); err != nil {
		return err
	}
	dump, err := p.read(ctx, "dumpsys", "package", app)
	if err != nil {
		return err
	}
	requested, fixed, granted := parsePermissions(dump)
	var warned warnings
	for _, w := range wishes(permissions, requested) {
		var err error
		switch allow := w.value == "allow"; {
		case w.permission == permissionPrefix+allFiles:
			if p.level >= 30 {
				err = p.do(ctx, "appops", "set", "--uid", app, allFiles, w.mode())
			}
		case fixed[w.permission] || allow == granted[w.permission]:
		case allow:
			err = p.do(ctx, "pm", "grant", app, w.permission)
		default:
			err = p.do(ctx, "pm", "revoke", app, w.permission)
		}
		if err := warned.fatal(w.outcome(err)); err != nil {
			return err
		}
	}
	return warned.first
}

var permissionLine = regexp.MustCompile(`^\s+([A-Za-z][\w.]*)(?:[:,] .*)?$`)

// parsePermissions reads `dumpsys package`: what the app requests, what was
// fixed when it was installed, and what it has been granted since. Of sections
// that repeat, for other users or an older system version, the first counts.
func parsePermissions(dump string) (requested []string, fixed, granted map[string]bool) {
	fixed, granted = map[string]bool{}, map[string]bool{}
	seen := map[string]bool{}
	section, depth := "", 0
	for line := range strings.Lines(dump) {
		line = strings.TrimRight(line, "\r\n")
		text := strings.TrimLeft(line, " ")
		if indent := len(line) - len(text); indent <= depth || section == "" {
			section, depth = "", indent
			if strings.HasSuffix(text, " permissions:") && !seen[text] {
				section, seen[text] = text, true
			}
			continue
		}
		match := permissionLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch name := match[1]; section {
		case "requested permissions:":
			requested = append(requested, name)
		case "install permissions:":
			fixed[name] = true
		case "runtime permissions:":
			granted[name] = strings.Contains(line, "granted=true")
		}
	}
	return requested, fixed, granted
}
