package engine

import (
	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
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
	if err := r.prepareLaunch(a, app, permissions); err != nil {
		return err
	}
	return r.do(screen.Launch{App: app, Arguments: arguments})
}

func (r *run) prepareLaunch(a *flow.LaunchAppArgs, app string, permissions map[string]string) error {
	err := r.screen.Leave(r.ctx)
	if err == nil && a.ClearKeychain.Value {
		err = r.partOfStep(r.do(screen.ClearKeychain{}))
	}
	if err == nil && a.ClearState.Value {
		err = r.partOfStep(r.do(screen.ClearState{App: app}))
	}
	if err == nil && a.Permissions != nil {
		err = r.partOfStep(r.do(screen.SetPermissions{App: app, Permissions: permissions}))
	} else if err == nil {
		err = r.implyPermissions(app, "allow")
	}
	if err != nil || !a.StopApp.Or(true) {
		return err
	}
	if err := r.do(screen.Stop{App: app}); !is[*device.NoEffectError](err) {
		return err
	}
	return nil
}

// partOfStep lets a step go on past a part that the platform has nothing to do for.
func (r *run) partOfStep(err error) error {
	if is[*device.NoEffectError](err) {
		r.note(err.Error())
		return nil
	}
	return err
}

// implyPermissions sets them all for a step that does not ask for any, so only a lost device fails it.
func (r *run) implyPermissions(app, value string) error {
	err := r.do(screen.SetPermissions{App: app, Permissions: map[string]string{"all": value}})
	if is[*device.LostError](err) {
		return err
	}
	return r.ctx.Err()
}

func (r *run) arguments(authored []flow.Argument) (list []device.Argument, err error) {
	for _, a := range authored {
		argument := device.Argument{Value: a.Typed}
		argument.Name, err = eval(r, a.Name)
		if err == nil && a.Typed == nil {
			argument.Value, err = eval(r, a.Text)
		}
		if err != nil {
			return nil, err
		}
		list = append(list, argument)
	}
	return list, nil
}

// leave is app for a step that ends the app, and so does not mind if it has crashed.
func (r *run) leave(named flow.Value[string]) (string, error) {
	app, err := r.app(named)
	if err != nil {
		return "", err
	}
	return app, r.screen.Leave(r.ctx)
}

func (r *run) stopApp(a *flow.AppArgs) error {
	app, err := r.leave(a.AppID)
	if err != nil {
		return err
	}
	return r.do(screen.Stop{App: app})
}

func (r *run) killApp(a *flow.AppArgs) error {
	app, err := r.leave(a.AppID)
	if err != nil {
		return err
	}
	return r.do(screen.Kill{App: app})
}

func (r *run) clearState(a *flow.AppArgs) error {
	app, err := r.leave(a.AppID)
	if err != nil {
		return err
	}
	if err := r.do(screen.ClearState{App: app}); err != nil {
		return err
	}
	return r.implyPermissions(app, "unset")
}

func (r *run) clearKeychain(*flow.NoArgs) error { return r.do(screen.ClearKeychain{}) }

func (r *run) setPermissions(a *flow.SetPermissionsArgs) error {
	permissions, err := r.entries(a.Permissions)
	if err != nil {
		return err
	}
	app, err := r.app(a.AppID)
	if err != nil {
		return err
	}
	return r.do(screen.SetPermissions{App: app, Permissions: permissions})
}

func (r *run) openLink(a *flow.OpenLinkArgs) error {
	address, err := eval(r, a.Link)
	if err != nil {
		return err
	}
	link := device.Link{URL: address, Browser: a.Browser.Value, AutoVerify: a.AutoVerify.Value}
	// As in Maestro, it is the top-level flow's: a shared subflow's header is often a dummy.
	link.App, err = eval(r, r.includes[0].Header.App())
	if err != nil {
		return err
	}
	return r.do(screen.OpenLink(link))
}
