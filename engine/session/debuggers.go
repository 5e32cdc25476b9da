package session

import (
	"context"
	"net"
	"slices"

	"maestro-tools/engine/event"
)

// Attend connects the hub to the debuggers of its project: those that run, and those that start later.
func (h *Hub) Attend() (err error) {
	accept := func(socket net.Conn) { _, _ = connect(context.Background(), socket, h) } // see statusChanged
	h.mu.Lock()
	defer h.mu.Unlock()
	h.listener, err = listen(editorSocket, accept)
	for _, socket := range dialAll(runnerSocket) {
		go accept(socket)
	}
	return err
}

// statusChanged also takes a new debugger in, and hangs up on any other stranger.
func (h *Hub) statusChanged(c *Client) {
	status := c.Status()
	_, isStranger := c.peer.ReadWriteCloser.(net.Conn)
	switch {
	case !isStranger:
		if status.State == Cold {
			go h.retire()
		}
	case h.attends(func(known *Client) bool { return known == c }):
		h.update(nil, func() {})
	case !status.Debugger || !h.owner.Wants(status.Dir) || h.attends(func(known *Client) bool { return known.Status().PID == status.PID }):
		c.Close()
	default:
		h.update(nil, func() { h.debuggers = append(h.debuggers, c) })
		go func() {
			<-c.peer.conn.Done() // by which time its last event has been heard
			h.update(nil, func() { h.debuggers = slices.DeleteFunc(h.debuggers, func(known *Client) bool { return known == c }) })
		}()
	}
}

func (h *Hub) attends(matches func(*Client) bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.ContainsFunc(h.debuggers, matches)
}

func (h *Hub) observed(c *Client, e event.Event) {
	if h.attends(func(known *Client) bool { return known == c }) {
		h.owner.Observe(c.Status(), e)
	}
}

func (h *Hub) buffers(c *Client) map[string]string {
	if !h.attends(func(known *Client) bool { return known == c }) {
		return nil
	}
	return h.owner.Buffers(c.Status())
}
