// Package devtools shares one of chromedp's transports among the sessions of a
// browser. Unlike chromedp's own contexts it follows the targets that the
// browser attaches by itself (popups, frames in other processes), hands over
// events in the order they came, and lets commands overlap.
package devtools

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// The reasons why a command gets no answer.
var (
	ErrClosed   = errors.New("the connection to the browser has ended")
	ErrDetached = errors.New("the page has closed")
)

// Conn is a connection to a browser. It is safe for concurrent use.
type Conn struct {
	// Browser is the session of the browser itself.
	Browser *Session

	transport chromedp.Transport
	queued    chan struct{}
	done      chan struct{}

	mu       sync.Mutex
	lastID   int64
	queue    []*cdproto.Message // unbounded, so that a handler never blocks the reader
	sessions map[target.SessionID]*Session
}

// Connect takes over a transport.
func Connect(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport,
		queued:    make(chan struct{}, 1),
		done:      make(chan struct{}),
		sessions:  map[target.SessionID]*Session{},
	}
	c.Browser = c.Session("")
	go c.read()
	go c.write()
	return c
}

// Session starts to follow an attached target.
func (c *Conn) Session(id target.SessionID) *Session {
	s := &Session{
		conn:     c,
		id:       id,
		ended:    make(chan struct{}),
		pending:  map[int64]chan *cdproto.Message{},
		handlers: map[string]func([]byte){},
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[id] = s
	return s
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection.
func (c *Conn) Close() error { return c.transport.Close() }

func (c *Conn) read() {
	defer close(c.done)
	for {
		message := new(cdproto.Message)
		if c.transport.Read(context.Background(), message) != nil {
			return
		}
		c.deliver(message)
	}
}

func (c *Conn) deliver(message *cdproto.Message) {
	var handle func([]byte)
	c.mu.Lock()
	if s := c.sessions[message.SessionID]; s != nil {
		handle = s.handlers[string(message.Method)]
		if answer := s.pending[message.ID]; answer != nil {
			delete(s.pending, message.ID)
			answer <- message
		}
	}
	c.mu.Unlock()
	if handle != nil {
		handle(message.Params)
	}
}

func (c *Conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.queued:
		}
		c.mu.Lock()
		batch := c.queue
		c.queue = nil
		c.mu.Unlock()
		for _, message := range batch {
			if c.transport.Write(context.Background(), message) != nil {
				c.transport.Close()
				return
			}
		}
	}
}
