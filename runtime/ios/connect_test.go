package ios

import (
	"net"
	"testing"
)

// With this many, two claims would almost surely collide by chance.
func TestAPortIsNotClaimedTwiceBeforeItsAgentBindsIt(t *testing.T) {
	d, claimed := &iphone{}, map[int]bool{}
	defer d.Close()
	for range 500 {
		port, err := d.claimPort()
		if err != nil || claimed[port] {
			t.Fatalf("port %d: %v", port, err)
		}
		claimed[port] = true
	}
}

func TestUsbmuxdsAddress(t *testing.T) {
	for given, want := range map[string]usbmuxd{
		"/tmp/a mux":            {"unix", "/tmp/a mux"},
		"UNIX:/tmp/mux":         {"unix", "/tmp/mux"},
		"unix:///tmp/mux":       {"unix", "/tmp/mux"},
		"127.0.0.1:27015":       {"tcp", "127.0.0.1:27015"},
		"tcp://127.0.0.1:27015": {"tcp", "127.0.0.1:27015"},
	} {
		t.Setenv("USBMUXD_SOCKET_ADDRESS", given)
		if got := findUsbmuxd(); got != want {
			t.Errorf("%s gave %v", given, got)
		}
	}
}

func TestAStreamThatStartedAfterAllIsFound(t *testing.T) {
	stream, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	if err := checkSimulatorStream(t.Context(), stream.Addr().(*net.TCPAddr).Port); err == nil {
		t.Error("the open port passed")
	}
}
