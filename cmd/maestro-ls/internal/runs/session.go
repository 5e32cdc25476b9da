package runs

import (
	"context"
	"time"

	"maestro-tools/engine/event/live"
)

// session is a `maestro-run session` and what it was started with.
type session struct {
	*live.Session
	launch launch
}

type launch struct {
	program, dir string
	idle         time.Duration
}

func (r *Runner) session() *session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.warm
}

// replace ends the present session, if any. The caller holds the slot.
func (r *Runner) replace(next *session) {
	r.mu.Lock()
	old := r.warm
	r.warm = next
	r.mu.Unlock()
	r.forgetScreen()
	if old != nil {
		old.Close()
	}
}

// warmUp returns a session that suits the request. The caller holds the slot.
func (r *Runner) warmUp(ctx context.Context, request Request) (*live.Client, error) {
	program, err := request.Settings.program()
	if err != nil {
		return nil, err
	}
	wanted := launch{program, request.Dir, max(request.Settings.idle(), time.Second)}
	if s := r.session(); s != nil && s.launch == wanted {
		if _, err := s.status(); err == nil {
			return s.Client, nil
		}
	}
	r.replace(nil)
	started, err := live.Start(ctx, wanted.program, wanted.dir, wanted.idle)
	if err != nil {
		return nil, err
	}
	s := &session{started, wanted}
	r.replace(s)
	go r.watch(s)
	return s.Client, nil
}

// rest keeps the session only if it is wanted and holds a device, and says
// which it is. The caller holds the slot.
func (r *Runner) rest(wanted bool) {
	if s := r.session(); s != nil && wanted {
		if status, _ := s.status(); status.State == live.Warm {
			r.look([]string{s.launch.dir})
			r.changed(status, nil)
			return
		}
	}
	r.replace(nil)
	r.changed(live.Status{State: live.Cold}, nil)
}

// watchEvery is how soon we notice that the runner has let go of its device,
// which it does by itself when idle and when a debugger asks.
const watchEvery = 500 * time.Millisecond

// watch ends a session that no longer holds a device.
func (r *Runner) watch(s *session) {
	for r.check(s) {
		select {
		case <-s.Done():
		case <-time.After(watchEvery):
		}
	}
}

// check is false once s is no longer the session.
func (r *Runner) check(s *session) bool {
	r.slot <- struct{}{}
	defer func() { <-r.slot }()
	if r.session() != s {
		return false
	}
	select {
	case <-s.Done():
		r.replace(nil)
		r.changed(live.Status{State: live.Cold}, s.Err())
	default:
		if status, _ := s.status(); status.State == live.Cold {
			r.rest(false)
		}
	}
	return true
}

func (s *session) status() (live.Status, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return s.Status(ctx)
}
