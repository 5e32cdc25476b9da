package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
)

// prepare picks the devices, and settles what each flow gets. It opens none.
func (t *test) prepare(ctx context.Context) ([]*suite.Lane, error) {
	choice, count := t.Devices, cmp.Or(t.All, min(t.Split, max(len(t.plan.Entries), 1)*max(t.RepeatEach, 1)))
	if t.due != nil {
		// A count that changed from one run to the next would cost the warm devices.
		count = cmp.Or(t.All, t.Split)
	}
	for _, entry := range t.plan.Entries {
		if err := t.applyDefaults(&choice, entry); err != nil {
			return nil, err
		}
	}
	if err := t.runner.choose(choice, count); err != nil {
		return nil, err
	}
	for i := range t.plan.Entries {
		if err := t.configure(&t.plan.Entries[i]); err != nil {
			return nil, err
		}
	}
	t.foresee()
	// A part of a flow goes on with what the browser has stored.
	fresh := !slices.ContainsFunc(t.plan.Entries, func(e suite.Entry) bool { return e.Line > 0 })
	return t.runner.lanesFor(ctx, t.plan, fresh)
}

// foresee tells each flow what it awaits and what it types. A value from outside is shared, so it counts if any flow types it.
func (t *test) foresee() {
	given := map[string]bool{}
	for i, entry := range t.plan.Entries {
		reach := t.Workspace.Reach(entry.Flow)
		t.plan.Entries[i].Options.AwaitedCSS = engine.AwaitedCSS(reach)
		typing := engine.TypingOf(reach)
		for name, value := range entry.Options.Env {
			if typing.Names[name] {
				given[value] = true
			}
		}
		t.plan.Entries[i].Options.Typing = typing
	}
	for i := range t.plan.Entries {
		typing := &t.plan.Entries[i].Options.Typing
		typing.Values = slices.AppendSeq(typing.Values, maps.Keys(given))
	}
}

// choiceFor is the choice of devices for one flow, for use before prepare.
func (t *test) choiceFor(entry suite.Entry) session.Devices {
	choice := t.Devices
	_ = t.applyDefaults(&choice, entry) // prepare says what is wrong
	return choice
}

// applyDefaults fills in what the flags leave open from a flow's settings and profile.
func (t *test) applyDefaults(choice *session.Devices, entry suite.Entry) error {
	settings := t.Workspace.Settings(entry.Flow.File.Path)
	profile, known := settings.Profiles[t.Profile]
	switch {
	case t.Profile != "" && settings.File == nil:
		return fmt.Errorf("there is no %s at or above %s to hold the profile `%s`", workspace.SettingsName, source.DisplayPath(entry.Flow.File.Path), t.Profile)
	case t.Profile != "" && !known:
		names := cmp.Or(strings.Join(slices.Sorted(maps.Keys(settings.Profiles)), ", "), "none")
		return fmt.Errorf("%s has no profile `%s`; it has %s", source.DisplayPath(settings.File.Path), t.Profile, names)
	}
	if choice.Platform == "" && choice.IDs == "" || choice.Platform == profile.Platform {
		choice.Platform, choice.IDs = profile.Platform, cmp.Or(choice.IDs, profile.Device)
	}
	choice.Browser = cmp.Or(choice.Browser, settings.Browser)
	choice.ExposeHelper = choice.ExposeHelper || settings.ExposeHelper
	return nil
}

// configure gives a flow its variables, lowest first: the settings', the shell's, the profile's and `-e`.
func (t *test) configure(entry *suite.Entry) (err error) {
	settings, options := t.Workspace.Settings(entry.Flow.File.Path), &entry.Options
	entry.Web = t.runner.providers.IsWeb(entry.Flow)
	*options = engine.Options{
		Library: t.Workspace, Mode: settings.Expressions, Secrets: t.runner.Secrets,
		Env: map[string]string{}, Given: slices.Collect(maps.Keys(t.Env)), Stepper: t.Stepper,
		Settle: t.Settle, Trace: t.Trace, KeepScreens: t.KeepScreens, UpdateScreenshots: t.UpdateScreenshots,
		Timeouts: engine.Timeouts{
			Lookup:   timeout(t.Timeout, engine.DefaultTimeout),
			Optional: timeout(t.OptionalTimeout, engine.DefaultOptionalTimeout),
			Script:   timeout(t.ScriptTimeout, engine.DefaultScriptTimeout),
		},
	}
	maps.Copy(options.Env, settings.Env)
	maps.Copy(options.Env, shellVariables())
	if folder := cmp.Or(t.Serve, settings.Serve); folder != "" {
		options.Env["MAESTRO_SERVE_URL"], err = t.runner.serve(folder)
		if err != nil {
			return err
		}
	}
	maps.Copy(options.Env, settings.Profiles[t.Profile].Env)
	maps.Copy(options.Env, t.Env)

	switch {
	case t.Step:
		options.Carry = t.runner.Variables
		options.Only, err = entry.StepAt(true)
	case entry.Line > 0:
		options.Carry = t.runner.Variables
		options.Start, err = entry.StepAt(false)
	}
	return err
}

func timeout(milliseconds *int, standard time.Duration) time.Duration {
	if milliseconds == nil {
		return standard
	}
	return time.Duration(min(*milliseconds, 1<<40)) * time.Millisecond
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
