package devices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/device"
)

// IsWeb is true of a flow that needs a browser.
func (p *Providers) IsWeb(f *flow.Flow) bool {
	app := f.Header.AppID.Authored()
	return p.Platform == device.Web || f.Header.URL.IsSet() && (p.Platform == "" || !f.Header.AppID.IsSet()) ||
		p.Platform == "" && p.IDs == "" && (strings.HasPrefix(app, "http://") || strings.HasPrefix(app, "https://"))
}

// IsWeb judges by a choice alone, without the platform that it may imply.
func IsWeb(choice session.Devices, f *flow.Flow) bool {
	return (&Providers{Devices: choice, Platform: device.Platform(choice.Platform)}).IsWeb(f)
}

// Lanes gives isolated browsers, whatever phones were named, or else picks phones. It opens none.
func (p *Providers) Lanes(ctx context.Context, web bool) (lanes []*suite.Lane, err error) {
	if web {
		open := func(ctx context.Context) (device.Device, error) { return p.of[device.Web].Open(ctx, browserID) }
		for range max(p.Count, 1) {
			lanes = append(lanes, &suite.Lane{Platform: device.Web, Open: open})
		}
		return lanes, nil
	}
	phones, err := p.phones(ctx)
	for _, phone := range phones {
		lanes = append(lanes, &suite.Lane{
			Platform: phone.Platform,
			Notice:   "Starting the helper on " + cmp.Or(phone.Name, phone.ID),
			Open:     func(ctx context.Context) (device.Device, error) { return p.openPhone(ctx, phone) },
		})
	}
	return lanes, err
}

func (p *Providers) openPhone(ctx context.Context, phone device.Info) (device.Device, error) {
	session.TakeBack(ctx, phone.ID)
	dev, err := p.of[phone.Platform].Open(ctx, phone.ID)
	if err != nil || p.App == "" {
		return dev, err
	}
	if err := dev.Install(ctx, p.App); err != nil {
		return nil, errors.Join(fmt.Errorf("`%s` could not be installed on %s: %w", p.App, phone.ID, err), dev.Close())
	}
	return dev, nil
}

// errNoPhone says that none is attached at all.
var errNoPhone = errors.New("no phone, emulator or simulator is attached; start one, or see `maestro-run doctor`")

func (p *Providers) phones(ctx context.Context) ([]device.Info, error) {
	if p.WebDriverURL != "" && p.Platform == "" {
		return nil, errors.New("say which phones `--webdriver-url` has, with `--platform` or with `platformName` in `--capabilities`")
	}
	all, fault := p.List(ctx, device.Android, device.IOS)
	usable := slices.DeleteFunc(slices.Clone(all), func(d device.Info) bool { return d.Problem != "" })
	switch count := max(p.Count, 1); {
	case len(all) == 0:
		return nil, cmp.Or(fault, errNoPhone)
	case p.WebDriverURL != "":
		return slices.Repeat(all[:1], count), nil
	case p.IDs != "":
		return p.named(all)
	case len(usable) == 0:
		return nil, fmt.Errorf("no attached device can be used:%s", describe(all))
	case len(usable) < count:
		return nil, fmt.Errorf("%d shards need as many devices, and there are only these:%s", count, describe(all))
	case p.Count == 0 && len(usable) > 1:
		return nil, fmt.Errorf("several devices are attached; pick one with `--device`:%s", describe(all))
	default:
		return usable[:count], nil
	}
}

func (p *Providers) named(all []device.Info) (picked []device.Info, err error) {
	for id := range strings.SplitSeq(p.IDs, ",") {
		id = strings.TrimSpace(id)
		i := slices.IndexFunc(all, func(d device.Info) bool { return strings.EqualFold(d.ID, id) })
		if i < 0 {
			i = slices.IndexFunc(all, func(d device.Info) bool { return d.Name == id })
		}
		switch {
		case i < 0:
			return nil, fmt.Errorf("the device `%s` is not attached; these are:%s", id, describe(all))
		case all[i].Problem != "":
			return nil, fmt.Errorf("the device `%s` cannot be used: %s", id, all[i].Problem)
		case !slices.Contains(picked, all[i]):
			picked = append(picked, all[i])
		}
	}
	if len(picked) < p.Count {
		return nil, fmt.Errorf("%d shards need as many devices, and `--device` names %d", p.Count, len(picked))
	}
	return picked[:cmp.Or(p.Count, len(picked))], nil
}
