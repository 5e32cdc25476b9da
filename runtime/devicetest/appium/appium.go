// Package appium runs the real Appium server, with its UiAutomator2 and XCUITest
// drivers, for tests only. They put it in front of a simulated phone, which
// proves our routes, capabilities, parameters and quoting, and nothing about a device.
package appium

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"maestro-tools/runtime/process"
)

const (
	// homeVariable names this folder once `make test-appium` has installed its packages.
	homeVariable = "MAESTRO_TEST_APPIUM"
	startTimeout = 3 * time.Minute
	// logTail is how much of the server's log a failed test shows.
	logTail = 6 << 10
)

type server struct {
	url, log string
	process  *process.Process
}

// One server serves all the tests of a package, as it is slow to start. It ends when they do.
var shared = sync.OnceValues(start)

// URL returns the server's address. It skips the test, except under `make test-appium`,
// which runs the tests that have "Appium" in their name.
func URL(t testing.TB) string {
	t.Helper()
	if os.Getenv(homeVariable) == "" {
		t.Skip("`make test-appium` runs this test")
	}
	s, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the end of Appium's log:\n", s.tail())
		}
	})
	return s.url
}

// FreePort returns a loopback port on which nothing listens. A session needs one
// for each port that its driver would otherwise choose.
func FreePort(t testing.TB) int {
	port, err := freePort()
	if err != nil {
		t.Fatal(err)
	}
	return port
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

func start() (*server, error) {
	home := os.Getenv(homeVariable)
	adb, adbErr := exec.LookPath("adb")
	port, portErr := freePort()
	// Not the test's own temporary folder, which goes when that test ends.
	folder, err := os.MkdirTemp("", "appium")
	if err := errors.Join(adbErr, portErr, err); err != nil {
		return nil, err
	}
	// Of the Android SDK, the driver needs adb alone.
	tools := filepath.Join(folder, "platform-tools")
	if err := cmp.Or(os.Mkdir(tools, 0o755), os.Symlink(adb, filepath.Join(tools, "adb"))); err != nil {
		return nil, err
	}
	s := &server{url: fmt.Sprint("http://127.0.0.1:", port), log: filepath.Join(folder, "log")}
	log, err := os.Create(s.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.Command("node", filepath.Join(home, "node_modules", "appium", "index.js"),
		"--address", "127.0.0.1", "--port", strconv.Itoa(port), "--log-no-colors")
	// A bare environment keeps the drivers from the user's own adb server, keys and devices.
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "APPIUM_HOME=" + home, "ANDROID_HOME=" + folder, "HOME=" + folder, "TMPDIR=" + folder,
		"ADB_MDNS=0", "ADB_EMU=0", "ADB_USB=0", "USBMUXD_SOCKET_ADDRESS=unix:" + filepath.Join(folder, "no-usbmuxd"),
	}
	command.Dir, command.Stdout, command.Stderr = folder, log, log
	s.process, err = process.Start(command, process.Options{Folder: folder})
	if err != nil {
		return nil, err
	}
	return s, s.await()
}

func (s *server) await() error {
	for deadline := time.After(startTimeout); ; {
		if response, err := http.Get(s.url + "/status"); err == nil {
			return response.Body.Close()
		}
		select {
		case <-s.process.Done():
			return fmt.Errorf("the Appium server has ended:\n%s", s.tail())
		case <-deadline:
			return fmt.Errorf("the Appium server did not start within %s:\n%s", startTimeout, s.tail())
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (s *server) tail() string {
	log, _ := os.ReadFile(s.log)
	return string(log[max(len(log)-logTail, 0):])
}
