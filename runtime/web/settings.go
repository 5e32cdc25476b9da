package web

import (
	"context"
	"encoding/json"
	"image"
	"maps"
	"slices"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

// setting is something that holds for every tab, also for those opened later.
type setting struct {
	apply  func(*devtools.Session) (wait func(context.Context) error)
	frames bool // frames in other processes must be told too
}

func sending[P, R any](command cdp.Command[P, R], params P) setting {
	return setting{apply: func(s *devtools.Session) func(context.Context) error {
		reply := devtools.Send(s, command, params)
		return func(ctx context.Context) error {
			_, err := reply.Wait(ctx)
			return err
		}
	}}
}

func (s setting) withFrames() setting {
	s.frames = true
	return s
}

// set returns when the tab in front has the setting.
func (b *browser) set(ctx context.Context, name string, value setting) error {
	return b.act(ctx, func(ctx context.Context, front *tab) error {
		wait := func(context.Context) error { return nil }
		b.update(func() {
			b.settings[name] = value
			for _, t := range b.tabs {
				for _, s := range t.sessions {
					if s == front.session {
						wait = value.apply(s)
					} else if value.frames || s == t.session {
						value.apply(s)
					}
				}
			}
		})
		return wait(ctx)
	})
}

// change is set for a setting that the page may answer, as it does an input.
func (b *browser) change(ctx context.Context, name string, value setting) error {
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	b.emulated[name] = true
	return b.set(ctx, name, value)
}

// Reset leaves the page and what it has stored alone, as a flow may go on where the last one ended.
func (b *browser) Reset(ctx context.Context) error {
	defaults := map[string]setting{
		"viewport": viewport(b.size, nil),
		"network":  connectivity(false),
		"theme":    colourScheme(""),
		"location": sending(emulation.ClearGeolocationOverride, cdp.Empty{}).withFrames(),
	}
	// The last flow may have left its page stuck.
	if len(b.emulated) > 0 || len(b.arguments) > 0 {
		if _, err := b.usableTab(ctx); err != nil {
			return err
		}
	}
	for name := range b.emulated {
		if err := b.set(ctx, name, defaults[name]); err != nil {
			return err
		}
	}
	clear(b.emulated)
	b.offline = false
	b.update(func() { b.media = nil })
	if err := b.dropArguments(ctx); err != nil {
		return err
	}
	return b.call(ctx, func(ctx context.Context) error {
		reset := cdpbrowser.ResetPermissionsParams{BrowserContextID: b.context}
		return devtools.All(ctx, devtools.Send(b.conn.Browser, cdpbrowser.ResetPermissions, reset))
	})
}

func viewport(size image.Point, orientation *emulation.ScreenOrientation) setting {
	width, height := int64(size.X), int64(size.Y)
	return sending(emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height, DeviceScaleFactor: 1, ScreenOrientation: orientation})
}

var orientations = map[device.Orientation]*emulation.ScreenOrientation{
	device.Portrait:       {Type: "portraitPrimary", Angle: 0},
	device.LandscapeLeft:  {Type: "landscapePrimary", Angle: 90},
	device.UpsideDown:     {Type: "portraitSecondary", Angle: 180},
	device.LandscapeRight: {Type: "landscapeSecondary", Angle: 270},
}

func (b *browser) SetOrientation(ctx context.Context, orientation device.Orientation) error {
	short, long := min(b.size.X, b.size.Y), max(b.size.X, b.size.Y)
	size := image.Pt(long, short)
	if orientation == device.Portrait || orientation == device.UpsideDown {
		size = image.Pt(short, long)
	}
	return b.change(ctx, "viewport", viewport(size, orientations[orientation]))
}

func (b *browser) SetLocation(ctx context.Context, latitude, longitude float64) error {
	position := emulation.SetGeolocationOverrideParams{Latitude: &latitude, Longitude: &longitude, Accuracy: new(1.0)}
	return b.change(ctx, "location", sending(emulation.SetGeolocationOverride, position).withFrames())
}

// emulateNetwork is gone from cdproto, but only the newest browsers know the commands that replace it.
var emulateNetwork = cdp.Command[map[string]any, cdp.Empty]{Method: "Network.emulateNetworkConditions"}

func (b *browser) SetAirplaneMode(ctx context.Context, on bool) error {
	b.offline = on
	return b.change(ctx, "network", connectivity(on))
}

func connectivity(offline bool) setting {
	conditions := map[string]any{"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
	return sending(emulateNetwork, conditions).withFrames()
}

func (b *browser) AirplaneMode(context.Context) (bool, error) { return b.offline, nil }

func (b *browser) SetDarkMode(ctx context.Context, on bool) error {
	return b.change(ctx, "theme", colourScheme(map[bool]string{true: "dark", false: "light"}[on]))
}

// colourScheme takes "" for the system's own.
func colourScheme(name string) setting {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}
	return sending(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}).withFrames()
}

// DarkMode asks the page, since a browser with a window follows the desktop's theme.
func (b *browser) DarkMode(ctx context.Context) (dark bool, err error) {
	err = b.onPage(ctx, func(ctx context.Context, t *tab) error {
		query := runtime.EvaluateParams{Expression: `matchMedia("(prefers-color-scheme: dark)").matches`}
		reply, err := devtools.Call(ctx, t.session, runtime.Evaluate, query)
		if err != nil {
			return err
		}
		return json.Unmarshal(reply.Result.Value, &dark)
	})
	return dark, err
}

// permissionNames maps Maestro's names to the web's.
var permissionNames = map[string]string{
	"camera":        "camera",
	"clipboard":     "clipboard-read",
	"location":      "geolocation",
	"microphone":    "microphone",
	"notifications": "notifications",
}

func permissionSetting(value string) cdpbrowser.PermissionSetting {
	switch strings.ToLower(value) {
	case "unset":
		return "prompt"
	case "deny", "never":
		return "denied"
	}
	return "granted"
}

// SetPermissions sets them for every origin, as an app may well span several.
func (b *browser) SetPermissions(ctx context.Context, _ string, permissions map[string]string) error {
	wanted := map[string]cdpbrowser.PermissionSetting{}
	for name, webName := range permissionNames {
		for _, key := range []string{"all", name} {
			if value, given := permissions[key]; given {
				wanted[webName] = permissionSetting(value)
			}
		}
	}
	if len(wanted) == 0 && len(permissions) > 0 {
		return device.NoEffect("a browser has only these permissions: %s", strings.Join(slices.Sorted(maps.Keys(permissionNames)), ", "))
	}
	return b.call(ctx, func(ctx context.Context) error {
		var sent []devtools.Reply[cdp.Empty]
		for name, value := range wanted {
			sent = append(sent, devtools.Send(b.conn.Browser, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
				Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: value, BrowserContextID: b.context}))
		}
		return devtools.All(ctx, sent...)
	})
}
