package lsp

import (
	"context"
	"sync"
)

// turns is a first-come, first-served lock. A message joins it as it is read,
// so a request sees every edit that came before it and none that came after,
// while the reader stays free for cancellations and for the client's replies.
type turns struct {
	mu   sync.Mutex
	last chan struct{} // closed when the newest turn ends
}

type turn struct {
	previous chan struct{}
	end      func() // may be called again
}

func (t *turns) join() turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	previous, done := t.last, make(chan struct{})
	t.last = done
	return turn{previous, sync.OnceFunc(func() { close(done) })}
}

func (t turn) wait() {
	if t.previous != nil {
		<-t.previous
	}
}

// later runs work in a turn of its own, after those already waiting. Any
// goroutine may call it; it does not wait.
func (s *server) later(work func()) {
	turn := s.turns.join()
	go func() {
		turn.wait()
		defer turn.end()
		defer s.survive("background work", nil)
		if s.ctx.Err() == nil {
			work()
		}
	}()
}

// inTurn is later, for a request that has ended its turn and must wait for the work.
func (s *server) inTurn(work func()) {
	turn := s.turns.join()
	defer turn.end()
	turn.wait()
	work()
}

type turnKey struct{}

// endTurn lets later messages go ahead of a request that is about to wait. The
// request must then reach the server's state only through later.
func endTurn(ctx context.Context) { ctx.Value(turnKey{}).(turn).end() }
