package debugger

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/google/go-dap"

	"maestro-tools/engine/session"
)

// client is the wire to the editor. It is safe for concurrent use.
type client struct {
	mu       sync.Mutex
	out      io.Writer
	sequence int
	askedEnd bool
}

// read queues requests until the input ends, and calls stop as soon as one asks for the end.
func (c *client) read(in io.Reader, requests chan<- dap.RequestMessage, stop func()) error {
	defer close(requests)
	for buffered := bufio.NewReader(in); ; {
		var head dap.Request
		text, err := dap.ReadBaseMessage(buffered)
		if err == nil {
			err = json.Unmarshal(text, &head)
		}
		if err != nil || head.Command == "disconnect" || head.Command == "terminate" {
			c.mu.Lock()
			c.askedEnd = true
			c.mu.Unlock()
			stop()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the input is not the Debug Adapter Protocol: %w", err)
		}
		message, err := dap.DecodeProtocolMessage(text)
		if request, ok := message.(*dap.InitializeRequest); ok && err == nil {
			applyDefaults(request, text)
		}
		if request, ok := message.(dap.RequestMessage); ok && err == nil {
			requests <- request
		} else if head.Type == "request" {
			c.reply(&head, nil, err)
		}
	}
}

// leaving is true if the client, not a signal, ended the run, and so has more to say or hear.
func (c *client) leaving() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.askedEnd
}

type reply struct {
	dap.Response
	Body any `json:"body,omitempty"`
}

type notice struct {
	dap.Event
	Body any `json:"body,omitempty"`
}

func (c *client) reply(to *dap.Request, body any, err error) {
	r := &reply{dap.Response{RequestSeq: to.Seq, Command: to.Command, Success: err == nil}, body}
	if err != nil {
		r.Message = err.Error()
		// The console shows the error of an evaluation by itself.
		r.Body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{Id: 1, Format: "{reason}", Variables: map[string]string{"reason": r.Message}, ShowUser: to.Command != "evaluate" && err != session.ErrNotPaused}}
	}
	c.send(&r.ProtocolMessage, "response", r)
}

func (c *client) event(name string, body any) {
	n := &notice{dap.Event{Event: name}, body}
	c.send(&n.ProtocolMessage, "event", n)
}

func (c *client) send(head *dap.ProtocolMessage, kind string, message dap.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sequence++
	head.Seq, head.Type = c.sequence, kind
	_ = dap.WriteProtocolMessage(c.out, message) // a client that is gone closes our input too
}

// output is the debug console, as a writer.
type output struct {
	client   *client
	category string
}

func (o output) Write(text []byte) (int, error) {
	o.client.event("output", dap.OutputEventBody{Category: o.category, Output: string(text)})
	return len(text), nil
}
