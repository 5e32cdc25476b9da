package devtools

import (
	"context"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Session talks to one target. Its maps are guarded by the connection's lock.
type Session struct {
	conn     *Conn
	id       target.SessionID
	ended    chan struct{}
	cause    error // set before ended is closed
	pending  map[int64]chan *cdproto.Message
	handlers map[string]func(params []byte)
}

// End fails the session's commands, present and future, with cause.
func (s *Session) End(cause error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.cause == nil {
		s.cause = cause
		close(s.ended)
		delete(s.conn.sessions, s.id)
	}
}

// On sets the handler of an event. Handlers run one at a time on the
// connection's reader: they may Send, but must not Wait.
func On[E any](s *Session, event cdp.Event[E], handle func(E)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[event.Method] = func(params []byte) {
		var e E
		if jsonv2.Unmarshal(params, &e, chromedp.DefaultUnmarshalOptions) == nil {
			handle(e)
		}
	}
}

// Reply is the answer to a command that is under way. It may be dropped.
type Reply[R any] struct {
	session *Session
	answer  chan *cdproto.Message
	err     error
}

// Send queues a command. The browser gets commands in the order of their sending.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) Reply[R] {
	answer, err := s.send(command.Method, params)
	return Reply[R]{s, answer, err}
}

func (s *Session) send(method string, params any) (chan *cdproto.Message, error) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return nil, err
	}
	answer := make(chan *cdproto.Message, 1)
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.cause != nil {
		return nil, s.cause
	}
	c.lastID++
	s.pending[c.lastID] = answer
	c.queue = append(c.queue, &cdproto.Message{ID: c.lastID, SessionID: s.id, Method: cdproto.MethodType(method), Params: encoded})
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return answer, nil
}

// Wait returns the result. If the browser rejects the command, the error is a *cdproto.Error.
func (r Reply[R]) Wait(ctx context.Context) (result R, err error) {
	if r.err != nil {
		return result, r.err
	}
	select {
	case message := <-r.answer:
		if message.Error != nil {
			return result, message.Error
		}
		err = jsonv2.Unmarshal(message.Result, &result, chromedp.DefaultUnmarshalOptions)
		return result, err
	case <-r.session.ended:
		return result, r.session.cause
	case <-r.session.conn.done:
		return result, ErrClosed
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Wait(ctx)
}

// All waits for several replies and returns the first error.
func All(ctx context.Context, replies ...Reply[cdp.Empty]) error {
	for _, reply := range replies {
		if _, err := reply.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
