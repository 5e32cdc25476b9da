package android

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
)

// The helper listens on ports 6790 and 7810 of every interface, asks for no
// password, and has no setting for either. So it must not run on a phone that
// another machine can reach. An emulator sits behind its own router.

const waysOn = "take the phone off the network, or accept the risk with --expose-helper or `exposeHelper = true` in maestro-run.toml"

var (
	// addressLine matches a line of `ip -o addr`: the interface and its address.
	addressLine = regexp.MustCompile(`(?m)^\d+: +(\S+) +inet6? +([\da-f.:]+)`)
	// sharedLink matches the interfaces on which a link-local address has neighbours.
	// The modem's and dummy0 keep one even in airplane mode.
	sharedLink = regexp.MustCompile(`^(s?wlan|wifi|softap|ap\d|p2p|eth|usb|rndis|ncm|bt-pan)`)
)

// checkExposure refuses a phone on a network, unless the user has opted in. It
// reports whether the phone has to stay off networks while the helper runs.
func (s shell) checkExposure(ctx context.Context, optedIn bool) (guarded bool, err error) {
	if optedIn {
		return false, nil
	}
	for _, property := range []string{"ro.boot.qemu", "ro.kernel.qemu"} {
		if value, err := s.read(ctx, "getprop", property); err != nil || value == "1" {
			return false, err
		}
	}
	exposure, err := s.exposure(ctx)
	if answered(err) {
		return false, fmt.Errorf("cannot tell if device %s is on a network, where the UiAutomator2 helper would give anyone control of it (%v); "+
			"accept the risk with --expose-helper or `exposeHelper = true` in maestro-run.toml", s.serial, err)
	}
	return true, cmp.Or(err, exposure)
}

// exposure returns the reason not to run the helper, if the device has a network address.
func (s shell) exposure(ctx context.Context) (reason, err error) {
	output, err := s.read(ctx, "ip", "-o", "addr", "show", "up")
	if err != nil {
		return nil, err
	}
	lines := addressLine.FindAllStringSubmatch(output, -1)
	if len(lines) == 0 {
		return nil, complained("`ip addr` lists no address, not even the loopback")
	}
	for _, line := range lines {
		link := strings.TrimSuffix(line[1], ":")
		address, _ := netip.ParseAddr(line[2])
		if address.IsLoopback() || address.IsLinkLocalUnicast() && !sharedLink.MatchString(link) {
			continue
		}
		return fmt.Errorf("device %s is on a network (%s on %s), where the UiAutomator2 helper would give anyone control of it; %s",
			s.serial, line[2], link, waysOn), nil
	}
	return nil, nil
}

// stopIfExposed ends the helper if the phone has joined a network since it was opened.
func (h *server) stopIfExposed(ctx context.Context) {
	// A device that does not answer is for the next call to report.
	if reason, _ := h.shell.exposure(ctx); reason != nil {
		h.exposed.Store(&reason)
		_ = h.stop() // its hang-up ends the helper even if the command fails
	}
}
