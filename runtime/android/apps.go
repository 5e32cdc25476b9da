package android

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	mainAction = "android.intent.action.MAIN"
	launcher   = "android.intent.category.LAUNCHER"
	tvLauncher = "android.intent.category.LEANBACK_LAUNCHER"
	// launchFlags are NEW_TASK and RESET_TASK_IF_NEEDED, which a launcher sets.
	launchFlags = "0x10200000"
)

var packageName = regexp.MustCompile(`^[A-Za-z][\w.]*$`)

// checkPackage keeps an app id from being read as an option, a component or a link.
func checkPackage(app string) error {
	if !packageName.MatchString(app) {
		return device.Refused("%q is not an Android package name, such as com.example.app", app)
	}
	return nil
}

func notInstalled(app string) error {
	return device.Refused("the app %s is not installed; install it, or give its APK with --app", app)
}

var errNoKeychain = device.NoEffect("Android has no keychain to clear")

// packages lists the installed packages whose names contain part.
func (s shell) packages(ctx context.Context, part string) ([]string, error) {
	output, err := s.read(ctx, "pm", "list", "packages", "--user", "0", part)
	var names []string
	for field := range strings.FieldsSeq(output) {
		if name, ok := strings.CutPrefix(field, "package:"); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func (s shell) installed(ctx context.Context, app string) (bool, error) {
	names, err := s.packages(ctx, app)
	return slices.Contains(names, app), err
}

func (s shell) install(ctx context.Context, file string) error {
	apk, err := os.Open(file)
	if err != nil {
		return err
	}
	defer apk.Close()
	info, err := apk.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 || !strings.EqualFold(filepath.Ext(file), ".apk") {
		return device.Refused("%s is not an APK file; for an app bundle, build a universal APK with bundletool", file)
	}
	return s.within(ctx, transferTimeout, "installing "+filepath.Base(file), func(ctx context.Context) error {
		return s.adb.Install(ctx, apk, info.Size())
	})
}

func (p *phone) Install(ctx context.Context, file string) error { return p.install(ctx, file) }

func (p *phone) Launch(ctx context.Context, app string, arguments []device.Argument) error {
	category, activity, err := p.entry(ctx, app)
	if err != nil {
		return err
	}
	if err := p.watch(ctx, app); err != nil {
		return err
	}
	start := func(decimal string) error {
		command := []string{"am", "start", "-W", "-a", mainAction, "-c", category, "-f", launchFlags, "-n", activity}
		for _, argument := range arguments {
			kind, value := extra(argument.Value, decimal)
			command = append(command, "--e"+kind, argument.Name, value)
		}
		return p.do(ctx, command...)
	}
	// Older releases have floats but no doubles, and start nothing when they meet one.
	if err = start("d"); isRefusal(err) && strings.Contains(err.Error(), "Unknown option: --ed") {
		return start("f")
	}
	return err
}

// entry finds the activity that a launcher would start: the first, if there are several.
func (p *phone) entry(ctx context.Context, app string) (category, activity string, err error) {
	if err := checkPackage(app); err != nil {
		return "", "", err
	}
	for _, category := range []string{launcher, tvLauncher} {
		output, err := p.read(ctx, "cmd", "package", "query-activities", "--brief", "-a", mainAction, "-c", category, app)
		if err != nil {
			return "", "", err
		}
		for field := range strings.FieldsSeq(output) {
			if strings.HasPrefix(field, app+"/") {
				return category, field, nil
			}
		}
	}
	installed, err := p.installed(ctx, app)
	switch {
	case err != nil:
		return "", "", err
	case installed:
		return "", "", device.Refused("the app %s has no launcher activity; open it with openLink", app)
	}
	return "", "", notInstalled(app)
}

// extra returns the letter that `am` has for a value's type, and its text.
func extra(value any, decimal string) (kind, text string) {
	switch value := value.(type) {
	case bool:
		return "z", strconv.FormatBool(value)
	case float64:
		return decimal, strconv.FormatFloat(value, 'g', -1, 64)
	case int64:
		if value < math.MinInt32 || value > math.MaxInt32 {
			return "l", strconv.FormatInt(value, 10)
		}
		return "i", strconv.FormatInt(value, 10)
	}
	return "s", fmt.Sprint(value)
}

func (p *phone) Stop(ctx context.Context, app string) error { return p.end(ctx, "force-stop", app) }

func (p *phone) Kill(ctx context.Context, app string) error { return p.end(ctx, "kill", app) }

func (p *phone) end(ctx context.Context, how, app string) error {
	if err := checkPackage(app); err != nil {
		return err
	}
	p.unwatch(app)
	return p.do(ctx, "am", how, app)
}

func (p *phone) ClearState(ctx context.Context, app string) error {
	if err := checkPackage(app); err != nil {
		return err
	}
	p.unwatch(app)
	err := p.do(ctx, "pm", "clear", app)
	if isRefusal(err) {
		if installed, listErr := p.installed(ctx, app); listErr == nil && !installed {
			return device.NoEffect("the app %s is not installed", app)
		}
	}
	return err
}

func (p *phone) ClearKeychain(context.Context) error { return errNoKeychain }
