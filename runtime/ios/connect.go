package ios

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
	"maestro-tools/runtime/webdriver"
)

const (
	startTimeout = 4 * time.Minute // a cold simulator on a CI machine needs minutes
	startPoll    = 50 * time.Millisecond
)

// settings turn off the agent's hidden waits, as the engine does the waiting.
func settings() fields {
	return fields{
		"waitForIdleTimeout":      0,
		"animationCoolOffTimeout": 0,
		"snapshotMaxDepth":        60, // the default of 50 cuts React Native trees short
		// A found element comes with its frame, which saves a call.
		"shouldUseCompactResponses": false,
		"elementResponseAttributes": "rect",
	}
}

type status struct {
	Build struct{ Version string }
	IOS   struct{ SimulatorVersion string }
}

func readStatus(ctx context.Context, server *webdriver.Client) (s status, err error) {
	err = server.Within(probeTimeout).Get(ctx, "/status", &s)
	return s, err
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
	d.adopt(&agent{
		session:   session,
		simulated: status.IOS.SimulatorVersion != "",
		name:      "WebDriverAgent",
		version:   cmp.Or(status.Build.Version, "unknown"),
	})
	return d.agent.configure(ctx, settings())
}

func (d *iphone) adopt(a *agent) {
	d.agent = a
	d.restore(func(ctx context.Context) error {
		if err := a.session.Close(ctx); !unanswered(err) {
			return err
		}
		return nil
	})
}

// await attaches to the agent that p is starting behind a port of this
// machine. Close stops both.
func (d *iphone) await(ctx context.Context, p *service, port string) error {
	d.onClose(p.stop)
	server, err := webdriver.New("http://127.0.0.1:"+port, webdriver.Options{})
	if err != nil {
		return err
	}
	deadline := time.After(startTimeout)
	for {
		if status, err := readStatus(ctx, server); err == nil {
			// The agent is not p's child, and would outlive a p that was killed.
			d.onClose(func() { _ = server.Within(2*time.Second).Get(context.Background(), "/wda/shutdown", nil) })
			return d.attach(ctx, server, status)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.Done():
			return fmt.Errorf("WebDriverAgent did not start%s", p.lastWords())
		case <-deadline:
			return fmt.Errorf("WebDriverAgent did not start within %s:\n%s", startTimeout, process.Summary(p.output.Take()))
		case <-time.After(startPoll):
		}
	}
}

// claimPort finds a port for the agent, since all simulators share the Mac's. The
// agent binds it only seconds later, so it lies below those that the system
// hands out, and the UDP port of its number keeps other runs off it meanwhile.
func (d *iphone) claimPort() (port string, err error) {
	const first, count, tries = 20000, 10000, 100
	for range tries {
		port = strconv.Itoa(first + rand.IntN(count))
		var claim net.PacketConn
		if claim, err = net.ListenPacket("udp", "127.0.0.1:"+port); err != nil {
			continue
		}
		var probe net.Listener
		if probe, err = net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			d.onClose(func() { claim.Close() })
			return port, probe.Close()
		}
		claim.Close()
	}
	return "", fmt.Errorf("no port is free for WebDriverAgent: %w", err)
}
