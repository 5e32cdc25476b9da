package iphone

import (
	"encoding/json"
	"net"
	"os"
	"slices"
	"strings"

	"maestro-tools/runtime/devicetest/app"
)

// fatal ends as go-ios does, with a line of its log.
func (run *invocation) fatal(message, cause string) int {
	if slices.Contains(run.Args, "--nojson") {
		return run.fail(1, "level=ERROR msg=%q err=%q", message, cause)
	}
	line, _ := json.Marshal(fields{"level": "ERROR", "msg": message, "err": cause})
	return run.fail(1, "%s", line)
}

func (m *Mac) goIOS(run *invocation) int {
	run.warn(`{"level":"WARN","msg":"go-ios agent is not running."}`)
	args := run.Args[1:]
	if match(args, "list") {
		udids := []string{}
		for _, d := range m.all() {
			if !d.simulated && !d.isGone() {
				udids = append(udids, d.UDID, d.UDID) // by USB and by Wi-Fi
			}
		}
		list, _ := json.Marshal(fields{"deviceList": udids})
		return run.print("%s", list)
	}
	// Without --udid the real one takes any phone.
	if len(args) < 2 || !strings.HasPrefix(args[len(args)-1], "--udid=") {
		return run.unknown()
	}
	udid := strings.TrimPrefix(args[len(args)-1], "--udid=")
	d, args := m.find(udid, false), args[:len(args)-1]
	if d == nil || d.isGone() {
		return run.fatal("Device not found: "+udid, "Is it attached to the machine?")
	}
	switch {
	case args[0] == "runwda":
		return d.runWDA(run, args)
	case match(args, "syslog", "--nojson"):
		run.print("%s", LogLine)
		return d.untilEnded(run, nil)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.admit("ios " + args[0])
	switch {
	case d.isGone():
		return run.fatal("Device not found: "+udid, "Is it attached to the machine?")
	case !d.paired:
		return run.fatal("failed getting values", "could not retrieve PairRecord")
	case match(args, "devicename", "--nojson"):
		return run.print("Test iPhone")
	case match(args, "apps", "--list"):
		if d.runner != "" {
			run.print("%s WebDriverAgentRunner-Runner 1.0", d.runner)
		}
		return run.print("%s Demo 1.0", app.ID)
	case match(args, "install", "--path=/*"):
		if _, err := os.Stat(strings.TrimPrefix(args[1], "--path=")); err != nil {
			return run.fatal("failed writing", err.Error())
		}
		d.App.Stop()
		d.state.Installed = true
	case match(args, "kill", d.runner, "--nojson"):
		d.stopAgent()
	case match(args, "uninstall", app.ID):
		d.uninstall()
	default:
		return run.unknown()
	}
	return 0
}

func (d *Device) untilEnded(run *invocation, stopped <-chan struct{}) int {
	select {
	case <-run.interrupted:
		return 0
	case <-stopped:
	case <-d.gone:
	}
	return run.fatal("process ended unexpectedly", "EOF")
}

func (d *Device) runWDA(run *invocation, args []string) int {
	d.mu.Lock()
	runner := d.runner
	d.mu.Unlock()
	env := variables(args, "--env=")
	if !match(args, "runwda", "--bundleid="+runner, "--testrunnerbundleid="+runner, "--xctestconfig=WebDriverAgentRunner.xctest",
		"--env=*", "--env=*", "--env=*", "--nojson") || !offNetwork(env) {
		return run.unknown()
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0") // stands for the phone's own loopback
	if err != nil {
		return run.fatal("Failed running WDA", err.Error())
	}
	a := d.startAgent(listener, env)
	defer a.toolEnded()
	return d.untilEnded(run, a.stopped)
}
