package android

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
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

func (p *phone) Stop(ctx context.Context, app string) error { return p.end(ctx, "force-stop", app) }

func (p *phone) Kill(ctx context.Context, app string) error { return p.end(ctx, "kill", app) }

func (p *phone) end(ctx context.Context, how, app string) error {
	if err := checkPackage(app); err != nil {
		return err
	}
	p.unwatch(app)
	err := p.do(ctx, "am", how, app)
	p.removal = removed(app, p.level)
	return err
}

func (p *phone) ClearState(ctx context.Context, app string) error {
	// Clearing an app that still runs is what starts the timer on its task.
	if err := p.Stop(ctx, app); err != nil {
		return err
	}
	err := p.do(ctx, "pm", "clear", app)
	p.removal = removed(app, p.level)
	if answered(err) {
		if installed, listErr := p.installed(ctx, app); listErr == nil && !installed {
			return device.NoEffect("the app %s is not installed", app)
		}
	}
	return err
}

func (p *phone) ClearKeychain(context.Context) error { return errNoKeychain }
