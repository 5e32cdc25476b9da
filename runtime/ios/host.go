package ios

import (
	"context"
	"regexp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// host does the work that needs no screen. Callers have checked bundle ids and links.
type host interface {
	install(ctx context.Context, file string) error
	launch(ctx context.Context, app string, arguments []string) error
	stop(ctx context.Context, app string) error
	clearState(ctx context.Context, app string) error
	clearKeychain(ctx context.Context) error
	// privacy is asked of simulators only.
	privacy(ctx context.Context, app string, plan permissionPlan) error
	openURL(ctx context.Context, url string) error
	setLocation(ctx context.Context, latitude, longitude float64) error
	clearLocation(ctx context.Context) error
	// appearance is "dark", "light", or a word for why it is neither.
	appearance(ctx context.Context) (string, error)
	setAppearance(ctx context.Context, name string) error
	addMedia(ctx context.Context, files []string) error
	record(ctx context.Context, file string) (stop func(context.Context) error, err error)
	log(ctx context.Context) (string, error)
}

// What iOS says when it refuses a request. Any other failure is a fault.
var (
	noSuchApp     = regexp.MustCompile(`FBSApplicationLibrary.*returned nil|is unknown to FrontBoard|not installed`)
	noSuchBundle  = regexp.MustCompile(`No such file or directory`)
	noLinkHandler = regexp.MustCompile(`-10814|LSApplicationWorkspaceErrorDomain\D+115\b`)
)

// agentHost does as much as the agent can do alone. Other hosts build on it.
type agentHost struct {
	agent *agent
	where string // ends the sentence "cannot do that ..."
}

func (h agentHost) cannot(what string) error { return device.Refused("cannot %s %s", what, h.where) }

func (h agentHost) launch(ctx context.Context, app string, arguments []string) error {
	if err := h.agent.send(ctx, launchApp, fields{"bundleId": app, "arguments": arguments}, nil); err != nil {
		return webdriver.Refusal(err, "launch "+app, noSuchApp)
	}
	h.agent.launched = append(h.agent.launched, app)
	// The agent reports an app that is not installed, but not one that starts and ends.
	state, err := h.agent.state(ctx, app)
	if err == nil && !state.alive() {
		return device.Crashed("the app %s has crashed or quit as it started", app)
	}
	return err
}

func (h agentHost) stop(ctx context.Context, app string) error {
	return webdriver.Refusal(h.agent.send(ctx, terminateApp, fields{"bundleId": app}, nil), "stop "+app, nil)
}

func (h agentHost) openURL(ctx context.Context, url string) error {
	return webdriver.Refusal(h.agent.send(ctx, openURL, fields{"url": url}, nil), "open the link", noLinkHandler)
}

func (h agentHost) setLocation(ctx context.Context, latitude, longitude float64) error {
	return webdriver.Refusal(h.agent.send(ctx, setLocation, fields{"latitude": latitude, "longitude": longitude}, nil), "set the location", nil)
}

func (h agentHost) clearLocation(ctx context.Context) error {
	return h.agent.Do(ctx, func(s *webdriver.Session) error { return s.Delete(ctx, setLocation.route) })
}

// privacy leaves the permission to be given when its alert shows.
func (h agentHost) privacy(context.Context, string, permissionPlan) error { return nil }

func (h agentHost) log(context.Context) (string, error)      { return "", nil }
func (h agentHost) install(context.Context, string) error    { return h.cannot("install an app") }
func (h agentHost) clearState(context.Context, string) error { return h.cannot("clear an app's state") }
func (h agentHost) clearKeychain(context.Context) error      { return h.cannot("clear the keychain") }
func (h agentHost) addMedia(context.Context, []string) error { return h.cannot("add media") }

func (h agentHost) record(context.Context, string) (func(context.Context) error, error) {
	return nil, device.NoEffect("the screen cannot be recorded %s", h.where)
}
