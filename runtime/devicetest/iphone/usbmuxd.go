package iphone

import (
	"encoding/binary"
	"io"
	"net"
	"strconv"

	"howett.net/plist"
)

// Results of usbmuxd's Connect.
const (
	muxOK        = 0
	muxBadDevice = 2
	muxRefused   = 3
)

type muxHeader struct{ Length, Version, Kind, Tag uint32 }

type muxRequest struct {
	MessageType string
	DeviceID    int
	PortNumber  uint16
}

func (m *Mac) startUsbmuxd() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(m.t, err)
	m.t.Cleanup(func() { listener.Close() })
	m.usbmuxd = listener.Addr().String()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go m.serveMux(conn)
		}
	}()
}

// serveMux lists each phone twice: by Wi-Fi with an odd number, and by USB with an even one.
func (m *Mac) serveMux(conn net.Conn) {
	defer conn.Close()
	var header muxHeader
	if binary.Read(conn, binary.LittleEndian, &header) != nil {
		return
	}
	body, _ := io.ReadAll(io.LimitReader(conn, int64(header.Length)-16))
	var request muxRequest
	if _, err := plist.Unmarshal(body, &request); err != nil || header.Version != 1 || header.Kind != 8 {
		m.t.Errorf("the simulated usbmuxd refuses %+v %q", header, body)
		return
	}
	answer := func(message fields) {
		body, _ := plist.Marshal(message, plist.XMLFormat)
		header.Length = uint32(16 + len(body))
		_ = binary.Write(conn, binary.LittleEndian, header)
		_, _ = conn.Write(body)
	}
	listed, byUSB := []fields{}, map[int]*Device{}
	for i, d := range m.all() {
		if d.simulated || d.isGone() {
			continue
		}
		for j, way := range []string{"Network", "USB"} {
			listed = append(listed, fields{"DeviceID": 2*i + j + 1, "Properties": fields{"SerialNumber": d.UDID, "ConnectionType": way}})
		}
		byUSB[2*i+2] = d
	}
	switch d := byUSB[request.DeviceID]; {
	case request.MessageType == "ListDevices":
		answer(fields{"DeviceList": listed})
	case request.MessageType != "Connect":
		m.t.Errorf("the simulated usbmuxd refuses %+v", request)
	case d == nil:
		answer(fields{"MessageType": "Result", "Number": muxBadDevice})
	default:
		phone := d.connect(request.PortNumber<<8 | request.PortNumber>>8)
		if phone == nil {
			answer(fields{"MessageType": "Result", "Number": muxRefused})
			return
		}
		defer phone.Close()
		answer(fields{"MessageType": "Result", "Number": muxOK})
		go io.Copy(phone, conn)
		_, _ = io.Copy(conn, phone)
	}
}

// connect returns nil unless the agent listens on that port of the phone.
func (d *Device) connect(port uint16) net.Conn {
	d.mu.Lock()
	a := d.agent
	d.mu.Unlock()
	if a == nil || a.port != strconv.Itoa(int(port)) {
		return nil
	}
	conn, _ := net.Dial("tcp", a.address)
	return conn
}
