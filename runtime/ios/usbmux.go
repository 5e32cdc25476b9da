package ios

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"net"
	"os"
	"runtime"
	"strings"

	"howett.net/plist"
)

// usbmuxd is the system's daemon for iPhones on USB. It joins a connection of
// ours to a port on the phone's loopback, so no port opens on this machine.
type usbmuxd struct{ network, address string }

// findUsbmuxd reads USBMUXD_SOCKET_ADDRESS in the forms that go-ios and libimobiledevice take.
func findUsbmuxd() usbmuxd {
	given := os.Getenv("USBMUXD_SOCKET_ADDRESS")
	scheme, rest, hasColon := strings.Cut(given, ":")
	scheme = strings.ToLower(scheme)
	switch {
	case scheme == "unix" || scheme == "tcp":
		return usbmuxd{scheme, strings.TrimPrefix(rest, "//")}
	case hasColon:
		return usbmuxd{"tcp", given}
	case given != "":
		return usbmuxd{"unix", given}
	case runtime.GOOS == "windows":
		return usbmuxd{"tcp", "127.0.0.1:27015"}
	}
	return usbmuxd{"unix", "/var/run/usbmuxd"}
}

// deviceNumber is the daemon's name for a phone, which changes each time that it is plugged in.
func (u usbmuxd) deviceNumber(ctx context.Context, udid string) (int, error) {
	var list struct {
		DeviceList []struct {
			DeviceID   int
			Properties struct{ SerialNumber, ConnectionType string }
		}
	}
	conn, err := u.ask(ctx, fields{"MessageType": "ListDevices"}, &list)
	if err != nil {
		return 0, err
	}
	conn.Close()
	for _, entry := range list.DeviceList {
		// Over Wi-Fi the daemon cannot reach the phone's loopback.
		if entry.Properties.SerialNumber == udid && entry.Properties.ConnectionType != "Network" {
			return entry.DeviceID, nil
		}
	}
	return 0, fmt.Errorf("the iPhone %s is not attached by a cable", udid)
}

// dial connects to a port of a phone.
func (u usbmuxd) dial(ctx context.Context, udid string, port uint16) (net.Conn, error) {
	number, err := u.deviceNumber(ctx, udid)
	if err != nil {
		return nil, err
	}
	var result struct{ Number int }
	// The port goes as a little-endian number whose bytes are in network order.
	conn, err := u.ask(ctx, fields{"MessageType": "Connect", "DeviceID": number, "PortNumber": bits.ReverseBytes16(port)}, &result)
	if err != nil {
		return nil, err
	}
	if result.Number != 0 {
		conn.Close()
		return nil, fmt.Errorf("usbmuxd cannot connect to port %d of the iPhone (error %d)", port, result.Number)
	}
	return conn, nil
}

// ask sends one request on a new connection, which it leaves open after the reply.
func (u usbmuxd) ask(ctx context.Context, request fields, reply any) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, u.network, u.address)
	if err != nil {
		return nil, fmt.Errorf("cannot reach usbmuxd: %w", err)
	}
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	err = exchange(conn, request, reply)
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("no answer from usbmuxd: %w", err)
	}
	return conn, nil
}

// muxHeader comes before each property list. Length includes the header.
type muxHeader struct{ Length, Version, Kind, Tag uint32 }

func exchange(conn net.Conn, request fields, reply any) error {
	const headerSize, plistVersion, plistKind, maxSize = 16, 1, 8, 1 << 20
	request["ProgName"], request["ClientVersionString"], request["kLibUSBMuxVersion"] = "maestro-run", "maestro-run", 3
	body, err := plist.Marshal(request, plist.XMLFormat)
	if err != nil {
		return err
	}
	header := muxHeader{uint32(headerSize + len(body)), plistVersion, plistKind, 1}
	message, _ := binary.Append(nil, binary.LittleEndian, header)
	if _, err := conn.Write(append(message, body...)); err != nil {
		return err
	}
	if err := binary.Read(conn, binary.LittleEndian, &header); err != nil {
		return err
	}
	if header.Length <= headerSize || header.Length > maxSize {
		return errors.New("its reply is not understood")
	}
	body = make([]byte, header.Length-headerSize)
	if _, err := io.ReadFull(conn, body); err != nil {
		return err
	}
	_, err = plist.Unmarshal(body, reply)
	return err
}
