package android

import (
	"context"
	"slices"
	"strings"

	"maestro-tools/runtime/device"
)

const (
	viewAction = "android.intent.action.VIEW"
	chrome     = "com.android.chrome"
)

// browsers are tried in this order, as in Maestro.
var browsers = []string{chrome, "org.mozilla.firefox"}

// welcomeButtons lead through Chrome's first-run pages.
var welcomeButtons = []string{chrome + ":id/terms_accept", chrome + ":id/signin_fre_dismiss_button", chrome + ":id/negative_button"}

// viewer is what opening a link needs of a device.
type viewer interface {
	installed(ctx context.Context, app string) (bool, error)
	// view sends the link to one app, or with "" to whichever claims it.
	view(ctx context.Context, link, app string) error
}

// openLink picks the app for a link. With AutoVerify it names the app under
// test outright, so that Android's "Open with" dialog never comes up.
func (a *automator) openLink(ctx context.Context, v viewer, link device.Link) error {
	var candidates []string
	if link.Browser {
		candidates = browsers
	} else if link.AutoVerify && checkPackage(link.App) == nil {
		candidates = []string{link.App}
	}
	var err error
	for _, app := range append(slices.Clone(candidates), "") {
		if app != "" {
			if installed, err := v.installed(ctx, app); err != nil {
				return err
			} else if !installed {
				continue
			}
		}
		err = v.view(ctx, link.URL, app)
		if !unclaimed(err) {
			break
		}
	}
	if unclaimed(err) {
		return device.Refused("no app on the device opens the link %s", link.URL)
	}
	if err != nil || !link.AutoVerify {
		return err
	}
	return a.skipWelcome(ctx)
}

func unclaimed(err error) bool {
	return err != nil && strings.Contains(err.Error(), "unable to resolve Intent")
}

// skipWelcome taps through Chrome's first-run pages, each button at most once.
func (a *automator) skipWelcome(ctx context.Context) error {
	left := slices.Clone(welcomeButtons)
	_, err := poll(ctx, limits.effect, func() (bool, error) {
		source, err := a.source(ctx)
		if err != nil || !source.shows(chrome) {
			return true, err
		}
		for node := range source.screen.Root.All() {
			if i := slices.IndexFunc(left, func(id string) bool { return slices.Contains(node.IDs, id) }); i >= 0 {
				left = slices.Delete(left, i, i+1)
				return false, a.Tap(ctx, device.Tap{At: device.Centre(node.Shown)})
			}
		}
		return false, nil
	})
	return err
}

func (p *phone) OpenLink(ctx context.Context, link device.Link) error {
	if checkPackage(link.App) == nil && link.App != p.watched.app {
		if err := p.watch(ctx, link.App); err != nil {
			return err
		}
	}
	return p.openLink(ctx, p, link)
}

func (p *phone) view(ctx context.Context, link, app string) error {
	intent := []string{"-a", viewAction, "-d", link}
	if app != "" {
		intent = append(intent, "-p", app)
	}
	return p.startActivity(ctx, app, intent)
}
