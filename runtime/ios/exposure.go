package ios

// The agent has no authentication. USE_IP keeps its commands to loopback, but its
// stream of screenshots listens on every interface and has no off switch. It does
// without the stream when that port is taken, so we give it a taken one. As that
// rests on how iOS treats two sockets on one port, each run checks the result.

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

const exposeAdvice = "accept that with --expose-helper (or `exposeHelper = true`)"

// watchInterval lies between two looks for a network that a phone has joined.
var watchInterval = 2 * time.Second

func agentEnvironment(port, streamPort int) []string {
	return []string{"USE_IP=127.0.0.1", fmt.Sprint("USE_PORT=", port), fmt.Sprint("MJPEG_SERVER_PORT=", streamPort)}
}

// knock connects to a port and hangs up.
func knock(ctx context.Context, host string, port int, timeout time.Duration) error {
	dialer := net.Dialer{Timeout: timeout}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err == nil {
		conn.Close()
	}
	return err
}

// checkSimulatorStream fails if the stream started after all. A simulator's
// ports are the Mac's, so one that is open on every interface answers on loopback.
func checkSimulatorStream(ctx context.Context, port int) error {
	// macOS does not refuse a port that is bound with no listener; it stays silent.
	if knock(ctx, "127.0.0.1", port, 300*time.Millisecond) == nil {
		return fmt.Errorf("WebDriverAgent streams the simulator's screen to the network on port %d; block that with a firewall, and %s", port, exposeAdvice)
	}
	return ctx.Err()
}

// checkPhonePort passes only if the phone is off Wi-Fi, or refuses the port there.
func checkPhonePort(ctx context.Context, address string, port int) error {
	if address == "" {
		return nil
	}
	const ways = "turn its Wi-Fi off, or " + exposeAdvice
	switch err := knock(ctx, address, port, 4*time.Second); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		return fmt.Errorf("WebDriverAgent on the iPhone can be reached from the network, at %s port %d; %s", address, port, ways)
	case !strings.Contains(err.Error(), "refused"): // Windows has an error number of its own for it
		return fmt.Errorf("cannot check from here that WebDriverAgent is closed to the iPhone's network (%v); %s", err, ways)
	}
	return nil
}

// watchNetwork checks the port again whenever a phone's address differs from the
// one last checked, and ends the agent unless the check passes.
func (a *agent) watchNetwork(checked string, port int) (stop func()) {
	return device.Repeat(watchInterval, func(ctx context.Context) {
		// An agent that does not answer is for the next call to report.
		status, err := readStatus(ctx, a.server)
		if err != nil || status.IOS.IP == checked {
			return
		}
		if err := checkPhonePort(ctx, status.IOS.IP, port); err == nil {
			checked = status.IOS.IP
		} else if ctx.Err() == nil {
			a.Abandon(device.Lost("%w", err))
			shutDown(a.server)
		}
	})
}

// dropAnyOrigin takes from the agent's source the header that lets every web page
// read its replies. A simulator's ports are the Mac's, so a page there can reach them.
func dropAnyOrigin(source string) error {
	const statement = `[self.server setDefaultHeader:@"Access-Control-Allow-Origin" value:@"*"];`
	file := filepath.Join(source, "WebDriverAgentLib", "Routing", "FBWebServer.m")
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, bytes.ReplaceAll(text, []byte(statement), nil), 0o644)
}
