package session

import (
	"os"
	"testing"
)

// keeper is a runner that only holds its device.
type keeper struct {
	Holder
	released chan struct{}
}

func (k keeper) Release() { close(k.released) }

func TestOnlyAnIdlePhoneIsTakenBack(t *testing.T) {
	cache, err := os.MkdirTemp("", "s") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(cache)
	t.Setenv("MAESTRO_RUN_CACHE", cache)
	for _, c := range []struct {
		state State
		held  string
		want  bool
	}{{Warm, "pixel", true}, {Warm, "iphone", false}, {Paused, "pixel", false}, {Running, "pixel", false}} {
		other := keeper{released: make(chan struct{})}
		server := NewServer(other, Status{State: c.state, Held: []string{"chromium", c.held}})
		if err := server.Listen(); err != nil {
			t.Fatal(err)
		}
		TakeBack(t.Context(), "pixel")
		server.Close()
		released := false
		select {
		case <-other.released:
			released = true
		default:
		}
		if released != c.want {
			t.Errorf("%s %s: released is %t", c.state, c.held, released)
		}
	}
}
