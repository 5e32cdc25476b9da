package ios

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
)

// permissions maps Maestro's names to its values.
type permissions map[string]string

// permission is one of Maestro's names, as a simulator and an alert know it.
type permission struct {
	service string // for `simctl privacy`, if that can set it
	asks    string // in the title of the English alert
}

var knownPermissions = map[string]permission{
	"calendar":      {"calendar", "your calendar"},
	"camera":        {"", "access the camera"},
	"contacts":      {"contacts", "your contacts"},
	"faceid":        {"", "use face id"},
	"homekit":       {"", "your home data"},
	"location":      {"location-always", "use your location"},
	"medialibrary":  {"media-library", "apple music"},
	"microphone":    {"microphone", "access the microphone"},
	"motion":        {"motion", "motion & fitness"},
	"notifications": {"", "send you notifications"},
	"photos":        {"photos", "your photo"},
	"reminders":     {"reminders", "your reminders"},
	"siri":          {"siri", "with siri"},
	"speech":        {"", "speech recognition"},
	"userTracking":  {"", "track your activity"},
}

// verbs are what `simctl privacy` does for each value.
var verbs = map[string]string{"allow": "grant", "deny": "revoke", "unset": "reset"}

// locationValues are the values that only location takes.
var locationValues = map[string]string{"always": "allow", "inuse": "allow", "never": "deny"}

// privacyChange is one call of `simctl privacy`.
type privacyChange struct{ verb, service string }

// permissionPlan is how a flow's permissions are brought about.
type permissionPlan struct {
	changes []privacyChange
	answers permissions // allow, deny or unset, for each name
}

// SetPermissions sets what a simulator lets us set. For everything else, a
// capture that shows the system's alert names the button that answers it.
func (d *iphone) SetPermissions(ctx context.Context, app string, wanted map[string]string) error {
	if err := checkApp(app); err != nil {
		return err
	}
	plan, err := planPermissions(wanted)
	if err != nil {
		return err
	}
	d.answers = plan.answers
	if !d.agent.simulated {
		return nil
	}
	// A change may end the app, which `launchApp` with `stopApp: false` must not do.
	if d.running == app && maps.Equal(d.permissions[app], wanted) {
		if state, err := d.agent.state(ctx, app); state.alive() || err != nil {
			return err
		}
	}
	delete(d.permissions, app)
	if err := d.ending(app); err != nil {
		return err
	}
	if err := d.host.privacy(ctx, app, plan); err != nil {
		return err
	}
	d.permissions[app] = maps.Clone(wanted)
	return nil
}

// planPermissions leaves out names that iOS does not have, as flows share them with Android.
func planPermissions(wanted permissions) (permissionPlan, error) {
	var changes []privacyChange
	answers := permissions{}
	if value, ok := wanted["all"]; ok {
		if verbs[value] == "" {
			return permissionPlan{}, fmt.Errorf("the permission all takes allow, deny or unset, not %q", value)
		}
		changes = append(changes, privacyChange{verbs[value], "all"})
		for name := range knownPermissions {
			answers[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		p, known := knownPermissions[name]
		value := wanted[name]
		switch {
		case !known:
			continue
		case name == "location" && locationValues[value] != "":
			if value == "inuse" {
				p.service = "location"
			}
			value = locationValues[value]
		case name == "location" && verbs[value] == "":
			return permissionPlan{}, fmt.Errorf("the permission location takes always, inuse, never or unset, not %q", value)
		case verbs[value] == "":
			return permissionPlan{}, fmt.Errorf("the permission %s takes allow, deny or unset, not %q", name, value)
		}
		answers[name] = value
		if p.service != "" {
			changes = append(changes, privacyChange{verbs[value], p.service})
		}
	}
	return permissionPlan{changes, answers}, nil
}

// replies are the alerts' buttons for each value, the best first.
var replies = map[string][]string{
	"allow": {"Allow While Using App", "Allow Full Access", "Allow Access to All Photos", "Allow", "OK", "Continue"},
	"deny":  {"Don’t Allow", "Don't Allow", "Ask App Not to Track"},
}

// button returns the button that answers the permission alert on a screen of the system, or nil.
func (answers permissions) button(screen *device.Screen) *device.Node {
	alert := first(screen.Root, "Alert")
	if alert == nil {
		return nil
	}
	title := strings.ToLower(alert.Label)
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		if !strings.Contains(title, knownPermissions[name].asks) {
			continue
		}
		for _, reply := range replies[answers[name]] {
			for n := range alert.All() {
				if n.Type == "Button" && n.Label == reply {
					return n
				}
			}
		}
	}
	return nil
}
