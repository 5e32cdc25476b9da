package session

import (
	"context"
	"os"
	"testing"

	"maestro-tools/engine/event"
)

// keeper is a runner that only holds its device.
type keeper struct {
	Holder
	released chan struct{}
}

func (k keeper) Release() { close(k.released) }

func TestAHubTakesBackOnlyIdlePhonesBeforeItStartsARunner(t *testing.T) {
	cache, err := os.MkdirTemp("", "s") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(cache)
	t.Setenv("MAESTRO_RUN_CACHE", cache)
	for _, c := range []struct {
		state    State
		platform string
		want     bool
	}{{Warm, "android", true}, {Warm, "web", false}, {Paused, "ios", false}} {
		other := keeper{released: make(chan struct{})}
		server := NewServer(other, Status{State: c.state, Device: &event.Device{Platform: c.platform}})
		if err := server.Listen(); err != nil {
			t.Fatal(err)
		}
		hub := NewHub(Owner{Changed: func(Status, error) {}})
		if _, err := hub.Run(context.Background(), Launch{Program: "./absent", Dir: server.Status().Dir}, Request{}, nil); err == nil {
			t.Fatal("a program that does not exist ran")
		}
		server.Close()
		released := false
		select {
		case <-other.released:
			released = true
		default:
		}
		if released != c.want {
			t.Errorf("%s %s: released is %t", c.state, c.platform, released)
		}
	}
}
