package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/webdriver"
)

// Helper is the pinned UiAutomator2 server.
var Helper = helper.Package{
	Name:      "appium-uiautomator2-server",
	Version:   "10.6.6",
	Integrity: "sha512-Ae7mB19OcLkEBi/U/r9eKnCmCJHV5iNf2/HYYHstuP7iWGCTXj1WXfIC++7fBfGWdSZVDoWc6nJO8miZInE1Wg==",
}

const (
	serverPackage = "io.appium.uiautomator2.server"
	testPackage   = serverPackage + ".test"
	helperPort    = 6790
	// heldByAnother is in Android's refusal of a second automation client.
	heldByAnother = "already registered"

	startTimeout = time.Minute
	callTimeout  = 30 * time.Second
)

// server is the helper while it runs on a device.
type server struct {
	shell   shell
	process *adb.Process
	client  *webdriver.Client
	// exposed is why the helper was stopped in mid-run, once it was.
	exposed atomic.Pointer[error]
}

// installHelper puts the pinned helper on the device, unless it is there.
func installHelper(ctx context.Context, s shell) error {
	present, err := s.packages(ctx, serverPackage)
	if err != nil {
		return err
	}
	if slices.Contains(present, serverPackage) && slices.Contains(present, testPackage) {
		dump, err := s.read(ctx, "dumpsys", "package", serverPackage)
		if err != nil || slices.Contains(strings.Fields(dump), "versionName="+Helper.Version) {
			return err
		}
	}
	dir, err := Helper.Get(ctx, "")
	if err != nil {
		return err
	}
	// Another version may be newer, or signed with another key: neither can be replaced.
	for _, name := range []string{serverPackage, testPackage} {
		if slices.Contains(present, name) {
			if err := s.do(ctx, "pm", "uninstall", name); err != nil {
				return err
			}
		}
	}
	limited, cancel := context.WithTimeout(ctx, limits.helperInstall)
	defer cancel()
	for _, apk := range []string{"-v" + Helper.Version + ".apk", "-debug-androidTest.apk"} {
		err := s.install(limited, filepath.Join(dir, "apks", Helper.Name+apk))
		if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("it took over %s; look at the device's screen, where Play Protect or the maker's installer may be asking for consent", limits.helperInstall)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// startHelper starts the installed helper. Once it returns a server, that must be stopped.
func startHelper(ctx context.Context, s shell, apiLevel int) (*server, error) {
	client, err := webdriver.New(fmt.Sprint("http://127.0.0.1:", helperPort), webdriver.Options{
		Dial:    func(ctx context.Context, _, _ string) (net.Conn, error) { return s.adb.Dial(ctx, helperPort) },
		Timeout: callTimeout,
	})
	if err != nil {
		return nil, err
	}
	// A run that was killed may have left one.
	if err := s.do(ctx, "am", "force-stop", serverPackage); err != nil {
		return nil, err
	}
	// Doze would cut off the helper's socket on a phone without a cable. Not every device has Doze.
	if _, err := s.read(ctx, "dumpsys", "deviceidle", "whitelist", "+"+serverPackage); err != nil && !answered(err) {
		return nil, err
	}
	return &server{shell: s, process: s.adb.Start("exec", "sh", "-c", helperScript(apiLevel)), client: client}, nil
}

// helperScript runs the helper for as long as our connection lasts. If we are
// killed or the cable is pulled, adbd hangs the shell up; but the end of `am
// instrument` does not end the helper, which is a process of its own.
func helperScript(apiLevel int) string {
	options := "-w -e disableAnalytics true"
	if apiLevel >= 28 {
		options += " --no-hidden-api-checks"
	}
	return "trap 'am force-stop " + serverPackage + " >/dev/null 2>&1; exit' HUP; " +
		"am instrument " + options + " " + testPackage + "/androidx.test.runner.AndroidJUnitRunner & wait $!"
}

// connect waits for the helper, has it prove its version, and opens a session.
func (h *server) connect(ctx context.Context) (*webdriver.Session, error) {
	limit, err := helper.StartTimeout(startTimeout)
	if err != nil {
		return nil, err
	}
	var version string
	ready, err := poll(ctx, limit, func() (bool, error) {
		var err error
		version, err = h.version(ctx)
		return err == nil, h.ended(ctx)
	})
	switch {
	case err != nil:
		return nil, err
	case !ready:
		return nil, fmt.Errorf("the UiAutomator2 helper did not start within %s; `adb logcat -s appium` may say why, and %s allows more time", limit, helper.StartTimeoutVariable)
	case version != Helper.Version:
		return nil, fmt.Errorf("the UiAutomator2 helper that answers is version %q, not %s; stop any Appium session on the device", version, Helper.Version)
	}
	session, err := h.client.NewSession(ctx, nil)
	return session, h.explain(ctx, err)
}

func (h *server) version(ctx context.Context) (string, error) {
	var status struct{ Build struct{ Version string } }
	err := h.client.Within(probeTimeout).Get(ctx, "/status", &status)
	return status.Build.Version, err
}

// ended returns a LostError if the helper's process is gone.
func (h *server) ended(ctx context.Context) error {
	select {
	case <-h.process.Done():
	default:
		return nil
	}
	result, _ := h.process.Wait()
	return cmp.Or(h.shell.probe(ctx), h.stopped(result.Output()))
}

func (h *server) stopped(output string) error {
	if reason := h.exposed.Load(); reason != nil {
		return device.Lost("stopped the UiAutomator2 helper: %w", *reason)
	}
	if strings.Contains(output, heldByAnother) {
		return device.Lost("device %s is held by another automation tool; stop Maestro, Appium or uiautomator on it", h.shell.serial)
	}
	detail := ""
	if _, message, ok := strings.Cut(output, "shortMsg="); ok {
		detail = " (" + gist(message) + ")"
	} else if output != "" {
		detail = " (" + gist(output) + ")"
	}
	return device.Lost("the UiAutomator2 helper on device %s has stopped%s; `adb logcat -s appium AndroidRuntime` may say why", h.shell.serial, detail)
}

// explain turns the failure of a call into the port's error. It never repeats
// the call, which may have taken effect.
func (h *server) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	if webdriver.Is(err, webdriver.InvalidSession) {
		return device.Lost("another program has taken over the UiAutomator2 helper on device %s", h.shell.serial)
	}
	// The helper asks by reflection, which leaves the cause in the stack trace alone.
	if failure, ok := errors.AsType[*webdriver.Error](err); ok && strings.Contains(failure.Message+failure.Trace, heldByAnother) {
		return h.stopped(heldByAnother)
	}
	if _, silent := errors.AsType[*webdriver.NoReplyError](err); !silent {
		return err
	}
	if lost := h.shell.probe(ctx); lost != nil {
		return lost
	}
	if _, dead := h.version(ctx); dead != nil {
		return cmp.Or(ctx.Err(), h.ended(ctx), h.stopped(""))
	}
	return webdriver.NotRepeated(err)
}

// stop ends the helper, which listens on all of the device's interfaces.
// A lost device is no failure here: the run has reported that already.
func (h *server) stop() error {
	defer h.process.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*probeTimeout)
	defer cancel()
	switch err := h.shell.do(ctx, "am", "force-stop", serverPackage); {
	case err == nil:
		// A hang-up before the script has ended would stop the helper again, perhaps the next run's.
		select {
		case <-h.process.Done():
		case <-time.After(time.Second):
		}
		return nil
	case isLoss(err):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("could not stop the UiAutomator2 helper: device %s does not answer", h.shell.serial)
	default:
		return fmt.Errorf("could not stop the UiAutomator2 helper: %w", err)
	}
}
