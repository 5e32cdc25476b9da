package runner

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-run/internal/devices"
	"maestro-tools/engine"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/device"
)

func (t *test) settingsOf(path string) *workspace.Settings {
	return t.Workspace.SettingsIn(filepath.Dir(path))
}

// applyDefaults fills in what the flags leave open from a flow's settings and profile.
func (t *test) applyDefaults(choice *devices.Choice, entry suite.Entry) error {
	settings := t.settingsOf(entry.Flow.File.Path)
	profile, known := settings.Profiles[t.profile]
	switch {
	case t.profile != "" && settings.File == nil:
		return fmt.Errorf("there is no %s at or above %s to hold the profile `%s`", workspace.SettingsName, source.DisplayPath(entry.Flow.File.Path), t.profile)
	case t.profile != "" && !known:
		names := cmp.Or(strings.Join(slices.Sorted(maps.Keys(settings.Profiles)), ", "), "none")
		return fmt.Errorf("%s has no profile `%s`; it has %s", source.DisplayPath(settings.File.Path), t.profile, names)
	}
	if choice.Platform == "" && choice.IDs == "" || choice.Platform == device.Platform(profile.Platform) {
		choice.Platform, choice.IDs = device.Platform(profile.Platform), cmp.Or(choice.IDs, profile.Device)
	}
	choice.Browser = cmp.Or(choice.Browser, settings.Browser)
	return nil
}

// configure gives a flow its variables, lowest first: the settings', the shell's, the profile's and `-e`.
func (t *test) configure(entry suite.Entry) (options engine.Options, err error) {
	settings := t.settingsOf(entry.Flow.File.Path)
	options = engine.Options{
		Library: t.Workspace, Mode: settings.Expressions, Timeouts: t.timeouts(), Secrets: t.runner.secrets,
		Env: map[string]string{}, Given: slices.Collect(maps.Keys(t.given)), Stepper: t.Stepper,
	}
	maps.Copy(options.Env, settings.Env)
	maps.Copy(options.Env, shellVariables())
	if folder := cmp.Or(t.serve, settings.Serve); folder != "" {
		if options.Env["MAESTRO_SERVE_URL"], err = t.runner.serve(folder); err != nil {
			return options, err
		}
	}
	maps.Copy(options.Env, settings.Profiles[t.profile].Env)
	maps.Copy(options.Env, t.given)

	switch {
	case t.Step:
		options.Carry = t.runner.variables
		options.Only, err = entry.StepAt(true)
	case entry.Line > 0:
		options.Start, err = entry.StepAt(false)
	}
	return options, err
}

func shellVariables() map[string]string {
	variables := map[string]string{}
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "MAESTRO_") && value != "" {
			variables[name] = value
		}
	}
	return variables
}
