package web

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

// Launch loads the address anew in the first tab, and closes the others.
func (b *browser) Launch(ctx context.Context, app string, arguments []device.Argument) error {
	first, err := b.front(ctx)
	if err != nil {
		return err
	}
	b.update(func() {
		if len(b.tabs) > 0 {
			first = b.tabs[0]
		}
	})
	if err := b.call(ctx, func(ctx context.Context) error {
		return b.closeTabs(ctx, func(t *tab) bool { return t != first })
	}); err != nil {
		return err
	}
	return b.visit(ctx, app, arguments, true)
}

func (b *browser) OpenLink(ctx context.Context, link device.Link) error {
	return b.visit(ctx, link.URL, nil, false)
}

// visit takes the front tab to an address. If only the fragment differs, the
// document stays unless anew is set.
func (b *browser) visit(ctx context.Context, address string, arguments []device.Argument, anew bool) error {
	address = withScheme(address)
	t, err := b.usableTab(ctx)
	if err != nil {
		return err
	}
	if err := b.setArguments(ctx, arguments); err != nil {
		return err
	}
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	err = within(ctx, loadLimit, device.Refused("%s did not answer within %v", withoutPassword(address), loadLimit), func(ctx context.Context) error {
		result, err := devtools.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: address})
		var rejected *cdproto.Error
		switch {
		case errors.As(err, &rejected):
			return device.Refused("cannot open %s: %s", withoutPassword(address), rejected.Message)
		case err != nil:
			devtools.Send(t.session, page.StopLoading, cdp.Empty{})
			return err
		// A download, or an answer without content, leaves the page as it was.
		// An error status without a body has a page of the browser's own.
		case result.ErrorText != "" && result.ErrorText != "net::ERR_ABORTED" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
			return device.Refused("cannot open %s: %s", withoutPassword(address), result.ErrorText)
		case result.LoaderID == "" && anew:
			return b.reload(ctx, t)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return b.awaitLoad(ctx, t)
}

func (b *browser) reload(ctx context.Context, t *tab) error {
	old, err := b.mainWorld(ctx, t)
	if err == nil {
		err = t.ping(ctx) // so that it has taken in the new fragment
	}
	if err == nil {
		_, err = devtools.Call(ctx, t.session, page.Reload, page.ReloadParams{})
	}
	if err != nil {
		return err
	}
	return b.await(ctx, func() bool { return t.worlds[t.mainFrame()] != old || t.ended != nil })
}

// usableTab is the front tab, or a fresh one if that has crashed or hangs.
func (b *browser) usableTab(ctx context.Context) (*tab, error) {
	t, err := b.front(ctx)
	if err != nil {
		return nil, err
	}
	if !t.hung && within(ctx, pingLimit, errLimit, t.ping) == nil {
		return t, nil
	}
	if err := b.call(ctx, b.freshTab); err != nil {
		return nil, err
	}
	return b.front(ctx)
}

// awaitLoad does not fail on a page that never finishes: it may well be usable.
func (b *browser) awaitLoad(ctx context.Context, t *tab) error {
	err := within(ctx, longPoll, errLimit, func(ctx context.Context) error {
		return b.await(ctx, func() bool { return !t.navigating[t.session] && t.work[loading] == task{} || t.ended != nil })
	})
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}

// Back goes back in the tab's history. From a tab's first page it returns to the tab before.
func (b *browser) Back(ctx context.Context) error {
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	var (
		front   *tab
		history page.GetNavigationHistoryResult
	)
	err := b.read(ctx, func(ctx context.Context, t *tab, _ inpage.World) (err error) {
		front = t
		history, err = devtools.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
		return err
	})
	if err != nil {
		return err
	}
	return b.call(ctx, func(ctx context.Context) error {
		switch {
		case history.CurrentIndex > 0:
			entry := page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID}
			return devtools.All(ctx, devtools.Send(front.session, page.NavigateToHistoryEntry, entry))
		case locked(b, func() bool { return len(b.tabs) > 1 }):
			return b.closeTabs(ctx, func(t *tab) bool { return t == front })
		}
		return device.NoEffect("there is no earlier page")
	})
}

// ClearState closes the pages first, so that none stores anything on its way
// out. Session storage and history end with their tabs.
func (b *browser) ClearState(ctx context.Context, app string) error {
	address, err := url.Parse(withScheme(app))
	if err != nil {
		return device.Refused("cannot clear the state of %s: it is not an address", withoutPassword(app))
	}
	return b.call(ctx, func(ctx context.Context) error {
		if locked(b, func() bool { return len(b.tabs) != 1 || b.tabs[0].used }) {
			if err := b.freshTab(ctx); err != nil {
				return err
			}
		}
		t, err := b.front(ctx)
		if err != nil {
			return err
		}
		origin := storage.ClearDataForOriginParams{Origin: address.Scheme + "://" + address.Host, StorageTypes: "all"}
		return devtools.All(ctx, devtools.Send(t.session, storage.ClearDataForOrigin, origin))
	})
}

// withScheme reads a bare host as HTTPS, as Maestro does.
func withScheme(address string) string {
	scheme, _, _ := strings.Cut(address, ":")
	if strings.HasPrefix(address, scheme+"://") && !strings.ContainsAny(scheme, "/?") || scheme == "about" || scheme == "data" {
		return address
	}
	return "https://" + address
}

func withoutPassword(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		return parsed.Redacted()
	}
	return address
}

func (b *browser) Install(context.Context, string) error {
	return device.Refused("a browser cannot install an app")
}

func (b *browser) Stop(context.Context, string) error {
	return device.NoEffect("a page stays open until the next launchApp")
}

func (b *browser) Kill(ctx context.Context, app string) error { return b.Stop(ctx, app) }

func (b *browser) ClearKeychain(context.Context) error {
	return device.NoEffect("a browser has no keychain")
}
