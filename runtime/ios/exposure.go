package ios

// The agent has no authentication. USE_IP keeps its commands to loopback, but its
// stream of screenshots listens on every interface and has no off switch. It does
// without the stream when that port is taken, so we give it a taken one. As that
// rests on how iOS treats two sockets on one port, each run checks the result.

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"
)

const exposeAdvice = "accept that with --expose-helper (or `exposeHelper = true`)"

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
