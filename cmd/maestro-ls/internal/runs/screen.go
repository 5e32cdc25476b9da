package runs

import (
	"context"
	"time"

	"maestro-tools/engine/session"
)

// cachedScreen is the last list of elements, and the capture that will replace it.
type cachedScreen struct {
	elements []session.Element
	// pending is closed when that capture is in; nil if none is under way.
	pending chan struct{}
}

// captureWait is how long completion waits for a fresh capture: less than a typist notices.
const captureWait = 80 * time.Millisecond

// Elements returns what is on the screen without waiting for the device. If a
// capture is not in at once, it returns the one before and stale is true.
func (r *Runner) Elements() (elements []session.Element, stale bool) {
	select {
	case <-r.refreshScreen():
	case <-time.After(captureWait):
		stale = true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.screen.elements, stale
}

func (r *Runner) forgetScreen() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.screen = cachedScreen{}
}

// refreshScreen starts a capture unless one is under way. The channel is closed once it is in.
func (r *Runner) refreshScreen() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.screen.pending == nil {
		done := make(chan struct{})
		r.screen.pending = done
		go func() {
			defer close(done)
			screen, _ := r.Screen(context.Background(), session.ScreenRequest{Elements: true}) // no screen has no elements
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.screen.pending == done {
				r.screen = cachedScreen{elements: screen.Elements}
			}
		}()
	}
	return r.screen.pending
}
