package ios

import (
	"context"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"maestro-tools/runtime/webdriver"
)

func TestHungAgentIsLostWithinTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := webdriver.New("http://phone", webdriver.Options{Dial: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go io.Copy(io.Discard, far)
			return near, nil
		}})
		a := &agent{Guard: &webdriver.Guard{Session: &webdriver.Session{Client: client}}}
		start := time.Now()
		if _, err := a.source(t.Context()); !isLost(err) || time.Since(start) != time.Minute+10*time.Second {
			t.Errorf("after %s: %v", time.Since(start), err)
		}
		// The failure's screenshot, and putting the device back, must not wait again.
		start = time.Now()
		if _, err := a.state(t.Context(), "app"); !isLost(err) || time.Since(start) != 0 {
			t.Errorf("then, after %s: %v", time.Since(start), err)
		}
	})
}
