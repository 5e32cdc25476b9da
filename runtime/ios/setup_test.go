package ios_test

import (
	"errors"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/appium"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/ios"
)

// A route is one way to reach a device.
type route struct {
	name  string
	setup func(*testing.T) (*iphone.Device, ios.Options)
}

var (
	simulator = route{"simulator", func(t *testing.T) (*iphone.Device, ios.Options) {
		return iphone.NewMac(t).Use().AddSimulator(), ios.Options{}
	}}
	phone = route{"phone", func(t *testing.T) (*iphone.Device, ios.Options) {
		return iphone.NewMac(t).Use().AddPhone(), ios.Options{}
	}}
	runningAgent = route{"running agent", func(t *testing.T) (*iphone.Device, ios.Options) {
		t.Setenv(helper.CacheVariable, t.TempDir())
		d := iphone.NewPhone(t)
		return d, ios.Options{WDAURL: d.StartAgent()}
	}}
	appiumSimulator = route{"Appium simulator", func(t *testing.T) (*iphone.Device, ios.Options) {
		d := iphone.NewSimulator(t)
		return d, ios.Options{WebDriverURL: iphone.StartAppium(t, d)}
	}}
	appiumPhone = route{"Appium phone", func(t *testing.T) (*iphone.Device, ios.Options) {
		d := iphone.NewPhone(t)
		return d, ios.Options{WebDriverURL: iphone.StartAppium(t, d)}
	}}

	// realAppium is the real server in front of a simulated agent. It has no Mac and no cable, so it
	// cannot install, record or log. The other routes through Appium stand in for it there.
	realAppium = route{"real Appium", func(t *testing.T) (*iphone.Device, ios.Options) {
		address, d := appium.URL(t), iphone.NewPhone(t)
		return d, ios.Options{WebDriverURL: address, Capabilities: map[string]any{
			"appium:webDriverAgentUrl": d.StartAgent(), "appium:udid": d.UDID, "appium:platformVersion": "26.1",
			"appium:skipLogCapture": true, "appium:mjpegServerPort": appium.FreePort(t),
		}}
	}}
	// cloud is an iPhone whose session starts with a build of the app.
	cloud = route{"cloud", func(t *testing.T) (*iphone.Device, ios.Options) {
		d, options := appiumPhone.setup(t)
		options.Capabilities = map[string]any{"appium:app": iphone.CloudBuild}
		return d, options
	}}

	allRoutes = []route{simulator, phone, runningAgent, appiumSimulator, appiumPhone, realAppium}
	// dialects are the ways of speaking to the agent.
	dialects = []route{runningAgent, appiumSimulator, realAppium}
)

// rig is an open device, with the app in front, and its simulation.
type rig struct {
	device.Device
	t   *testing.T
	sim *iphone.Device
}

func (r route) open(t *testing.T) rig {
	ios.Hurry(t)
	return r.openUnhurried(t)
}

func (r route) openUnhurried(t *testing.T) rig {
	sim, options := r.setup(t)
	d := rig{openFirst(t, ios.New(options)), t, sim}
	must(t, d.Launch(t.Context(), app.ID, nil))
	return d
}

func each(t *testing.T, routes []route, test func(*testing.T, rig)) {
	for _, r := range routes {
		t.Run(r.name, func(t *testing.T) { test(t, r.open(t)) })
	}
}

func openFirst(t *testing.T, provider *ios.Provider) device.Device {
	t.Helper()
	list, err := provider.List(t.Context())
	if err != nil || len(list) == 0 {
		t.Fatalf("List = %v, %v", list, err)
	}
	d, err := provider.Open(t.Context(), list[0].ID)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func (d rig) capture(want device.Want) *device.Screen {
	d.t.Helper()
	screen, err := d.Capture(d.t.Context(), want)
	must(d.t, err)
	return screen
}

// lookUp returns the first node with that id, or nil.
func lookUp(screen *device.Screen, id string) *device.Node {
	for n := range screen.Root.All() {
		if len(n.IDs) > 0 && n.IDs[0] == id {
			return n
		}
	}
	return nil
}

func (d rig) node(id string) *device.Node {
	d.t.Helper()
	n := lookUp(d.capture(device.Want{}), id)
	if n == nil {
		d.t.Fatalf("the screen has no %s", id)
	}
	return n
}

// requests starts to list what the device is asked.
func (d rig) requests() *[]string {
	var seen []string
	d.sim.Before(func(request string) iphone.Fault {
		seen = append(seen, request)
		return iphone.NoFault
	})
	return &seen
}

func centre(n *device.Node) device.Tap {
	return device.Tap{At: n.Bounds.Min.Add(n.Bounds.Size().Div(2))}
}

func (d rig) tap(id string) {
	d.t.Helper()
	must(d.t, d.Tap(d.t.Context(), centre(d.node(id))))
}

func (d rig) tapTarget(n *device.Node) (device.TargetOutcome, error) {
	return d.Device.(device.TargetTapper).TapTarget(d.t.Context(), n, centre(n).At)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// kind names an error as the port sorts them.
func kind(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.As(err, new(*device.NoEffectError)):
		return "no effect"
	case errors.As(err, new(*device.RefusedError)):
		return "refused"
	case errors.As(err, new(*device.LostError)):
		return "lost"
	case errors.As(err, new(*device.CrashError)):
		return "crash"
	case errors.As(err, new(*device.WarningError)):
		return "warning"
	}
	return "fault"
}

func wantError(t *testing.T, err error, wantKind, phrase string) {
	t.Helper()
	if kind(err) != wantKind || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %s: %v\nwant %s with %q", kind(err), err, wantKind, phrase)
	}
}
