//go:build unix

package ios_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/iphone"
	"maestro-tools/runtime/ios"
)

func TestTheSimulatorsStreamNeverStarts(t *testing.T) {
	sim, options := simulator.setup(t)
	sim.SetQuirks(iphone.Quirks{SharedPorts: true})
	openFirst(t, ios.New(options))
	if sim.State().Streams {
		t.Error("the screen is open to the network")
	}
}

func TestAPhoneIsReachedWithNoPortOnThisMachine(t *testing.T) {
	mac := iphone.NewMac(t).Use()
	mac.AddPhone()
	second := mac.AddPhone()
	d, err := ios.New(ios.Options{}).Open(t.Context(), second.UDID)
	must(t, err)
	defer d.Close()
	if running := strings.Join(mac.Running(), "\n"); strings.Contains(running, "forward") || second.State().Sessions != 1 {
		t.Errorf("%d sessions, by way of\n%s", second.State().Sessions, running)
	}
}

func TestAPhoneThatStreamsToItsNetworkIsRefused(t *testing.T) {
	for _, c := range []struct{ wifi, streams, accepted, refused bool }{
		{wifi: true, streams: true, refused: true},
		{wifi: true, streams: true, accepted: true},
		{wifi: true},
		{streams: true},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			sim, options := phone.setup(t)
			sim.SetQuirks(iphone.Quirks{WiFi: c.wifi, SharedPorts: c.streams})
			options.ExposeHelper = c.accepted
			if !c.refused {
				openFirst(t, ios.New(options))
				return
			}
			_, err := ios.New(options).Open(t.Context(), sim.UDID)
			wantError(t, err, "fault", "turn its Wi-Fi off, or accept that with --expose-helper")
			if sim.State().AgentRuns {
				t.Error("the agent was left running")
			}
		})
	}
}

func TestTheAgentEndsWhenAPhoneThatStreamsJoinsANetwork(t *testing.T) {
	ios.WatchClosely(t)
	sim, options := phone.setup(t)
	sim.SetQuirks(iphone.Quirks{SharedPorts: true})
	d := openFirst(t, ios.New(options))
	sim.SetQuirks(iphone.Quirks{SharedPorts: true, WiFi: true})
	for deadline := time.Now().Add(20 * time.Second); sim.State().AgentRuns; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the agent still runs")
		}
	}
	_, err := d.Capture(t.Context(), device.Want{})
	wantError(t, err, "lost", "can be reached from the network")
}

func TestTheNextRunPutsBackWhatAKilledOneChanged(t *testing.T) {
	mac := iphone.NewMac(t).Use()
	sim := mac.AddSimulator()
	killRunner(t, mac, sim)
	if state := sim.State(); !state.Dark || state.Location == "" || state.Orientation == "PORTRAIT" {
		t.Fatalf("the killed run left %+v", state)
	}
	openFirst(t, ios.New(ios.Options{}))
	if state := sim.State(); state.Dark || state.Location != "" || state.Orientation != "PORTRAIT" {
		t.Errorf("the next run starts on %+v", state)
	}
}

// TestMain plays a runner if asked: it opens a device, changes its settings, and holds it until its input ends.
func TestMain(m *testing.M) {
	udid := os.Getenv("PLAY_RUNNER")
	if udid == "" {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	d, err := ios.New(ios.Options{}).Open(ctx, udid)
	if err == nil {
		err = errors.Join(d.SetDarkMode(ctx, true), d.SetLocation(ctx, 1, 2), d.SetOrientation(ctx, device.LandscapeLeft))
	}
	fmt.Println(err)
	io.Copy(io.Discard, os.Stdin)
}

func TestTheAgentAndItsToolsEndWhenTheRunnerIsKilled(t *testing.T) {
	for name, add := range map[string]func(*iphone.Mac) *iphone.Device{"simulator": (*iphone.Mac).AddSimulator, "phone": (*iphone.Mac).AddPhone} {
		t.Run(name, func(t *testing.T) {
			mac := iphone.NewMac(t)
			sim := add(mac)
			sim.SetQuirks(iphone.Quirks{AgentOutlivesTool: true})
			killRunner(t, mac, sim)
		})
	}
}

// killRunner kills a runner that has a device open, and waits until its tools have ended.
func killRunner(t *testing.T, mac *iphone.Mac, sim *iphone.Device) {
	self, _ := os.Executable()
	runner := exec.Command(self)
	runner.Env = append(mac.Env(), "PLAY_RUNNER="+sim.UDID)
	input, _ := runner.StdinPipe()
	defer input.Close()
	output, _ := runner.StdoutPipe()
	must(t, runner.Start())
	opened, _ := bufio.NewReader(output).ReadString('\n')
	must(t, runner.Process.Kill())
	_ = runner.Wait()
	if opened != "<nil>\n" {
		t.Fatalf("Open = %s", opened)
	}
	for deadline := time.Now().Add(time.Minute); sim.State().AgentRuns || mac.Running() != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the agent runs: %t; programs: %q", sim.State().AgentRuns, mac.Running())
		}
	}
}
