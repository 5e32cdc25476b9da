package android

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
)

// plainLink matches a link that every version of Appium's deepLink hands to the shell intact.
var plainLink = regexp.MustCompile(`^\w[\w%+,./:=?@&#~-]*$`)

// Install has the server read the file, which works if it runs on this machine.
func (r *remote) Install(ctx context.Context, file string) error {
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	err = r.server.Transfer(ctx, "installApp", object{"appPath": path, "allowTestPackages": true}, nil)
	if answered(err) {
		return fmt.Errorf(`%w; for a server on another machine, name the build in the capability "appium:app"`, failed("installApp", err))
	}
	return err
}

func (r *remote) installed(ctx context.Context, app string) (installed bool, err error) {
	if err := checkPackage(app); err != nil {
		return false, err
	}
	err = r.mobile(ctx, "isAppInstalled", object{"appId": app}, &installed)
	return installed, err
}

func (r *remote) Launch(ctx context.Context, app string, arguments []device.Argument) error {
	if installed, err := r.installed(ctx, app); !installed {
		return cmp.Or(err, device.Refused(`the app %s is not installed; name its build in the capability "appium:app"`, app))
	}
	if err := r.watch(ctx, app); err != nil {
		return err
	}
	if err := r.awaitRemoval(ctx); err != nil {
		return err
	}
	var activity string
	if r.session.Capability("appPackage") == app {
		activity = r.session.Capability("appActivity")
	}
	// activateApp lets the shell expand a $, which the name of a nested class has.
	if len(arguments) == 0 && !strings.Contains(activity, "$") {
		return r.activate(ctx, app)
	}
	if activity == "" {
		return device.Refused(`launch arguments through Appium need the capabilities "appium:appPackage" (%s) and "appium:appActivity"`, app)
	}
	var extras [][]string
	for _, argument := range arguments {
		kind, value := extra(argument.Value, "f") // Appium has no doubles
		extras = append(extras, []string{kind, adb.Quote(argument.Name), adb.Quote(value)})
	}
	return r.startActivity(ctx, object{
		"action": mainAction, "categories": launcher, "flags": launchFlags, "component": adb.Quote(app + "/" + activity), "extras": extras,
	})
}

func (r *remote) activate(ctx context.Context, app string) error {
	err := r.mobile(ctx, "activateApp", object{"appId": app}, nil)
	if answered(err) && strings.Contains(err.Error(), "does not exist") {
		return fmt.Errorf(`%w; if the activity's name has a $, give it in the capabilities "appium:appPackage" and "appium:appActivity"`, err)
	}
	return err
}

// awaitRemoval waits out the timer on a removed task, as Appium cannot list tasks.
func (r *remote) awaitRemoval(ctx context.Context) error {
	return device.Sleep(ctx, time.Until(r.removal.over))
}

// startActivity takes values that are quoted: Appium joins them into a shell
// command as they are. It returns that command's output unread, too.
func (r *remote) startActivity(ctx context.Context, intent object) error {
	intent["wait"] = true
	var output string
	err := r.mobile(ctx, "startActivity", intent, &output)
	if err == nil && complaint.MatchString(output) {
		err = complained("`am start` failed: %s", gist(output))
	}
	return refusedStart(err)
}

func (r *remote) OpenLink(ctx context.Context, link device.Link) error {
	if link.App != "" && link.App != r.watched {
		if err := r.watch(ctx, link.App); err != nil {
			return err
		}
	}
	if err := r.awaitRemoval(ctx); err != nil {
		return err
	}
	return r.openLink(ctx, r, link)
}

func (r *remote) view(ctx context.Context, link, app string) error {
	if !plainLink.MatchString(link) {
		// This way is exact, but cannot name an app.
		return r.startActivity(ctx, object{"action": viewAction, "uri": adb.Quote(link)})
	}
	argument := object{"url": link}
	if app != "" {
		argument["package"] = app
	}
	return r.mobile(ctx, "deepLink", argument, nil)
}

func (r *remote) Stop(ctx context.Context, app string) error {
	if err := checkPackage(app); err != nil {
		return err
	}
	if r.watched == app {
		r.watched = ""
	}
	var ran bool
	err := r.mobile(ctx, "terminateApp", object{"appId": app, "timeout": probeTimeout.Milliseconds()}, &ran)
	if ran {
		r.removal = removed(app, r.level)
	}
	return err
}

// Kill needs a server that allows its adb_shell feature; one that does not says so.
func (r *remote) Kill(ctx context.Context, app string) error {
	if err := checkPackage(app); err != nil {
		return err
	}
	return r.mobile(ctx, "shell", object{"command": "am", "args": []string{"kill", app}}, nil)
}

func (r *remote) ClearState(ctx context.Context, app string) error {
	if installed, err := r.installed(ctx, app); !installed {
		return cmp.Or(err, device.NoEffect("the app %s is not installed", app))
	}
	if err := r.Stop(ctx, app); err != nil {
		return err
	}
	closing := r.removal.app == app && time.Now().Before(r.removal.over)
	err := r.mobile(ctx, "clearApp", object{"appId": app}, nil)
	if closing {
		r.removal = removed(app, r.level)
	}
	return err
}

func (r *remote) ClearKeychain(context.Context) error { return errNoKeychain }

func (r *remote) SetPermissions(ctx context.Context, app string, permissions map[string]string) error {
	if installed, err := r.installed(ctx, app); !installed {
		return err
	}
	var requested, granted []string
	if err := r.mobile(ctx, "getPermissions", object{"type": "requested", "appPackage": app}, &requested); err != nil {
		return err
	}
	if err := r.mobile(ctx, "getPermissions", object{"type": "granted", "appPackage": app}, &granted); err != nil {
		return err
	}
	var warned warnings
	for _, w := range wishes(permissions, requested) {
		change := object{"appPackage": app, "permissions": []string{w.permission}, "action": "revoke"}
		switch allow := w.value == "allow"; {
		case w.permission == permissionPrefix+allFiles:
			change["target"], change["action"], change["permissions"] = "appops", w.mode(), []string{allFiles}
		case allow == slices.Contains(granted, w.permission):
			continue
		case allow:
			change["action"] = "grant"
		}
		err := r.mobile(ctx, "changePermissions", change, nil)
		if err := warned.fatal(w.outcome(err)); err != nil {
			return err
		}
	}
	return warned.first
}
