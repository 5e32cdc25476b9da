package ios

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/process"
	"maestro-tools/runtime/webdriver"
)

// startTimeout allows for a cold simulator on a CI machine, which needs minutes.
const startTimeout = 4 * time.Minute

func settings() fields {
	return fields{
		// The engine does the waiting.
		"waitForIdleTimeout":      0,
		"animationCoolOffTimeout": 0,
		"snapshotMaxDepth":        snapshotDepth,
		"maxTypingFrequency":      keysPerSecond,
		// A found element comes with its frame, which saves a call.
		"shouldUseCompactResponses": false,
		"elementResponseAttributes": "rect",
	}
}

type status struct {
	Build, OS struct{ Version string }
	IOS       struct {
		SimulatorVersion string
		IP               string // on Wi-Fi
	}
}

func readStatus(ctx context.Context, server *webdriver.Client) (s status, err error) {
	err = server.Within(probeTimeout).Get(ctx, "/status", &s)
	return s, err
}

func shutDown(server *webdriver.Client) {
	_ = server.Within(2*time.Second).Get(context.Background(), "/wda/shutdown", nil)
}

func runningAgentCandidate(server *webdriver.Client) candidate {
	return candidate{
		Info: device.Info{ID: server.Address(), Name: "WebDriverAgent", Platform: device.IOS},
		connect: func(ctx context.Context, d *iphone) error {
			status, err := readStatus(ctx, server)
			if err != nil {
				return fmt.Errorf("no WebDriverAgent answers at %s: %w", server.Address(), err)
			}
			err = d.attach(ctx, server, status)
			d.host = agentHost{d.agent, "through --wda-url"}
			return err
		},
	}
}

// attach starts a session that names no app, so that it outlives every app.
func (d *iphone) attach(ctx context.Context, server *webdriver.Client, status status) error {
	session, err := server.NewSession(ctx, nil)
	if err != nil {
		return fmt.Errorf("WebDriverAgent starts no session: %w", err)
	}
	d.info.Helper, d.info.HelperVersion = "WebDriverAgent", cmp.Or(status.Build.Version, "unknown")
	d.agent = &agent{
		server:    server,
		Guard:     &webdriver.Guard{Session: session, Name: d.info.Helper},
		simulated: status.IOS.SimulatorVersion != "",
		system:    status.OS.Version,
	}
	d.undo.Add("the session", func(ctx context.Context) error {
		return d.agent.Do(ctx, func(s *webdriver.Session) error { return s.Close(ctx) })
	})
	return d.agent.configure(ctx, settings())
}

// await attaches to the agent that a runner is starting on a loopback port,
// which options may say how to reach. Close stops both.
func (d *iphone) await(ctx context.Context, runner *service, port int, options webdriver.Options) (status, error) {
	d.undo.Defer(runner.stop)
	server, err := webdriver.New(fmt.Sprint("http://127.0.0.1:", port), options)
	if err != nil {
		return status{}, err
	}
	limit, err := helper.StartTimeout(startTimeout)
	if err != nil {
		return status{}, err
	}
	deadline := time.After(limit)
	for {
		status, err := readStatus(ctx, server)
		if err == nil {
			// The agent is not the runner's child, and would outlive a runner that was killed.
			d.undo.Defer(func() { shutDown(server) })
			return status, d.attach(ctx, server, status)
		}
		select {
		case <-ctx.Done():
			return status, ctx.Err()
		case <-runner.Done():
			return status, fmt.Errorf("WebDriverAgent did not start%s", runner.lastWords())
		case <-deadline:
			return status, fmt.Errorf("WebDriverAgent did not start within %s (%s allows more time):\n%s", limit, helper.StartTimeoutVariable, process.Summary(runner.output.Take()))
		case <-time.After(retryInterval):
		}
	}
}

// claimPort finds a port for the agent, since all simulators share the Mac's. The
// agent binds it only seconds later, so it lies below those that the system
// hands out, and the UDP port of its number keeps other runs off it meanwhile.
func (d *iphone) claimPort() (port int, err error) {
	const first, count, tries = 20000, 10000, 100
	for range tries {
		port = first + rand.IntN(count)
		address := fmt.Sprint("127.0.0.1:", port)
		var claim net.PacketConn
		claim, err = net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		var probe net.Listener
		probe, err = net.Listen("tcp", address)
		if err == nil {
			d.undo.Defer(func() { claim.Close() })
			return port, probe.Close()
		}
		claim.Close()
	}
	return 0, fmt.Errorf("no port is free for WebDriverAgent: %w", err)
}
