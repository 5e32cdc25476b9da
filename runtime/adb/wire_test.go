package adb

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
)

func TestFromEnvironment(t *testing.T) {
	for _, c := range []struct{ socket, host, port, want string }{
		{want: "127.0.0.1:5037"},
		{port: "6000", want: "127.0.0.1:6000"},
		{host: "lab.example", want: "lab.example:5037"},
		{host: "[::1]", port: "7", want: "[::1]:7"},
		{socket: "tcp:6001", host: "lab.example", want: "127.0.0.1:6001"},
		{socket: "tcp:lab.example:6002", port: "1", want: "lab.example:6002"},
		{socket: "localabstract:adb", want: "must be tcp:PORT or tcp:HOST:PORT"},
		{port: "70000", want: `port is "70000"`},
	} {
		t.Setenv("ADB_SERVER_SOCKET", c.socket)
		t.Setenv("ANDROID_ADB_SERVER_ADDRESS", c.host)
		t.Setenv("ANDROID_ADB_SERVER_PORT", c.port)
		client, err := FromEnvironment()
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && client.Address() != c.want {
			t.Errorf("%+v: got %v, %v", c, client, err)
		}
	}
}

const deviceList = `emulator-5554          device product:sdk_gphone64 model:sdk_gphone64_x86_64 device:emu64x transport_id:1
0A1B2C                 unauthorized usb:1-2 transport_id:2
(no serial number)     no permissions (user in plugdev group; are your udev rules wrong?); see [http://developer.android.com/tools/device.html] usb:1-3 transport_id:3
adb-0A1B2C-xYz (2)._adb-tls-connect._tcp offline transport_id:4
`

func TestParseDevices(t *testing.T) {
	want := []Entry{
		{"emulator-5554", Ready, "sdk gphone64 x86 64"},
		{"0A1B2C", Unauthorized, ""},
		{"(no serial number)", NoPermissions, ""},
		{"adb-0A1B2C-xYz (2)._adb-tls-connect._tcp", Offline, ""},
	}
	if got := parseDevices(deviceList); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

const shellReply = "\x01\x02\x00\x00\x00ou\x02\x03\x00\x00\x00err\x01\x01\x00\x00\x00t\x03\x01\x00\x00\x00\x82"

func TestShellReplyCutAnywhereIsNoSuccess(t *testing.T) {
	if got, err := readResult(strings.NewReader(shellReply)); err != nil || got != (Result{"out", "err", 130}) {
		t.Errorf("got %+v, %v", got, err)
	}
	for n := range len(shellReply) {
		if _, err := readResult(strings.NewReader(shellReply[:n])); !errors.Is(err, ErrCutOff) {
			t.Errorf("cut at %d: %v", n, err)
		}
	}
}

func TestLengthsPastTheLimitsAreRefusedUnread(t *testing.T) {
	if _, err := readResult(strings.NewReader("\x01\xff\xff\xff\xff")); err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("shell: %v", err)
	}
	if err := readFile(strings.NewReader("DATA\xff\xff\xff\xff"), io.Discard); err == nil || errors.Is(err, ErrCutOff) {
		t.Errorf("sync: %v", err)
	}
}

func FuzzFrames(f *testing.F) {
	for _, seed := range []string{shellReply, deviceList, "OKAY00040029", "FAIL0006closed", "DATA\x02\x00\x00\x00hiDONE\x00\x00\x00\x00", "FAIL\x02\x00\x00\x00no"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if readStatus(bytes.NewReader(data)) == nil && !bytes.HasPrefix(data, []byte("OKAY")) {
			t.Error("success without OKAY")
		}
		text, _ := readText(bytes.NewReader(data))
		result, _ := readResult(bytes.NewReader(data))
		var file bytes.Buffer
		if readFile(bytes.NewReader(data), &file) == nil && !bytes.Contains(data, []byte("DONE")) {
			t.Error("a whole file without DONE")
		}
		if max(len(text), len(result.Stdout)+len(result.Stderr), file.Len()) > len(data) {
			t.Error("more came out than went in")
		}
		for _, entry := range parseDevices(string(data)) {
			if entry.Serial == "" || entry.State == "" {
				t.Errorf("half an entry: %q", entry)
			}
		}
	})
}
