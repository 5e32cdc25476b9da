package ios

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
)

const (
	goIOSProgram  = "ios"
	installRunner = "Sign and install it once, from Xcode or with `ios ui install wda`."
)

// goIOS is go-ios's program, aimed at the phone of that UDID.
type goIOS string

func listPhones(ctx context.Context) ([]candidate, error) {
	output, err := process.Run(ctx, listTimeout, goIOSProgram, "list")
	if err != nil {
		return nil, readable(err)
	}
	var list struct{ DeviceList []string }
	if err := json.Unmarshal([]byte(output), &list); err != nil {
		return nil, fmt.Errorf("the output of `ios list` is not understood: %w", err)
	}
	slices.Sort(list.DeviceList)
	var phones []candidate
	for _, udid := range slices.Compact(list.DeviceList) { // a phone on USB and Wi-Fi is listed twice
		c := candidate{
			Info:    device.Info{ID: udid, Name: "iPhone", Platform: device.IOS},
			connect: func(ctx context.Context, d *iphone) error { return d.startOnPhone(ctx, udid) },
		}
		// `list --details` would fail for all if one phone is not paired.
		if name, err := goIOS(udid).run(ctx, listTimeout, "devicename", "--nojson"); err != nil {
			c.Problem = fmt.Sprintf("unlock it, run `ios pair` and tap Trust (%v)", err)
		} else {
			c.Name = strings.TrimSpace(name)
		}
		phones = append(phones, c)
	}
	return phones, nil
}

func (g goIOS) run(ctx context.Context, timeout time.Duration, args ...string) (string, error) {
	output, err := process.Run(ctx, timeout, goIOSProgram, append(args, "--udid="+string(g))...)
	if process.Said(err, "Device not found") {
		return "", device.Lost("the iPhone %s is no longer attached", string(g))
	}
	return output, readable(err)
}

// readable cuts a failure down to the last line of the program's log, which says why it ended.
func readable(err error) error {
	failure, ok := errors.AsType[*process.Error](err)
	if !ok {
		return err
	}
	last := failure.Output[strings.LastIndexByte(failure.Output, '\n')+1:]
	var entry struct{ Msg, Err string }
	if json.Unmarshal([]byte(last), &entry) == nil {
		last = strings.TrimSuffix(entry.Msg+": "+entry.Err, ": ")
	}
	return &process.Error{Program: failure.Program, Output: last}
}

func (g goIOS) command(args ...string) *exec.Cmd {
	return exec.Command(goIOSProgram, append(args, "--nojson", "--udid="+string(g))...)
}

func (g goIOS) install(ctx context.Context, path string) error {
	_, err := g.run(ctx, installTimeout, "install", "--path="+path)
	return err
}

func (g goIOS) uninstall(ctx context.Context, app string) error {
	_, err := g.run(ctx, toolTimeout, "uninstall", app)
	return err
}

// runner finds the agent's bundle id, which each team chooses when it signs it.
func (g goIOS) runner(ctx context.Context) (string, error) {
	apps, err := g.run(ctx, listTimeout, "apps", "--list")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(apps) { // bundle id, name, version
		if strings.Contains(line, "WebDriverAgentRunner") {
			return strings.Fields(line)[0], nil
		}
	}
	return "", errors.New("WebDriverAgent is not installed on the iPhone")
}

// runAgent starts the installed WebDriverAgent on a port of the phone.
func (g goIOS) runAgent(ctx context.Context, port int) (*service, error) {
	runner, err := g.runner(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, installRunner)
	}
	args := []string{"runwda", "--bundleid=" + runner, "--testrunnerbundleid=" + runner, "--xctestconfig=WebDriverAgentRunner.xctest"}
	// We can hold no port on a phone, so the stream gets the one that the agent itself takes.
	for _, variable := range agentEnvironment(port, port) {
		args = append(args, "--env="+variable)
	}
	return startService(g.command(args...), process.Options{IfKilled: g.command("kill", runner).Args})
}
