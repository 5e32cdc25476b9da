package ios

import (
	"context"
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
)

// simUtils is the program with which Maestro sets the permissions that simctl cannot.
const simUtils = "applesimutils"

var simUtilsValues = map[string]string{"allow": "YES", "deny": "NO", "unset": "unset"}

// setWithSimUtils does nothing where the program is not installed, and warns if it
// fails. The app then finds those permissions undecided, and is answered at the alert.
func setWithSimUtils(ctx context.Context, udid, app string, answers permissions) error {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		// Setting notifications restarts SpringBoard, so Maestro too leaves that to the alert.
		if knownPermissions[name].service == "" && name != "notifications" {
			settings = append(settings, name+"="+simUtilsValues[answers[name]])
		}
	}
	if _, err := exec.LookPath(simUtils); err != nil || settings == nil {
		return nil
	}
	_, err := process.Run(ctx, toolTimeout, simUtils, "--byId", udid, "--bundle", app, "--setPermissions", strings.Join(settings, ","))
	if _, failed := errors.AsType[*process.Error](err); failed {
		return device.Warning("some permissions are left to the system's alerts: %v", err)
	}
	return err
}

func checkSimUtils() device.Check {
	detail, err := exec.LookPath(simUtils)
	if err != nil {
		detail = "not installed; with it, camera, Face ID, HomeKit, speech and tracking are set before the app asks (`brew install wix/brew/applesimutils`)"
	}
	return device.Check{Name: simUtils, OK: true, Detail: detail}
}
