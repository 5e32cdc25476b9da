package adb

import (
	"context"
	"net"
	"regexp"
	"strconv"
	"strings"
)

// The states that need telling apart. The server knows more, such as "recovery".
const (
	Ready         = "device"
	Offline       = "offline"
	Unauthorized  = "unauthorized"
	NoPermissions = "no permissions"
)

// Entry is one device as the server lists it.
type Entry struct {
	Serial string
	State  string
	Model  string // empty unless the device is ready
}

// A serial may hold spaces, so the state is what ends it.
var (
	entryPattern = regexp.MustCompile(`^(.+?)\s+(device|offline|unauthorized|authorizing|connecting|bootloader|recovery|sideload|rescue|host|detached|unknown|no permissions)(?:[\s;]|$)`)
	modelPattern = regexp.MustCompile(` model:(\S+)`)
)

// Devices lists the devices in any state.
func (c *Client) Devices(ctx context.Context) ([]Entry, error) {
	text, err := c.query(ctx, "host:devices-l")
	return parseDevices(text), err
}

func parseDevices(text string) []Entry {
	var entries []Entry
	for line := range strings.Lines(text) {
		match := entryPattern.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		entry := Entry{Serial: match[1], State: match[2]}
		if model := modelPattern.FindStringSubmatch(line); model != nil {
			entry.Model = strings.ReplaceAll(model[1], "_", " ")
		}
		entries = append(entries, entry)
	}
	return entries
}

// Device is one device behind a server. Each call has its own connection, so
// it is safe for concurrent use.
type Device struct {
	client *Client
	serial string
}

// Device addresses a device; it does not check that there is one.
func (c *Client) Device(serial string) *Device { return &Device{c, serial} }

func (d *Device) transport() string { return "host:transport:" + d.serial }

// Features lists what both the device and the server can do, such as "shell_v2".
func (d *Device) Features(ctx context.Context) ([]string, error) {
	text, err := d.client.query(ctx, "host-serial:"+d.serial+":features")
	return strings.Split(text, ","), err
}

// Dial connects to a TCP port on the device, with no forward to set up or remove.
func (d *Device) Dial(ctx context.Context, port int) (net.Conn, error) {
	return d.client.open(ctx, d.transport(), "tcp:"+strconv.Itoa(port))
}

// DialSocket connects to an abstract Unix socket on the device, in the same way.
func (d *Device) DialSocket(ctx context.Context, name string) (net.Conn, error) {
	return d.client.open(ctx, d.transport(), "localabstract:"+name)
}
