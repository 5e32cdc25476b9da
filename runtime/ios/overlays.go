package ios

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

// The agent's source holds one app. An overlay is what another process draws
// over that app, which takes a snapshot of its own.
type overlay struct {
	app string
	// part picks what shows from that process's tree, or nil.
	part func(root *device.Node) *device.Node
}

// springBoard is the system's own app, which shows the status bar and the permission alerts.
const springBoard = "com.apple.springboard"

var (
	// The rest of SpringBoard's tree is the home screen, which the app hides.
	statusBar = overlay{springBoard, func(root *device.Node) *device.Node { return first(root, "StatusBar") }}
	// From iOS 26 the in-app Safari sheet is no longer in the tree of the app that shows it.
	safariSheet = overlay{"com.apple.SafariViewService", func(root *device.Node) *device.Node {
		if first(root, "WebView") == nil {
			return nil
		}
		return root
	}}
)

// addOverlays adds to the screen of an app the Safari sheet while its process
// runs, as Maestro does, and in a thorough capture the status bar.
func (d *iphone) addOverlays(ctx context.Context, screen *device.Screen, app string, thorough bool) error {
	d.owners = map[*device.Node]string{}
	if app != safariSheet.app && app != springBoard && !d.agent.before(26) {
		state, err := d.agent.state(ctx, safariSheet.app)
		if state.awake() {
			err = d.addOverlay(ctx, screen, safariSheet)
		}
		if webdriver.Reported(err) {
			screen.Incomplete = cmp.Or(screen.Incomplete, "WebDriverAgent could not read the Safari sheet, which may be open")
		} else if err != nil {
			return err
		}
	}
	if thorough && app != springBoard && first(screen.Root, "StatusBar") == nil {
		if err := d.addOverlay(ctx, screen, statusBar); !webdriver.Reported(err) {
			return err
		}
	}
	return nil
}

// addOverlay may fail with an error that the agent reports. As in Maestro, the
// app's own tree then stands alone.
func (d *iphone) addOverlay(ctx context.Context, screen *device.Screen, o overlay) error {
	return d.agent.inApp(ctx, o.app, func() error {
		source, err := d.agent.source(ctx)
		if err != nil {
			return err
		}
		other, app, err := parse(source)
		if err != nil || app != o.app {
			return err
		}
		screen.Bytes += other.Bytes
		if part := o.part(other.Root); part != nil {
			screen.Root.Children = append(screen.Root.Children, part)
			screen.Incomplete = cmp.Or(screen.Incomplete, other.Incomplete)
			for n := range part.All() {
				d.owners[n] = o.app
			}
		}
		return nil
	})
}

// before reports whether iOS is known to be older than a major version.
func (a *agent) before(version int) bool {
	major, _, _ := strings.Cut(a.system, ".")
	number, err := strconv.Atoi(major)
	return err == nil && number < version
}
