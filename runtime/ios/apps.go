package ios

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

// frontTimeout is how long a launched app may take to come to the front.
const frontTimeout = 10 * time.Second

var bundleID = regexp.MustCompile(`^\w[\w.-]*$`)

// checkApp also keeps an id from being read as a tool's option.
func checkApp(app string) error {
	if !bundleID.MatchString(app) {
		return fmt.Errorf("%q is not the bundle id of an iOS app", app)
	}
	return nil
}

// ending notes that we are about to end an app, so that its end is no crash.
func (d *iphone) ending(app string) error {
	if d.running == app {
		d.running = ""
	}
	return checkApp(app)
}

func (d *iphone) Install(ctx context.Context, file string) error {
	d.running = ""
	clear(d.permissions)
	return d.host.install(ctx, file)
}

func (d *iphone) Launch(ctx context.Context, app string, arguments []device.Argument) error {
	if err := checkApp(app); err != nil {
		return err
	}
	d.running = ""
	if err := d.host.launch(ctx, app, commandLine(arguments)); err != nil {
		return err
	}
	d.running, d.behind = app, false
	return d.awaitFront(ctx, app)
}

// awaitFront waits until iOS has brought a launched app to the front, as a
// launch returns sooner and a capture would show the screen before. It is no
// error if the app never gets there but lives: it may have opened another.
func (d *iphone) awaitFront(ctx context.Context, app string) error {
	seenAlive := false
	for deadline := time.Now().Add(frontTimeout); time.Now().Before(deadline); {
		state, err := d.agent.state(ctx, app)
		if err != nil || state.inFront() {
			return err
		}
		if seenAlive && !state.alive() {
			break
		}
		seenAlive = state.alive()
		if err := device.Sleep(ctx, retryInterval); err != nil {
			return err
		}
	}
	return d.noticeCrash(ctx)
}

// commandLine follows Maestro: with a dash before its name an argument shows
// in UserDefaults, and a boolean gets none.
func commandLine(arguments []device.Argument) []string {
	line := []string{}
	for _, argument := range arguments {
		name := argument.Name
		if _, boolean := argument.Value.(bool); !boolean && !strings.HasPrefix(name, "-") {
			name = "-" + name
		}
		line = append(line, name, fmt.Sprint(argument.Value))
	}
	return line
}

func (d *iphone) Stop(ctx context.Context, app string) error {
	if err := d.ending(app); err != nil {
		return err
	}
	return d.host.stop(ctx, app)
}

// Kill is Stop, as iOS has no way to feign a shortage of memory.
func (d *iphone) Kill(ctx context.Context, app string) error { return d.Stop(ctx, app) }

func (d *iphone) ClearState(ctx context.Context, app string) error {
	if err := d.ending(app); err != nil {
		return err
	}
	delete(d.permissions, app)
	return d.host.clearState(ctx, app)
}

func (d *iphone) ClearKeychain(ctx context.Context) error { return d.host.clearKeychain(ctx) }

var scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)

// OpenLink leaves the choice of app to iOS, as Maestro does.
func (d *iphone) OpenLink(ctx context.Context, link device.Link) error {
	if !scheme.MatchString(link.URL) {
		return fmt.Errorf("cannot open %q: a link starts with a scheme, such as `https`", link.URL)
	}
	return d.host.openURL(ctx, link.URL)
}
