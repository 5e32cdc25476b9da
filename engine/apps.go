package engine

import (
	"maestro-tools/analysis/flow"
	"maestro-tools/runtime/device"
)

// app is the app that a step names, or else the one in its own file's header.
func (r *run) app(named flow.Value[string]) (string, error) {
	if !named.IsSet() {
		named = r.includes[len(r.includes)-1].Header.App()
	}
	return eval(r, named)
}

func (r *run) launchApp(a *flow.LaunchAppArgs) error {
	app, err := r.app(a.AppID)
	if err != nil {
		return err
	}
	permissions, err := r.entries(a.Permissions)
	if err != nil {
		return err
	}
	arguments, err := r.arguments(a.Arguments)
	if err != nil {
		return err
	}
	return r.mutate(SettleBudget, func() error {
		if err := r.prepareLaunch(a, app, permissions); err != nil {
			return err
		}
		return r.dev.Launch(r.ctx, app, arguments)
	})
}

func (r *run) prepareLaunch(a *flow.LaunchAppArgs, app string, permissions map[string]string) (err error) {
	if a.ClearKeychain.Value {
		err = r.partOfStep(r.dev.ClearKeychain(r.ctx))
	}
	if err == nil && a.ClearState.Value {
		err = r.partOfStep(r.dev.ClearState(r.ctx, app))
	}
	if err == nil && a.Permissions != nil {
		err = r.partOfStep(r.dev.SetPermissions(r.ctx, app, permissions))
	} else if err == nil {
		err = r.bestEffort(r.dev.SetPermissions(r.ctx, app, map[string]string{"all": "allow"}))
	}
	if err == nil && a.StopApp.Or(true) {
		if err = r.dev.Stop(r.ctx, app); is[*device.NoEffectError](err) {
			return nil
		}
	}
	return err
}

// partOfStep lets a step go on past a part that the platform has nothing to do for.
func (r *run) partOfStep(err error) error {
	if is[*device.NoEffectError](err) {
		r.note(err.Error())
		return nil
	}
	return err
}

// bestEffort is for what a step implies but does not ask for.
func (r *run) bestEffort(err error) error {
	if is[*device.LostError](err) {
		return err
	}
	return r.ctx.Err()
}

func (r *run) arguments(authored []flow.Argument) (list []device.Argument, err error) {
	for _, a := range authored {
		argument := device.Argument{Value: a.Typed}
		if argument.Name, err = eval(r, a.Name); err == nil && a.Typed == nil {
			argument.Value, err = eval(r, a.Text)
		}
		if err != nil {
			return nil, err
		}
		list = append(list, argument)
	}
	return list, nil
}

// onApp is a mutation after which the app shows no transition to wait for.
func (r *run) onApp(named flow.Value[string], dispatch func(app string) error) error {
	app, err := r.app(named)
	if err != nil {
		return err
	}
	return r.mutate(noSettle, func() error { return dispatch(app) })
}

func (r *run) stopApp(a *flow.AppArgs) error {
	return r.onApp(a.AppID, func(app string) error { return r.dev.Stop(r.ctx, app) })
}

func (r *run) killApp(a *flow.AppArgs) error {
	return r.onApp(a.AppID, func(app string) error { return r.dev.Kill(r.ctx, app) })
}

func (r *run) clearState(a *flow.AppArgs) error {
	return r.onApp(a.AppID, func(app string) error {
		if err := r.dev.ClearState(r.ctx, app); err != nil {
			return err
		}
		return r.bestEffort(r.dev.SetPermissions(r.ctx, app, map[string]string{"all": "unset"}))
	})
}

func (r *run) clearKeychain(*flow.NoArgs) error {
	return r.mutate(noSettle, func() error { return r.dev.ClearKeychain(r.ctx) })
}

func (r *run) setPermissions(a *flow.SetPermissionsArgs) error {
	permissions, err := r.entries(a.Permissions)
	if err != nil {
		return err
	}
	return r.onApp(a.AppID, func(app string) error { return r.dev.SetPermissions(r.ctx, app, permissions) })
}

func (r *run) openLink(a *flow.OpenLinkArgs) error {
	address, err := eval(r, a.Link)
	if err != nil {
		return err
	}
	link := device.Link{URL: address, Browser: a.Browser.Value, AutoVerify: a.AutoVerify.Value}
	// As in Maestro, it is the top-level flow's: a shared subflow's header is often a dummy.
	if link.App, err = eval(r, r.includes[0].Header.App()); err != nil {
		return err
	}
	return r.mutate(SettleBudget, func() error { return r.dev.OpenLink(r.ctx, link) })
}
