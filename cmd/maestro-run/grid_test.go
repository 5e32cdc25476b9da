//go:build unix

package main_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"maestro-tools/conformance/behaviour"
	"maestro-tools/runtime/webdriver"
)

const gridPassword = "canary-grid-7"

// TestGrid takes Java and minutes, so only `make test-grid` runs it.
func TestGrid(t *testing.T) {
	jars := os.Getenv("SELENIUM_JARS")
	if jars == "" {
		t.Skip("run make test-grid")
	}
	address := startGrid(t, jars)
	// A browser in a container, or run by root, has no sandbox to use.
	capabilities := filepath.Join(t.TempDir(), "capabilities.json")
	if err := os.WriteFile(capabilities, []byte(`{"goog:chromeOptions": {"args": ["--no-sandbox"]}}`), 0o644); err != nil {
		t.Fatal(err)
	}
	onGrid := func(address string) []string {
		return []string{"--webdriver-url", address, "--capabilities", capabilities}
	}

	t.Run("shop", func(t *testing.T) {
		r := runShop(t, append(onGrid(address), "--shard-split", "2")...)
		if strings.Contains(r.console.String()+behaviour.TextUnder(r.Dir), gridPassword) {
			t.Error("the grid's password is shown")
		}
	})
	t.Run("scenarios", func(t *testing.T) { runScenarios(t, onGrid(address)...) })
	t.Run("wrong password", func(t *testing.T) {
		shop, _ := filepath.Abs("../../examples/shop")
		r := newDeviceRun(t, append(onGrid(strings.Replace(address, gridPassword, gridPassword+"x", 1)), shop)...).wantStatus(1)
		if printed := r.console.String(); !strings.Contains(printed, "401") || strings.Contains(printed+behaviour.TextUnder(r.Dir), gridPassword) {
			t.Errorf("got:\n%s", printed)
		}
	})
	t.Run("both nodes worked and every session has ended", func(t *testing.T) {
		nodes := gridNodes(t, address)
		if len(nodes) != 2 {
			t.Fatalf("got %+v", nodes)
		}
		for _, node := range nodes {
			if slot := node.Slots[0]; slot.Session != nil || slot.LastStarted.Unix() == 0 {
				t.Errorf("got %+v", slot)
			}
		}
	})
}

// startGrid returns the address of a hub with two nodes, each with room for one browser.
func startGrid(t *testing.T, jars string) (address string) {
	driver, err := exec.LookPath("chromedriver")
	if err != nil {
		t.Fatal(err)
	}
	hub := freePort(t)
	bus := []string{"--publish-events", "tcp://127.0.0.1:" + freePort(t), "--subscribe-events", "tcp://127.0.0.1:" + freePort(t)}
	startSelenium(t, jars, "hub", hub, append(bus, "--username", "ada", "--password", gridPassword)...)
	for range 2 {
		startSelenium(t, jars, "node", freePort(t), append(bus, "--grid-url", "http://127.0.0.1:"+hub, "--register-period", "300",
			"--detect-drivers", "false", "--driver-configuration", "display-name=Chromium", "max-sessions=1",
			"webdriver-executable="+driver, `stereotype={"browserName":"chrome"}`)...)
	}
	address = fmt.Sprintf("http://ada:%s@127.0.0.1:%s", gridPassword, hub)
	for deadline := time.Now().Add(5 * time.Minute); len(gridNodes(t, address)) < 2; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the nodes did not join the hub")
		}
	}
	return address
}

func startSelenium(t *testing.T, jars, role, port string, arguments ...string) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	java := exec.Command("java", append([]string{"-XX:TieredStopAtLevel=1", "-cp", filepath.Join(jars, "*"), "org.openqa.selenium.grid.Main",
		role, "--host", "127.0.0.1", "--port", port, "--tracing", "false"}, arguments...)...)
	java.Env = append(os.Environ(), "SE_OFFLINE=true", "SE_AVOID_STATS=true") // Selenium is to fetch and report nothing
	java.Stdout, java.Stderr, java.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	if err := java.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		syscall.Kill(-java.Process.Pid, syscall.SIGKILL)
		java.Wait()
		if log.Close(); t.Failed() {
			text, _ := os.ReadFile(log.Name())
			t.Logf("the %s's log ends:\n%s", role, text[max(0, len(text)-3000):])
		}
	})
}

type gridNode struct {
	Slots []struct {
		LastStarted time.Time
		Session     any
	}
}

// gridNodes is empty while the hub is starting.
func gridNodes(t *testing.T, address string) []gridNode {
	hub, err := webdriver.New(address, webdriver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var status struct{ Nodes []gridNode }
	hub.Get(t.Context(), "/status", &status)
	return status.Nodes
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}
