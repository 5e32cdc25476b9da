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

	startTimeout = time.Minute
	callTimeout  = 30 * time.Second
)

// server is the helper while it runs on a device.
type server struct {
	shell   shell
	process *adb.Process
	client  *webdriver.Client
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
	for _, apk := range []string{"-v" + Helper.Version + ".apk", "-debug-androidTest.apk"} {
		if err := s.install(ctx, filepath.Join(dir, "apks", Helper.Name+apk)); err != nil {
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
	command := []string{"am", "instrument", "-w"}
	if apiLevel >= 28 {
		command = append(command, "--no-hidden-api-checks")
	}
	command = append(command, testPackage+"/androidx.test.runner.AndroidJUnitRunner")
	return &server{s, s.adb.Start(command...), client}, nil
}

// connect waits for the helper, has it prove its version, and opens a session.
func (h *server) connect(ctx context.Context) (*webdriver.Session, error) {
	var version string
	ready, err := poll(ctx, startTimeout, func() (bool, error) {
		var err error
		version, err = h.version(ctx)
		return err == nil, h.ended(ctx)
	})
	switch {
	case err != nil:
		return nil, err
	case !ready:
		return nil, fmt.Errorf("the UiAutomator2 helper did not start within %s; `adb logcat -s appium` may say why", startTimeout)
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
	// Android admits one automation client at a time.
	if strings.Contains(output, "already registered") {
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
	if strings.Contains(err.Error(), "already registered") {
		return h.stopped(err.Error())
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
	case err == nil || isLoss(err):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("could not stop the UiAutomator2 helper: device %s does not answer", h.shell.serial)
	default:
		return fmt.Errorf("could not stop the UiAutomator2 helper: %w", err)
	}
}
